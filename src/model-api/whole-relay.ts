import { cutLeakedMarkup } from "../dialects/slots.js";
import type { Warn } from "../mender/warnings.js";
import { abortsAfter } from "../net/deadline.js";
import { parseExactly, writeJson } from "../syntax/exact-json.js";
import { errorText } from "../text/display.js";
import { LONGEST_HOLD, MAX_HELD_BYTES } from "./limits.js";
import type { ReplyReview } from "./reply-review.js";
import type { Sink } from "./transport.js";

/** Some servers send blank lines until a slow reply is ready, to keep the connection open. */
function isPadding(chunk: Uint8Array): boolean {
  return chunk.every((byte) => byte === 0x0a || byte === 0x0d || byte === 0x20);
}

async function mended(bytes: Buffer, review: ReplyReview, warn: Warn): Promise<Uint8Array> {
  const { dialect } = review.request;
  try {
    const body = parseExactly(new TextDecoder().decode(bytes));
    const reply = body && dialect.readReply(body);
    if (!reply && !body?.error) warn(`a reply is not in the form of ${dialect.name}, and goes on unchecked`);
    const edit = reply && (await review.revise(reply, () => abortsAfter(LONGEST_HOLD)));
    if (!body || !reply || !edit) return bytes;
    cutLeakedMarkup(reply, edit);
    return Buffer.from(writeJson(dialect.writeReply(body, reply, edit)));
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
