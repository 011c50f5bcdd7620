import { canonicalJson, deepEqual, setOwn } from "../../json/values.js";
import { mendArguments } from "../../mender/mend-arguments.js";
import { Settings } from "../../mender/settings.js";
import { Tool } from "../../mender/tool.js";
import type { PerToolOptions, RepairOptions, ToolSpec } from "../../mender/types.js";
import type { CallWithTool } from "../../telemetry/store/call-queries.js";
import type { StoredCall } from "../../telemetry/types.js";
import { type Lesson, lessonsFrom, withLesson } from "./lessons.js";

export type Suggestion = Lesson & {
  tool: string;
  /** Failed calls that it turns into exactly their retry or correction, together with the other suggestions for them. */
  evidence: number;
  /** Stored failures that it helps to repair, with or without a retry. */
  fixes: number;
  /** It discards, replaces or adds a value, and the tool may write: check it before you use it. */
  needsReview: boolean;
  /** The ids of the first few calls of the evidence. */
  examples: number[];
};

const EXAMPLES = 3;

/** Mends stored calls under the base options with some lessons added. */
class Trials {
  readonly #tools = new Map<ToolSpec, Map<string, Tool>>();

  constructor(private readonly base: RepairOptions) {}

  tool(definition: ToolSpec, lessons: readonly Lesson[]): Tool {
    const variants = this.#tools.get(definition) ?? new Map<string, Tool>();
    this.#tools.set(definition, variants);
    const key = JSON.stringify(lessons);
    let tool = variants.get(key);
    if (!tool) {
      const perTool = {
        ...this.base.perTool,
        [definition.name]: lessons.reduce(withLesson, entryOf(this.base, definition.name)),
      };
      tool = new Tool(definition, new Settings({ ...this.base, perTool, onWarning: () => {} }));
      variants.set(key, tool);
    }
    return tool;
  }

  /** The repaired arguments, or undefined when the call is not repaired. */
  repaired(call: StoredCall, definition: ToolSpec, lessons: readonly Lesson[]): unknown {
    const result = mendArguments(this.tool(definition, lessons), call.arguments, call.truncated);
    return result.outcome === "repaired" ? result.arguments : undefined;
  }
}

function entryOf({ perTool = {} }: RepairOptions, tool: string): PerToolOptions {
  return (Object.hasOwn(perTool, tool) && perTool[tool]) || {};
}

function hasFailed({ outcome, status, replayable }: StoredCall): boolean {
  return replayable && (status === "failed" || (outcome === "rejected" && status === null));
}

/** Two lessons for the same key contradict each other, unless they are about different values of it. */
function slotOf(tool: string, lesson: Lesson): string {
  return canonicalJson([
    tool,
    lesson.key,
    lesson.kind === "alias" ? "drop" : lesson.kind,
    lesson.kind === "placeholder" || lesson.kind === "valueAlias" ? lesson.value : null,
  ]);
}

/** `perTool` entries learned from failed calls and their right forms, the most useful first. */
export function suggestEntries(stored: Iterable<CallWithTool>, base: RepairOptions): Suggestion[] {
  const trials = new Trials(base);
  const failures: { call: StoredCall; tool: ToolSpec }[] = [];
  const candidates = new Map<string, { tool: string; lesson: Lesson; ids: number[] }>();
  for (const { call, tool } of stored) {
    if (!tool || !hasFailed(call) || !trials.tool(tool, []).isCheckable) continue;
    failures.push({ call, tool });
    const right = call.correction ?? call.retry;
    if (right === null) continue;
    const lessons = [
      ...new Map(
        lessonsFrom(trials.tool(tool, []), call.arguments, right).map((lesson) => [canonicalJson(lesson), lesson]),
      ).values(),
    ];
    if (lessons.length === 0 || !deepEqual(trials.repaired(call, tool, lessons), right)) continue;
    for (const lesson of lessons) {
      const key = canonicalJson([tool.name, lesson]);
      const candidate = candidates.get(key) ?? { tool: tool.name, lesson, ids: [] };
      candidates.set(key, candidate);
      candidate.ids.push(call.id);
    }
  }

  const slots = new Set<string>();
  const chosen = [...candidates.values()]
    .sort((a, b) => b.ids.length - a.ids.length)
    .filter(({ tool, lesson }) => !slots.has(slotOf(tool, lesson)) && slots.add(slotOf(tool, lesson)));
  return chosen
    .map(({ tool, lesson, ids }): Suggestion => {
      const all = chosen.filter((other) => other.tool === tool).map((other) => other.lesson);
      const without = all.filter((other) => other !== lesson);
      const fixes = failures.filter(({ call, tool: definition }) => {
        const repaired = definition.name === tool ? trials.repaired(call, definition, all) : undefined;
        return repaired !== undefined && !deepEqual(repaired, trials.repaired(call, definition, without));
      }).length;
      const mayWrite = failures.some(
        (failure) => failure.tool.name === tool && trials.tool(failure.tool, []).risk.declared !== "read",
      );
      const needsReview = mayWrite && lesson.kind !== "alias" && lesson.kind !== "path";
      return { tool, ...lesson, evidence: ids.length, fixes, needsReview, examples: ids.slice(0, EXAMPLES) };
    })
    .sort((a, b) => b.fixes - a.fixes || b.evidence - a.evidence);
}

/** The base's `perTool` with the suggestions added. */
export function perToolWith(suggestions: readonly Suggestion[], base: RepairOptions): Record<string, PerToolOptions> {
  const perTool = { ...base.perTool };
  for (const suggestion of suggestions)
    setOwn(perTool, suggestion.tool, withLesson(entryOf({ perTool }, suggestion.tool), suggestion));
  return perTool;
}
