import { mendArguments } from "../../mender/mend-arguments.js";
import type { Tool } from "../../mender/tool.js";
import type { Mode } from "../../pipeline/modes.js";
import type { Verdict } from "../../pipeline/verdict.js";
import { judge, USUAL_MINOR_FAULTS, unchecked } from "../../pipeline/verdict.js";

/** MCP takes only an object, so text in its place has been encoded once too often, even if it spells a valid call. */
export function asSentOverMcp(args: unknown): unknown {
  return typeof args === "string" ? JSON.stringify(args) : args;
}

export function judgeOverMcp(tool: Tool | undefined, name: string, args: unknown, mode: Mode | undefined): Verdict {
  if (!tool) return unchecked({ name, arguments: args }, "the server does not list this tool");
  return judge(mendArguments(tool, asSentOverMcp(args)), args, tool, mode, USUAL_MINOR_FAULTS);
}
