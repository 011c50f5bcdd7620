import type { ServerError } from "../../dialects/failure-form.js";
import { openaiChatDialect as dialect } from "../../dialects/openai-chat/dialect.js";
import { saidIn } from "../../dialects/slots.js";
import type { ModelReply, Turn } from "../../dialects/types.js";
import type { JsonObject } from "../../json/values.js";
import { asObject, tryParseJson } from "../../json/values.js";
import type { Said } from "../../leaks/find-leak.js";
import { clip } from "../../text/display.js";

export type Fetch = typeof globalThis.fetch;

export interface Spoken extends Said {
  turn: Turn;
  promptTokens: number | undefined;
  complaint?: undefined;
}

/** The server gave an error, or something that is no reply. */
export interface Failed extends ServerError {
  status: number;
  complaint: string;
  turn?: undefined;
}

export type Answer = Spoken | Failed;

function errorIn(text: string): ServerError {
  return dialect.failures.errorIn(asObject(tryParseJson(text))) ?? { words: text, message: text };
}

/** A server's own words for an error, on one line. */
export function complaintIn(text: string): string {
  return clip((errorIn(text).message || text).replace(/\s+/g, " ").trim(), 200);
}

function readReply(text: string, contentType: string | null): ModelReply | undefined {
  if (!contentType?.startsWith(dialect.framing.contentType)) return dialect.readReply(asObject(tryParseJson(text)));
  const stream = dialect.openStream();
  for (const event of dialect.framing.splitter().push(Buffer.from(text))) stream.read(event);
  return stream.reply();
}

/** Asks one model for replies in Chat Completions. */
export class Chat {
  constructor(
    readonly send: Fetch,
    private readonly url: string,
    /** The model's name, and whatever else each request has. */
    private readonly settings: JsonObject,
  ) {}

  through(send: Fetch): Chat {
    return new Chat(send, this.url, this.settings);
  }

  async ask(request: JsonObject): Promise<Answer> {
    const body = JSON.stringify({ ...this.settings, ...request });
    const response = await this.send(this.url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body,
    });
    const text = await response.text();
    const reply = response.ok ? readReply(text, response.headers.get("content-type")) : undefined;
    const turn = reply?.turns[0];
    if (turn) return { turn, ...saidIn(turn.slots), promptTokens: reply.promptTokens };
    return { ...errorIn(text), status: response.status, complaint: complaintIn(text) };
  }
}
