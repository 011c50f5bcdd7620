import { agentNamed } from "../agents/index.js";
import { has, isObject, type JsonObject } from "../json/values.js";
import type { Tool } from "../mender/tool.js";
import { parsedArguments } from "./argument-text.js";
import type { JudgedCall } from "./verdict.js";

export function lacksRequiredField(args: JsonObject, { shape }: Tool): boolean {
  return [...shape.fields.values()].some(({ name, required }) => required && !has(args, name));
}

/**
 * Whether a call would have failed as it was sent, whoever ran it. Many clients take "5" for 5 or drop a null, so such
 * a repair may have saved nothing.
 */
export function wouldSurelyFail({ call, tool, wasLeaked, verdict }: JudgedCall, client: string | undefined): boolean {
  const { action, result } = verdict;
  if (action !== "repair" && action !== "refuse") return false;
  if (wasLeaked || !tool) return true;
  const { ignoresNameCase, repairsJson } = agentNamed(client)?.quirks ?? {};
  const spelling = (name: string): string => (ignoresNameCase ? name.toLowerCase() : name);
  if (result.outcome === "repaired" && spelling(result.name) !== spelling(call.name)) return true;
  const sent = call.arguments ?? "";
  const args = typeof sent === "string" && sent.trim() === "" ? {} : parsedArguments(sent);
  if (!isObject(args)) return !repairsJson;
  return tool.isCheckable && lacksRequiredField(args, tool);
}
