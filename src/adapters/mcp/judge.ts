import { mendArguments } from "../../mender/mend-arguments.js";
import type { Tool } from "../../mender/tool.js";
import { asSentOverMcp } from "../../net/mcp-calls.js";
import type { Mode } from "../../pipeline/options.js";
import type { Verdict } from "../../pipeline/verdict.js";
import { judge, USUAL_MINOR_FAULTS, unchecked } from "../../pipeline/verdict.js";

export function judgeOverMcp(tool: Tool | undefined, name: string, args: unknown, mode: Mode | undefined): Verdict {
  if (!tool) return unchecked({ name, arguments: args }, "the server does not list this tool");
  return judge(mendArguments(tool, asSentOverMcp(args)), args, tool, mode, USUAL_MINOR_FAULTS);
}
