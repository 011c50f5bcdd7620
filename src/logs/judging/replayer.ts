import { LRUCache } from "lru-cache";
import { deepEqual, isObject } from "../../json/values.js";
import { unreadableCall } from "../../leaks/find-leak.js";
import { argumentsLimitProblem } from "../../mender/limits.js";
import type { Risk } from "../../mender/safety/risk.js";
import { Settings } from "../../mender/settings.js";
import { Tool } from "../../mender/tool.js";
import { Toolbox } from "../../mender/toolbox.js";
import type { MendResult, RepairOptions, ToolSpec } from "../../mender/types.js";
import { findFaults } from "../../mender/walk/walk.js";
import { parsedArguments } from "../../pipeline/argument-text.js";
import { ToolCache } from "../../pipeline/tool-cache.js";
import { inAnyVersion } from "../agent-tools.js";
import { mendLeaked } from "../state/leaked-calls.js";
import type { Entry, LoggedCall } from "../state/types.js";
import { wasAccepted } from "./agent-objections.js";
import { chooseSchema, type SchemaSources } from "./choose-schema.js";
import { splitHostName } from "./find-tool.js";
import { resultOf } from "./results.js";
import type { Judgement, ReplayResult } from "./types.js";

const MAX_OPTION_SETS = 50;
export const NO_SCHEMA = "no schema for this tool";

function unchecked({ name, arguments: args }: LoggedCall, reason: string): Judgement {
  return { result: { outcome: "unchecked", name, arguments: args, reason } };
}

/** Whether the call passes the schema, and so the agent's check, and still does harm. */
function isHarmful(call: LoggedCall, tool: Tool): boolean {
  const args = parsedArguments(call.arguments);
  if (call.leaked || !isObject(args) || argumentsLimitProblem(args)) return false;
  return tool.accepts(args) && findFaults(args, tool).some(({ damage }) => damage);
}

/** Judges past calls under today's rules and options. It runs nothing and counts nothing. */
export class Replayer {
  readonly #settings: Settings;
  readonly #caches = new LRUCache<string, { settings: Settings; tools: ToolCache }>({ max: MAX_OPTION_SETS });
  readonly #byIdentity = new WeakMap<ToolSpec, Tool>();

  constructor(
    private readonly options: RepairOptions,
    private readonly sources: SchemaSources,
  ) {
    this.#settings = this.#under({}).settings;
  }

  replay(entry: Entry): ReplayResult {
    const { source } = entry;
    if ("unreadable" in entry) return { source, outcome: "skipped", reason: entry.unreadable };
    return resultOf(source, entry.call, this.judge(entry.call));
  }

  riskOf(tool: ToolSpec): Risk {
    // A name such as `get_next_job` is no promise that a call can safely be made again.
    return new Tool(tool, this.#settings).risk.declared ?? "write";
  }

  judge(call: LoggedCall): Judgement {
    const { leaked, unusable } = call;
    if (unusable && !call.agent) return unchecked(call, unusable);
    if (typeof leaked === "string") return { result: unreadableCall(call.name || undefined, leaked) };
    const { settings, tools } = this.#under(call.options ?? {});
    const choice = chooseSchema(call, this.sources, settings.rules);
    // A wrong name is wrong whatever became of the arguments.
    if (choice && "alternatives" in choice)
      return { result: tools.toolboxFor(choice.alternatives).mend(undefined, call.name, call.arguments) };
    if (unusable || !choice) return unchecked(call, unusable ?? call.whyNoSchema ?? NO_SCHEMA);
    const judged = this.#mend(call, choice.definition, choice.isNameGarbled);
    const isInDoubt = choice.isBorrowed && judged.result.outcome !== "valid" && wasAccepted(call);
    // The gateway would have had the schema of the agent's own version.
    const asOtherVersion = choice.isBorrowed && leaked && judged.result.outcome === "rejected";
    const loose = asOtherVersion ? this.#mend(call, inAnyVersion(choice.definition), choice.isNameGarbled) : undefined;
    const isBuiltIn = choice.isAgents === true && !choice.definition.name.startsWith("mcp_");
    if (loose?.result.outcome === "repaired") return { ...loose, isBuiltIn };
    return { ...(isInDoubt ? this.#allowingForVersions(call, choice.definition, judged) : judged), isBuiltIn };
  }

  /** The agent took a call that our schema does not, so its own may have had other fields or limits. */
  #allowingForVersions(call: LoggedCall, definition: ToolSpec, strict: Judgement): Judgement {
    const loose = this.#mend(call, inAnyVersion(definition));
    const { result, tool } = loose;
    if (result.outcome === "unchecked") return loose;
    if (result.outcome === "repaired") return deepEqual(result, strict.result) ? strict : loose;
    const args = parsedArguments(call.arguments);
    if (result.outcome === "rejected" && (loose.isHarmful || (!isObject(args) && call.status === "failed")))
      return loose;
    const name = tool?.toolName ?? call.name;
    return { result: { outcome: "valid", name, arguments: isObject(args) ? args : {} }, tool, isOtherVersion: true };
  }

  #mend(call: LoggedCall, definition: ToolSpec, isNameGarbled = false): Judgement {
    const { settings, tools } = this.#under(call.options ?? {});
    // Configuration goes by the name that the server gave the tool.
    const name = call.isNamedByHost && !isNameGarbled ? splitHostName(definition.name).tool : definition.name;
    const tool = this.#compiled(definition, name, tools, call.options);
    const toolbox = new Toolbox([tool], settings);
    const sentName = isNameGarbled ? call.name : name;
    const mend = (args: unknown): MendResult => toolbox.mend(toolbox.find(sentName), sentName, args, call.truncated);
    const result = typeof call.leaked === "object" ? mendLeaked(call.leaked, tool, mend) : mend(call.arguments);
    const isFaulty = result.outcome === "repaired" || result.outcome === "rejected";
    return { result, tool, isNameGarbled, isHarmful: isFaulty && tool.isCheckable && isHarmful(call, tool) };
  }

  /** A fixture's own options, under those of the run. */
  #under(own: RepairOptions): { settings: Settings; tools: ToolCache } {
    const key = JSON.stringify(own);
    let cache = this.#caches.get(key);
    if (!cache) {
      const { options } = this;
      const settings = new Settings({
        ...options,
        perTool: { ...own.perTool, ...options.perTool },
        disable: [...(own.disable ?? []), ...(options.disable ?? [])],
        onWarning: () => {},
      });
      cache = { settings, tools: new ToolCache(settings) };
      this.#caches.set(key, cache);
    }
    return cache;
  }

  #compiled(definition: ToolSpec, name: string, tools: ToolCache, own: RepairOptions | undefined): Tool {
    const known = own ? undefined : this.#byIdentity.get(definition);
    if (known?.toolName === name) return known;
    const tool = tools.toolFor({ ...definition, name });
    if (!own) this.#byIdentity.set(definition, tool);
    return tool;
  }
}
