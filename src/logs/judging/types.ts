import type { FailureCause } from "../../history/causes.js";
import type { Tool } from "../../mender/tool.js";
import type { MendResult, Problem, Repair } from "../../mender/types.js";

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
  agent?: string | undefined;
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
  cause?: FailureCause | undefined;
  change?: "none" | "fixed" | "different" | "regression";
  /** The log reports a success for a call that did harm, such as a write to a path that is a Markdown link. */
  silentDamage?: true;
  execution?: Execution;
}
