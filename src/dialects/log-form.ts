import type { Call } from "../history/types.js";
import type { JsonObject } from "../json/values.js";

/** A call that no client is asked to run, so that only a log has a use for it. */
export interface ProviderCall extends Call {
  /** The MCP server on which the provider ran it. */
  server?: string | undefined;
  /** Why it cannot be judged. */
  unusable?: string;
}

/** What reading a dialect's logs takes beyond `readRequest` and `readReply`. `items` are a step's messages, or a turn's items. */
export interface LogForm {
  /** A log does not hold the path. Without this, any body is the dialect's that it can read and no other knows. */
  knows?(body: JsonObject): boolean;
  /** Edits a body that an SDK or an older API wrote otherwise into today's form, with a `model` and an `id`. */
  modernise?(body: JsonObject): void;
  reasoningIn?(items: JsonObject[]): string;
  providerCalls?(items: JsonObject[]): ProviderCall[];
  /** Definitions of the tools that the provider runs. */
  providerTools?(items: JsonObject[]): unknown[];
  /** Calls that a reply tells of and does not hold. */
  missingCalls?(reply: JsonObject): ProviderCall[];
  /** Text in the same message as results may be the user's, and is never a tool's output. */
  hasUserBesideResults?: boolean;
}
