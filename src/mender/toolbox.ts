import { clip, nameList, quoteKey } from "../text/display.js";
import { mendArguments } from "./mend-arguments.js";
import type { Settings } from "./settings.js";
import { Tool } from "./tool.js";
import { isImpliedNamespace, qualifiedName } from "./tool-definition.js";
import type { MendResult, Problem, Repair } from "./types.js";
import { didYouMean, nearestNames } from "./wording/did-you-mean.js";

/** The tool that a call names. `repair` is set when the name was garbled. */
export interface Match {
  tool: Tool;
  repair?: Repair;
}

/** The tools on offer to a model, found by their exact or garbled name. */
export class Toolbox {
  readonly #byFullName: ReadonlyMap<string, Tool>;
  /** The members of namespaces, for calls that do not say which one they mean. */
  readonly #byOwnName = new Map<string, Tool>();
  #names: ReadonlySet<string> | undefined;

  constructor(
    tools: readonly Tool[],
    private readonly settings: Settings,
  ) {
    this.#byFullName = new Map(tools.map((tool) => [qualifiedName(tool.definition.namespace, tool.toolName), tool]));
    for (const tool of this.#byFullName.values()) {
      if (tool.definition.namespace === undefined) continue;
      // Where two namespaces have a tool of this name, the call could be to either, so it goes unchecked.
      const { toolName: name } = tool;
      this.#byOwnName.set(name, this.#byOwnName.has(name) ? new Tool({ name }, settings) : tool);
    }
  }

  get names(): ReadonlySet<string> {
    this.#names ??= new Set([...this.#byFullName.keys(), ...this.#byOwnName.keys()]);
    return this.#names;
  }

  get isEmpty(): boolean {
    return this.#byFullName.size === 0;
  }

  with(more: readonly Tool[]): Toolbox {
    return more.length === 0 ? this : new Toolbox([...this.#byFullName.values(), ...more], this.settings);
  }

  find(name: string, namespace?: string): Match | undefined {
    if (typeof name !== "string") return undefined;
    const fullName = namespace ? qualifiedName(namespace, name) : name;
    const exact =
      this.#byFullName.get(fullName) ??
      this.#byOwnName.get(fullName) ??
      (isImpliedNamespace(namespace, name) ? this.#byFullName.get(name) : undefined);
    if (exact?.toolName === name) return { tool: exact };
    const match = this.settings.rules.matchName(fullName, [...this.#byFullName.keys()]);
    const tool = match && this.#byFullName.get(match.name);
    if (!match || !tool) return undefined;
    return {
      tool,
      repair: { rule: match.rule.name, path: "", advice: `${match.rule.advice}, ${quoteKey(tool.toolName)}` },
    };
  }

  /** `match` is what `find` gave for the name. */
  mend(match: Match | undefined, name: string, args: unknown, truncated?: boolean): MendResult {
    if (!match) return this.#rejectName(typeof name === "string" ? name : "");
    const result = mendArguments(match.tool, args, truncated, match.repair);
    return result.outcome === "unchecked" ? { ...result, name } : result;
  }

  #rejectName(name: string): MendResult {
    const names = [...this.#byFullName.keys()];
    const hint = didYouMean(nearestNames(name, names, 3));
    const expected = names.length > 0 ? `one of ${nameList(names)}` : "no tool call";
    const message = `there is no tool named ${quoteKey(name)}; ${hint && `${hint} `}${hint ? "Expected" : "expected"} ${expected}`;
    const problem: Problem = { code: "unknown-tool", path: "", expected, received: clip(name, 60), message };
    return { outcome: "rejected", problems: [problem], message: `The call was not run: ${message}` };
  }
}
