import { isCopied, spellingsOfLeak } from "../../leaks/echo.js";
import type { Said } from "../../leaks/find-leak.js";
import { asRecovered, findLeak, unreadableCall } from "../../leaks/find-leak.js";
import type { LeakedCall } from "../../leaks/reading/call-run.js";
import { BrokenCall } from "../../leaks/reading/cursor.js";
import { typedArguments } from "../../leaks/typed-arguments.js";
import type { Tool } from "../../mender/tool.js";
import type { MendResult } from "../../mender/types.js";
import type { LoggedCall, ToolList } from "./types.js";

/** The marked calls that a logged reply ends in. None of them ran, since nothing took them for calls. */
export function leakedCallsIn(said: Said, offered: ToolList | undefined, results: readonly string[]): LoggedCall[] {
  if (!/[<[]|commentary|invoke name=/.test(said.text.trim() === "" ? said.reasoning : said.text)) return [];
  const toolNames = new Set(offered?.tools.map(({ name }) => name));
  const leak = findLeak(said, {
    policy: "marked",
    toolNames,
    isTool: (name) => offered?.isComplete !== true || toolNames.has(name),
  });
  if (!leak || isCopied(spellingsOfLeak(leak), results)) return [];
  const failure = { status: "failed", error: "the call came as text, and was never run" } as const;
  if (leak.fault)
    return [
      {
        name: leak.fault.name ?? "",
        arguments: said[leak.channel].slice(leak.start),
        leaked: leak.fault.reason,
        ...failure,
      },
    ];
  return leak.calls.map((leaked) => {
    const { name, arguments: args } = leaked;
    const shown = typeof args === "string" ? args : Object.fromEntries(args.map(({ key, text }) => [key, text]));
    return { name, arguments: shown, leaked, ...failure };
  });
}

/** What today's rules make of a leaked call. `mend` mends argument text for its tool. */
export function mendLeaked(leaked: LeakedCall, tool: Tool, mend: (args: string) => MendResult): MendResult {
  const rule = tool.rules.recovering(leaked.format.name);
  if (!rule) return unreadableCall(leaked.name, "the rule for its format is switched off");
  if (!tool.isCheckable) return mend("{}");
  const args = typedArguments(leaked, tool.shape);
  return args instanceof BrokenCall ? unreadableCall(leaked.name, args.reason) : asRecovered(mend(args), rule);
}
