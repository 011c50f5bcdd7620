import type { JsonObject } from "../json/values.js";
import { EventSplitter, eventText } from "../net/event-splitter.js";
import { LineSplitter } from "../net/lines.js";
import { parseExactly, writeJson } from "../syntax/exact-json.js";

/** An event of a streamed reply, with its own bytes, so that it can go on exactly as it came. */
export interface StreamEvent {
  bytes: Buffer;
  /** Undefined for a comment, a last mark, or data that is no JSON object. */
  json: JsonObject | undefined;
  /** It is a mark such as `[DONE]`, after which nothing comes. */
  isLastMark?: boolean;
  /** It has data, which is neither such a mark nor a JSON object. */
  isUnreadable?: boolean;
  /** Its slots have been changed, so its bytes no longer stand for it. */
  isChanged?: boolean;
}

export interface Splitter {
  push(chunk: Buffer): StreamEvent[];
  /** The event that the stream's end completes, where the framing allows that. */
  end?(): StreamEvent[];
  /** How many bytes belong to an event that has not ended yet. */
  readonly unfinishedLength: number;
  peekUnfinished(): Buffer;
}

/** How a dialect divides a stream into events. */
export interface Framing {
  readonly contentType: string;
  /** Its streams may be labelled as plain JSON, and a whole reply reads as a stream of one event. */
  readonly isJson?: boolean;
  /** What follows the last event. */
  readonly lastMark?: string;
  splitter(): Splitter;
  write(event: JsonObject): string;
}

function splitServerSentEvents(): Splitter {
  const splitter = new EventSplitter();
  return {
    push: (chunk) =>
      splitter.push(chunk).map(({ bytes, data }) => {
        if (data?.trim() === "[DONE]") return { bytes, json: undefined, isLastMark: true };
        const json = data ? parseExactly(data) : undefined;
        return { bytes, json, isUnreadable: Boolean(data) && !json };
      }),
    get unfinishedLength() {
      return splitter.unfinishedLength;
    },
    peekUnfinished: () => splitter.peekUnfinished(),
  };
}

export const dataEvents: Framing = {
  contentType: "text/event-stream",
  splitter: splitServerSentEvents,
  write: (event) => eventText(writeJson(event)),
};

export const dataEventsUntilDone: Framing = { ...dataEvents, lastMark: eventText("[DONE]") };

/** Each event also has an `event:` line with its type. */
export const namedEvents: Framing = {
  ...dataEvents,
  write: (event) => eventText(writeJson(event), String(event.type)),
};

function splitJsonLines(): Splitter {
  const events: StreamEvent[] = [];
  const splitter = new LineSplitter({
    line(bytes) {
      const text = bytes.toString().trim();
      const json = text ? parseExactly(text) : undefined;
      events.push({ bytes, json, isUnreadable: text !== "" && !json });
    },
  });
  return {
    push(chunk) {
      splitter.push(chunk);
      return events.splice(0);
    },
    end() {
      // Half a line is what a break leaves, and no event.
      if (parseExactly(splitter.peekUnfinished().toString())) splitter.end();
      return events.splice(0);
    },
    get unfinishedLength() {
      return splitter.unfinishedLength;
    },
    peekUnfinished: () => splitter.peekUnfinished(),
  };
}

export const jsonLines: Framing = {
  contentType: "application/x-ndjson",
  isJson: true,
  splitter: splitJsonLines,
  write: (event) => `${writeJson(event)}\n`,
};
