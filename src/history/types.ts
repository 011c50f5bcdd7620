import type { JsonObject } from "../json/values.js";

// The one model of a conversation. Requests and logs extend it with what only they have.

export interface Call {
  id?: string | undefined;
  name: string;
  namespace?: string | undefined;
  /** The model's text or an object, as the source has it. */
  arguments: unknown;
  isFreeText?: boolean;
  result?: Result | undefined;
}

export interface Result {
  text: string;
  /** Undefined where the source does not mark errors. */
  isError: boolean | undefined;
}

export interface UserMessage {
  role: "user";
  text: string;
  /** The parts that `text` joins, where the source has such. An agent may add parts of its own. */
  parts?: unknown;
}

/** What the model said in one go, with the results of its calls. */
export interface ModelMessage {
  role: "assistant";
  text: string;
  calls: Call[];
}

export type History = readonly (UserMessage | ModelMessage)[];

/** A call in a reply or a request, with the dialect's own object. In an edit, changed arguments are JSON text. */
export interface WireCall extends Omit<Call, "result"> {
  id: string | undefined;
  /** It came in a way that clients misread, so it is written anew even if it is valid. */
  isGarbledInTransit?: boolean;
  wire: JsonObject;
}

/** A tool's answer in a request's history. Its methods change the request's body. */
export interface PastResult extends Result {
  id: string | undefined;
  /** The message or the part that it is. */
  wire: JsonObject;
  /** All that it holds now, images too. */
  content(): unknown;
  append(text: string): void;
  replace(text: string): void;
}

export interface PastCall extends WireCall {
  result?: PastResult;
}

/** A message of the model's in a request. */
export interface Step extends ModelMessage {
  /** The index of its first message. */
  start: number;
  calls: PastCall[];
  /** Text in the user's name that shares a message with the results. */
  besideResults: string[];
  /** The provider needs it in every later request, for instance because it loaded tools. */
  isNeeded: boolean;
}

export type HistoryEntry = UserMessage | Step;
