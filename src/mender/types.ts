import type { CustomRule } from "./rules/custom-rule.js";
import type { Risk } from "./safety/risk.js";

/** A tool call. `arguments` is an object or the model's raw text. */
export interface ToolCall {
  name: string;
  arguments?: unknown;
  /** The provider's id for the call. It is only passed on, so that stored calls can be joined to a conversation. */
  id?: string | undefined;
  /** The namespace that the tool is a member of, as in OpenAI's Responses. */
  namespace?: string | undefined;
}

export interface MendContext {
  model?: string | undefined;
  /** The model hit its token limit, so nothing that is missing may be filled in. */
  truncated?: boolean | undefined;
}

export interface Repair {
  rule: string;
  /** A JSON Pointer into the arguments as they were sent. */
  path: string;
  /** The right form, in words for the model. */
  advice: string;
}

export type ProblemCode =
  | "unknown-tool"
  | "invalid-json"
  | "truncated"
  | "lossy-number"
  | "too-large"
  | "too-deep"
  | "empty-call"
  | "missing"
  | "unknown-key"
  | "misspelled-key"
  | "wrong-type"
  | "not-allowed"
  | "bad-format"
  | "bad-pattern"
  | "bad-path"
  | "leaked-markup"
  | "forbidden-text"
  | "out-of-range"
  | "constraint"
  | "loop";

export interface Problem {
  code: ProblemCode;
  /** A JSON Pointer into the arguments as they were sent. */
  path: string;
  message: string;
  expected?: string;
  received?: string;
}

export type Arguments = Record<string, unknown>;

export type MendResult =
  | { outcome: "valid"; name: string; arguments: Arguments }
  | { outcome: "repaired"; name: string; arguments: Arguments; repairs: Repair[]; note: string }
  | { outcome: "rejected"; problems: Problem[]; message: string }
  | { outcome: "unchecked"; name: string; arguments: unknown; reason: string };

/** Any vendor's tool, in the form that MCP lists. `inputSchema` is a JSON Schema or a Zod schema. */
export interface ToolSpec {
  name: string;
  inputSchema?: unknown;
  annotations?: { readOnlyHint?: boolean | undefined; destructiveHint?: boolean | undefined } | undefined;
  namespace?: string | undefined;
  /** Its input is not JSON, so its calls are left alone. */
  isFreeText?: boolean | undefined;
}

/** A tool as MCP, OpenAI (Chat Completions or Responses) or Anthropic defines it. */
export type ToolDefinition =
  | ToolSpec
  | { type?: string; function: { name: string; parameters?: unknown } }
  | { type?: string; name: string; parameters?: unknown }
  | { name: string; input_schema?: unknown }
  | { type: "custom"; custom: { name: string } }
  | { type: "namespace"; name: string; tools: readonly unknown[] }
  | { type: string };

export interface PerToolOptions {
  /** What a wrong call could do, in place of what the tool's annotations and name say. */
  risk?: Risk | undefined;
  /** When the first field is sent, add these where they are missing. */
  relations?: { when: string; fill: Record<string, unknown> }[] | undefined;
  /** Names of path fields, beyond those known by name. */
  paths?: string[] | undefined;
  /** From the key that models send to the key that the tool declares. */
  aliases?: Record<string, string> | undefined;
  /** By field name, from the value that models send to the one that the tool takes. */
  valueAliases?: Record<string, Record<string, unknown>> | undefined;
  /** By field name, text that refuses the call if the field holds it. */
  forbiddenText?: Record<string, string[]> | undefined;
  /** Legal values that mean "leave it out", by field name. */
  placeholders?: Record<string, unknown[]> | undefined;
  /** Undeclared keys that may be discarded. */
  drop?: string[] | undefined;
}

export interface MendEvent {
  call: ToolCall;
  result: MendResult;
  model?: string | undefined;
  truncated?: boolean | undefined;
  /** The tool that the call was checked against, with its JSON Schema. */
  tool?: ToolSpec | undefined;
}

/** The options that every entry point takes. */
export interface RepairOptions {
  /** By tool name; `"*"` applies to every tool. */
  perTool?: Record<string, PerToolOptions> | undefined;
  /** Names of built-in rules to switch off. */
  disable?: string[] | undefined;
  rules?: CustomRule[] | undefined;
  onResult?: ((event: MendEvent) => void) | undefined;
  /** Told once of each failure of ours. The default is `console.warn`. */
  onWarning?: ((message: string) => void) | undefined;
}

export interface MenderOptions extends RepairOptions {
  tools: readonly ToolDefinition[];
}

export interface Mender {
  mend(call: ToolCall, context?: MendContext): MendResult;
}
