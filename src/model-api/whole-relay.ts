import { cutLeakedMarkup, saidIn } from "../dialects/slots.js";
import type { Dialect, ModelReply } from "../dialects/types.js";
import type { JsonObject } from "../json/values.js";
import type { Warn } from "../mender/warnings.js";
import { abortsAfter } from "../net/deadline.js";
import { parseExactly, writeJson } from "../syntax/exact-json.js";
import { errorText } from "../text/display.js";
import { wholeArrival } from "./arrival.js";
import { LONGEST_HOLD, MAX_HELD_BYTES } from "./limits.js";
import type { ReplyReview, Revision } from "./reply-review.js";
import type { Sink } from "./transport.js";

/** Some servers send blank lines until a slow reply is ready, to keep the connection open. */
function isPadding(chunk: Uint8Array): boolean {
  return chunk.every((byte) => byte === 0x0a || byte === 0x0d || byte === 0x20);
}

/** `reply` is what was read from `body`. */
export function rewrittenWhole(
  dialect: Dialect,
  body: JsonObject,
  reply: ModelReply | undefined,
  { edit, standIn }: Revision,
): Buffer {
  const said = saidIn(reply?.turns[0]?.slots ?? []).text;
  const whole = standIn ? dialect.failures.replyWith(said, standIn, body) : body;
  const read = (standIn ? dialect.readReply(whole) : reply) as ModelReply;
  cutLeakedMarkup(read, edit);
  return Buffer.from(writeJson(dialect.writeReply(whole, read, edit)));
}

async function mended(bytes: Buffer, review: ReplyReview, warn: Warn): Promise<Uint8Array> {
  const { dialect } = review.request;
  try {
    const body = parseExactly(new TextDecoder().decode(bytes));
    const arrival = body && wholeArrival(dialect, body);
    if (!body || !(arrival?.reply || arrival?.error)) {
      warn(`a reply is not in the form of ${dialect.name}, and goes on unchecked`);
      return bytes;
    }
    const revision = await review.revise(arrival, () => abortsAfter(LONGEST_HOLD));
    return revision ? rewrittenWhole(dialect, body, arrival.reply, revision) : bytes;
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
