import type { HistoryEntry, PastResult, WireCall } from "../history/types.js";
import type { JsonObject } from "../json/values.js";
import type { ToolSpec } from "../mender/types.js";
import type { FailureForm, StandIn } from "./failure-form.js";
import type { Framing, StreamEvent } from "./framing.js";
import type { LogForm } from "./log-form.js";

// What the dialects have in common. Each keeps its own objects under `wire`, so that nothing unknown is lost.

export type Channel = "text" | "reasoning";

/** A string in a dialect's objects that holds a stretch of the model's text or reasoning. */
export interface Slot {
  holder: JsonObject;
  key: string;
  channel: Channel;
  /** Where the stretch starts within all of its channel. */
  start: number;
  /** The dialect has the same stretch in another place too. */
  isCopy?: boolean;
}

/** `stopped` is any end after which no call is meant to run: a filter, a refusal, a pause or an error. */
export type Stop = "finished" | "cut-off" | "stopped";

/** What the model said, in one choice of a reply. */
export interface Turn {
  calls: WireCall[];
  slots: Slot[];
  /** Undefined when the reply ended without saying why. */
  stop: Stop | undefined;
  /** A strict client would not take the stop reason: a stream gave none, or it is that of a turn without calls. */
  stopFault?: "missing" | "denies-calls" | undefined;
  /** The reply says that the server does not keep it. */
  isUnstored?: boolean;
  /** The server has taken a tool that only a provider can run for a function with no name. */
  hasNamelessTools?: boolean;
  /** It has signed or encrypted reasoning, which is bound to the calls that follow it. */
  isSigned: boolean;
  /** It asks the client for something that a hidden turn could not answer. */
  hasForeignItems?: boolean;
  /** Tools that the server loaded within this turn. */
  addedTools?: ToolSpec[];
  /** Its messages, blocks, items or parts. */
  items: JsonObject[];
}

export interface ModelReply {
  /** What a later request can name to go on from this reply. */
  id?: string | undefined;
  turns: Turn[];
  promptTokens: number | undefined;
  outputTokens: number | undefined;
}

/** A channel is to end at `start`, where leaked markup begins. */
export interface TextCut {
  channel: Channel;
  start: number;
}

export interface TurnEdit {
  cut?: TextCut | undefined;
  /** All calls that the turn is to have. One that is unchanged is the very object of the turn. */
  calls: WireCall[];
  addedText: string;
  /** The hidden turn that the calls come from, if any. */
  retry?: Turn;
}

export interface ReplyEdit {
  /** Undefined for a turn that stays as it is. */
  turns: (TurnEdit | undefined)[];
  /** What hidden retries have produced. */
  extraOutputTokens: number;
}

export interface EventFacts {
  /** `opening` starts a text that may turn out empty. `stop` says why the model stopped, and `end` is the last event. */
  role?: "opening" | "stop" | "end" | undefined;
  hasCall?: boolean;
  /** It may have to be written anew, though no call has come. */
  isFaulty?: boolean;
  slots?: Slot[];
}

/** An event that stays as it came, or a new one. */
export type OutgoingEvent = StreamEvent | { fresh: JsonObject };

/** Puts a streamed reply together, and writes its end anew. */
export interface ReplyStream {
  read(event: StreamEvent): EventFacts;
  /** The reply so far. */
  reply(): ModelReply;
  /** An event that every client takes and ignores. */
  keepAlive(): JsonObject;
  /** Forgets how the stream has failed, and gives the events that end it well from where it stands. */
  endAnew(standIn: StandIn): JsonObject[];
  /** What to send in place of the events that were held, which run to the reply's end. */
  rewrite(held: readonly StreamEvent[], reply: ModelReply, edit: ReplyEdit): OutgoingEvent[];
}

/** How a dialect lists the messages of a conversation. */
export interface MessageForm {
  /** The list's key in a request. */
  key: string;
  /** A message of plain text, to stand in for the messages in `replaced`. */
  plain(role: "user" | "assistant", text: string, replaced: readonly JsonObject[]): JsonObject;
  /** The message without what the model and its tools have said; undefined if nothing else is in it. */
  withoutSteps(message: JsonObject): JsonObject | undefined;
}

export interface ModelRequest {
  model: string | undefined;
  isStreamed: boolean;
  tools: ToolSpec[];
  /** The model may know of tools that the request does not show. */
  hasHiddenTools: boolean;
  maxOutputTokens: number | undefined;
  /** The window that it asks the server for. */
  window?: number | undefined;
  /** The server keeps the conversation, so it would not know of anything that we add. */
  isKeptByServer: boolean;
  /** It names something that only the server has. Otherwise a reply may yet say that nothing is kept. */
  refersToServer?: boolean;
  /** Its client cannot answer a call that has no id of its own. */
  needsCallIds?: boolean;
  /** The id of the reply or the conversation on the server that it goes on from. */
  continues?: string | undefined;
  hasSignedThinking: boolean;
  /** It asks for one choice, and neither `tool_choice` nor a response format rules out a call. */
  mayCall: boolean;
  /** The only tools that it lets the model call, if it names any. */
  chosenTools: string[] | undefined;
  history: HistoryEntry[];
  /** Answers to calls that only the server has. */
  looseResults: PastResult[];
}

export interface Dialect {
  readonly name: string;
  /** Matches the end of the path that asks a model for a reply. */
  readonly endpoint: RegExp;
  /**
   * Its endpoints for inference, token counts, embeddings and model information, as `METHOD /path` without the version.
   * A gateway that others can reach relays no more than these, so each pattern matches from start to end.
   */
  readonly inference: readonly RegExp[];
  /** What comes before the endpoint at the provider's own host, such as `/v1`. */
  readonly apiRoot: string;
  /** Its requests name their model in the path, and not in the body. */
  readonly namesModelInPath?: boolean;
  /** A header that only its clients send. It tells which error shape they expect at other endpoints. */
  readonly ownHeader?: string;
  /** The paths of its other endpoints, where no header tells. */
  readonly ownPaths?: RegExp;
  readonly framing: Framing;
  /** A stream that is not framed so is one long JSON list, and not a whole reply. */
  readonly alsoStreamsJson?: boolean;
  readonly messages: MessageForm;
  readonly failures: FailureForm;
  readonly logs?: LogForm;
  /** What changes in the query of a request when the list of models is asked for. Null removes a parameter. */
  readonly modelListQuery?: Record<string, string | null>;
  /** Undefined for a body of another shape. */
  readRequest(body: JsonObject, path: string): ModelRequest | undefined;
  /** What a call needs, beyond its name and arguments, if this model never made it as a call. */
  fieldsOfNewCall?(model: string): JsonObject;
  /** Changes the arguments of a call in a request's history. */
  setArguments(call: WireCall, text: string): void;
  /** The request that asks again, after `turn` with these calls has had these answers. */
  withFailedTurn(body: JsonObject, turn: Turn, calls: readonly WireCall[], answers: readonly string[]): JsonObject;
  /** Undefined for a body of another shape. */
  readReply(body: JsonObject): ModelReply | undefined;
  writeReply(body: JsonObject, reply: ModelReply, edit: ReplyEdit): JsonObject;
  openStream(): ReplyStream;
  errorBody(status: number, message: string): JsonObject;
}
