import type { JsonObject } from "../json/values.js";

/** A tool call in a reply or in a request's history. */
export interface WireCall {
  id: string | undefined;
  name: string;
  namespace?: string | undefined;
  /** Text or an object, as the dialect has it. In an edit, changed arguments are JSON text. */
  arguments: unknown;
  isFreeText?: boolean;
  /** Its fragments came in a way that clients misread, so it is written anew even if it is valid. */
  isGarbledInTransit?: boolean;
  wire: JsonObject;
}

/** A tool's answer in a request's history. Its methods change the request's body. */
export interface PastResult {
  id: string | undefined;
  text: string;
  /** Undefined where the dialect does not mark errors. */
  isError: boolean | undefined;
  /** All that it holds now, images too. */
  content(): unknown;
  append(text: string): void;
  replace(text: string): void;
}

export interface PastCall extends WireCall {
  result?: PastResult;
}

/** What the model said in one go, with the results of its calls. */
export interface Step {
  role: "assistant";
  /** The index of its first message. */
  start: number;
  text: string;
  calls: PastCall[];
  /** Text in the user's name that shares a message with the results. */
  besideResults: string[];
  /** The provider needs it in every later request, for instance because it loaded tools. */
  isNeeded: boolean;
}

export type HistoryEntry = { role: "user"; text: string } | Step;
