import type { Warn } from "../mender/warnings.js";
import { rewriteJson } from "../syntax/rewrite.js";
import { errorText } from "../text/display.js";
import { cutLeakedMarkup } from "./attempt.js";
import { LONGEST_HOLD, MAX_HELD_BYTES } from "./limits.js";
import { parseBody } from "./read-reply.js";
import type { ReplyReview } from "./reply-review.js";
import type { Sink } from "./transport.js";

/** Some servers send blank lines until a slow reply is ready, to keep the connection open. */
function isPadding(chunk: Uint8Array): boolean {
  return chunk.every((byte) => byte === 0x0a || byte === 0x0d || byte === 0x20);
}

async function mended(bytes: Buffer, review: ReplyReview, warn: Warn): Promise<Uint8Array> {
  const { dialect } = review.request;
  try {
    const text = new TextDecoder().decode(bytes);
    const body = parseBody(text);
    const reply = body && dialect.readReply(body);
    if (!reply && !body?.error) warn(`a reply is not in the form of ${dialect.name}, and goes on unchecked`);
    const revision = reply && (await review.revise(reply, [text], () => AbortSignal.timeout(LONGEST_HOLD)));
    if (!body || !reply || !revision) return bytes;
    cutLeakedMarkup(reply, revision.edit);
    const source = revision.sources.length > 0 ? `[${[...revision.sources, text]}]` : text;
    return Buffer.from(rewriteJson(source, dialect.writeReply(body, reply, revision.edit)));
  } catch (error) {
    warn(`a reply goes on unchecked: ${errorText(error)}`, "reply");
    return bytes;
  }
}

/** Passes on a reply that is not streamed, once its calls are in order. */
export async function relayWhole(
  source: AsyncIterable<Uint8Array>,
  sink: Sink,
  review: ReplyReview,
  warn: Warn,
): Promise<void> {
  let held: Uint8Array[] | undefined = [];
  let length = 0;
  try {
    for await (const chunk of source) {
      if (!held || (length === 0 && isPadding(chunk))) {
        sink.write(chunk);
        await sink.drained();
        continue;
      }
      held.push(chunk);
      length += chunk.length;
      if (length <= MAX_HELD_BYTES) continue;
      warn("a reply is larger than 32 MiB, and goes on unchecked");
      sink.write(Buffer.concat(held));
      held = undefined;
    }
  } catch (error) {
    if (held?.length) sink.write(Buffer.concat(held));
    throw error;
  }
  if (held) sink.write(await mended(Buffer.concat(held), review, warn));
}
