import type { AgentName } from "../../agents/index.js";
import type { LeakedCall } from "../../leaks/reading/call-run.js";
import type { Tool } from "../../mender/tool.js";
import type { MendResult, Problem, Repair, RepairOptions, ToolSpec } from "../../mender/types.js";
import type { Outcome } from "../../telemetry/types.js";

/** What a call came to, as a fixture expects it or the store recorded it. */
export interface Expectation {
  outcome: Outcome;
  name?: string;
  arguments?: unknown;
}

export interface ToolList {
  tools: readonly ToolSpec[];
  /** The model was offered these and no others, so any other name is its mistake. */
  isComplete: boolean;
}

/** One answer of a model. Its calls share the object, since some logs give the usage only after them. */
export interface Reply {
  /** The same for the replies of one conversation. */
  session: string;
  promptTokens?: number;
}

/** A call from a log or the store, in the one form that replay reads. */
export interface PastCall {
  name: string;
  arguments: unknown;
  id?: string | undefined;
  model?: string | undefined;
  server?: string | undefined;
  /** The agent whose own log this is. */
  agent?: AgentName | undefined;
  /** When it was made or, if its log has no times, when that was last written to. */
  time?: number;
  reply?: Reply;
  truncated?: boolean | undefined;
  /** The host has checked the name, and may have put a prefix on it. */
  isNamedByHost?: boolean;
  offered?: ToolList | undefined;
  /** How the tool answered, where the source says. */
  status?: "succeeded" | "failed" | undefined;
  error?: string | undefined;
  /** Why it cannot be replayed. */
  unusable?: string | undefined;
  redacted?: boolean;
  /** It came as text. A string is why it cannot be read. */
  leaked?: LeakedCall | string;
  recorded?: Expectation;
  /** A fixture's right answers, and its own options. */
  expected?: Expectation[];
  options?: RepairOptions | undefined;
}

/** `source` is a file and line, or `#` and a stored call's id. */
export type Entry = { source: string; call: PastCall } | { source: string; unreadable: string };

/** What today's rules make of a past call. With no schema, or no arguments to judge, it is unchecked. */
export interface Judgement {
  result: MendResult;
  tool?: Tool | undefined;
  isNameGarbled?: boolean;
  /** The tool is the agent's own, and no server's. */
  isBuiltIn?: boolean;
  /** It passes its schema and still does damage. */
  isHarmful?: boolean;
  /** It is valid only in that the agent accepted it. */
  isOtherVersion?: boolean;
}

export interface Execution {
  status: "succeeded" | "failed" | "not-sent";
  /** The tool's error, or why the call was not sent. */
  detail?: string;
}

export interface ReplayResult {
  source: string;
  outcome: Exclude<MendResult["outcome"], "unchecked"> | "skipped";
  /** Why it was skipped. */
  reason?: string;
  id?: string | undefined;
  agent?: AgentName | undefined;
  model?: string | undefined;
  server?: string | undefined;
  /** The name as it was sent; absent for an unreadable line. */
  name?: string;
  tool?: string | undefined;
  before?: unknown;
  after?: unknown;
  repairs?: Repair[];
  problems?: Problem[];
  /** What happened at the time: our outcome for a stored call, a fixture's expectation, or the tool's answer in a log. */
  was?: string | undefined;
  error?: string | undefined;
  change?: "none" | "fixed" | "different" | "regression";
  /** The log reports a success for a call that did harm, such as a write to a path that is a Markdown link. */
  silentDamage?: true;
  execution?: Execution;
}
