import type { Dialect, ModelReply, StreamEvent } from "../dialects/types.js";
import type { JsonObject } from "../json/values.js";
import { isObject, tryParseJson } from "../json/values.js";
import type { RawEvent } from "../net/event-splitter.js";
import { EventSplitter } from "../net/event-splitter.js";
import { MAX_HELD_BYTES } from "./limits.js";
import type { UpstreamReply } from "./transport.js";
import { asBuffer, isEventReply } from "./transport.js";

export function toStreamEvent({ data }: RawEvent): StreamEvent {
  const json = data === undefined || data === "[DONE]" ? undefined : tryParseJson(data);
  return { data, json: isObject(json) ? json : undefined };
}

export function parseBody(text: string): JsonObject | undefined {
  const body = tryParseJson(text);
  return isObject(body) ? body : undefined;
}

export interface HiddenReply {
  reply: ModelReply | undefined;
  /** The JSON that its calls were read from, in which long numbers still have their digits. */
  sources: string[];
}

/** Reads all of a reply that the client does not get. */
export async function readHiddenReply(
  upstream: UpstreamReply,
  dialect: Dialect,
  isStreamed: boolean,
): Promise<HiddenReply> {
  const [splitter, stream] = [new EventSplitter(), dialect.openStream()];
  const isEvents = isEventReply(upstream, isStreamed);
  const chunks: Uint8Array[] = [];
  const sources: string[] = [];
  let length = 0;
  for await (const chunk of upstream.body) {
    length += chunk.length;
    if (length > MAX_HELD_BYTES) return { reply: undefined, sources };
    if (!isEvents) chunks.push(chunk);
    for (const event of isEvents ? splitter.push(asBuffer(chunk)).map(toStreamEvent) : []) {
      const { role, hasCall } = stream.read(event);
      if (hasCall) sources.push(event.data as string);
      if (role === "end") return { reply: stream.reply(), sources };
    }
  }
  if (isEvents) return { reply: stream.reply(), sources };
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  const body = parseBody(text);
  return { reply: body && dialect.readReply(body), sources: [text] };
}
