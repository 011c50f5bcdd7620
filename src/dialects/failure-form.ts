import type { WireCall } from "../history/types.js";
import type { JsonObject } from "../json/values.js";
import { asObject, asString, isObject } from "../json/values.js";
import { asCount } from "./fields.js";

/** What a server says of a failure: in an error's body, in an event, or as a stop reason. */
export interface ServerError {
  /** Its code, type and message, for telling what kind it is. */
  words: string;
  message: string;
  /** The HTTP status that it came with, or that it names. */
  status?: number | undefined;
  /** What the model wrote, where the error has a field for that. */
  generation?: string | undefined;
  /** The model's window in tokens, likewise. */
  window?: number | undefined;
  /** The server objects to the reply's calls, and has sent them whole all the same. */
  hasWholeCalls?: boolean;
}

/** For the end that we write ourselves, when a reply has failed. */
export interface StandIn {
  model: string;
  promptTokens: number;
}

/** A change that makes a server take a request which it has refused. */
export interface RequestFix {
  /** What the server must have said. Without one, the request is wrong for any server. */
  complaint?: RegExp;
  /** For a request that the server takes and gets wrong: what in a faulty turn shows that. No refusal calls for it. */
  sign?(turn: { hasNamelessTools?: boolean }): boolean;
  /** Changes the body, and returns whether there was anything to change. */
  apply(body: JsonObject): boolean;
}

/** Ollama can list every token that the model wrote, even those of a call that its parser has dropped. */
export interface TokenList {
  /** Whether a reply or an event comes from Ollama. Other servers may refuse a request that asks. */
  isOffered(json: JsonObject): boolean;
  askFor(body: JsonObject): JsonObject;
  textIn(json: JsonObject): string;
}

/** What it takes to save a turn of which no call arrives. */
export interface FailureForm {
  errorIn(json: JsonObject): ServerError | undefined;
  /** A finished reply with this text alone. It keeps what it can of `failed`. */
  replyWith(text: string, standIn: StandIn, failed?: JsonObject): JsonObject;
  /** Whether a turn's items hold more than text, reasoning and calls: a refusal, an image, a tool that the provider ran. */
  holdsMore(items: readonly JsonObject[]): boolean;
  /** A stream with nothing in it may just end, with no last event. */
  readonly mayEndEmptyUnsaid?: boolean;
  readonly tokens?: TokenList;

  requiresCall(body: JsonObject): boolean;
  /** It asks for one choice, and offers no tool that the provider runs and that can act. */
  maySendTwice(body: JsonObject): boolean;
  /** `path` has its query. */
  withoutStream(body: JsonObject, path: string): [body: JsonObject, path: string];

  /** Where each tool of a request has its schema, or should have. */
  schemaPlaces(body: JsonObject): [holder: JsonObject, key: string][];
  /** A call's result: a message or, with `resultsKey`, a part in that list of a user's message. */
  resultFor(call: WireCall, text: string): JsonObject;
  readonly resultsKey?: string;
  /** Those that only this dialect needs. */
  readonly fixes?: readonly RequestFix[];
}

/** An error as most servers write it: a text, or an object with a message. */
export function readError(error: unknown): ServerError | undefined {
  if (!isObject(error)) return typeof error === "string" && error !== "" ? { words: error, message: error } : undefined;
  const { code, type, status, status_code, failed_generation, n_ctx, metadata } = error;
  // OpenRouter has the provider's own words under `metadata`.
  const message = [error.message, asObject(metadata).raw].flatMap((text) => asString(text) ?? []).join(": ");
  return {
    words: [code, type, status, message].filter(Boolean).join(" "),
    message,
    status: [code, status, status_code].map(asCount).find((number = 0) => number >= 400 && number < 600),
    generation: asString(failed_generation),
    window: asCount(n_ctx),
  };
}

/** `holder` without its error. */
export function withoutError({ error: _error, ...holder }: JsonObject = {}): JsonObject {
  return holder;
}

export function newId(prefix: string): string {
  return prefix + crypto.randomUUID().replaceAll("-", "");
}
