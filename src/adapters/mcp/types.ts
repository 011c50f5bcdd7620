import type { AdmittedCall, Pipeline, Watcher } from "../../pipeline/pipeline.js";
import type { AdapterOptions } from "../../setup/options.js";

export interface McpOptions extends AdapterOptions {
  /** The model's name, or a function that gives it for each call. A name in the call's `_meta` comes first. */
  model?: string | (() => string | undefined) | undefined;
}

export type ProxyOptions = McpOptions & Watcher;

export type McpPipeline = Pipeline<McpOptions>;

/** A call that has gone on to the server. */
export interface SentCall extends AdmittedCall {
  /** Set once its outcome is counted. For a failed task that can be before its result is fetched. */
  settled?: { loopMessage: string | undefined };
}

/** How a message for the client came to us. */
export interface Arrival {
  /** Its JSON text, in which long numbers still have all their digits. */
  source?: string;
  /** The server could not be reached, died, or turned the request away before any tool saw it. */
  isTransportError?: boolean;
}
