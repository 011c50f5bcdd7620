import { mendArguments } from "../../mender/mend-arguments.js";
import { Settings } from "../../mender/settings.js";
import { Tool } from "../../mender/tool.js";
import type { MendResult, ToolSpec } from "../../mender/types.js";
import { mapSchemas } from "../../schema/compile.js";
import { listedValues } from "../../schema/kinds.js";
import { type MaskStyle, PLAIN_MASK, Redactor } from "./redaction.js";

const QUIET = new Settings({ onWarning: () => {} });
const judges = new WeakMap<ToolSpec, { tool: Tool; styles: MaskStyle[] }>();

/** A stored definition, compiled once and under no options. */
export function judgeFor(definition: ToolSpec): { tool: Tool; styles: MaskStyle[] } {
  const judge = judges.get(definition) ?? { tool: new Tool(definition, QUIET), styles: maskStyles(definition) };
  judges.set(definition, judge);
  return judge;
}

function verdict(result: MendResult): string {
  if (result.outcome === "repaired") return result.repairs.map(({ rule }) => rule).join();
  return result.outcome === "rejected" ? result.problems.map(({ code }) => code).join() : result.outcome;
}

function maskStyles(definition: ToolSpec): MaskStyle[] {
  const spelledOut: unknown[] = [];
  mapSchemas(definition.inputSchema, (schema) => {
    spelledOut.push(
      String(schema.pattern ?? "").replace(/\[[^\]]*\]|\{[^}]*\}|\\\w/g, " "),
      ...(listedValues(schema) ?? []),
    );
    return schema;
  });
  const words = new Set(
    spelledOut
      .join(" ")
      .toLowerCase()
      .split(/[^\p{L}\p{N}]+/u),
  );
  // `a` is a hex digit too, which satisfies most patterns and formats.
  return [PLAIN_MASK, { letter: "a", keepsSymbols: true, isPublic: (word) => words.has(word.toLowerCase()) }];
}

/** Redacts arguments and what goes with them, in the first style under which the arguments are judged as before. */
export function redactFaithfully<Rest extends unknown[]>(
  definition: ToolSpec | undefined,
  truncated: boolean,
  args: unknown,
  ...rest: Rest
): { values: [unknown, ...Rest]; redacted: boolean; isFaithful: boolean } {
  const redactor = new Redactor();
  const values = redactor.all<[unknown, ...Rest]>(args, ...rest);
  if (!redactor.found || !definition) return { values, redacted: redactor.found, isFaithful: true };
  const judge = judgeFor(definition);
  const original = verdict(mendArguments(judge.tool, args, truncated));
  for (const style of judge.styles) {
    const masked = style === PLAIN_MASK ? values : new Redactor(style).all<[unknown, ...Rest]>(args, ...rest);
    if (verdict(mendArguments(judge.tool, masked[0], truncated)) === original)
      return { values: masked, redacted: true, isFaithful: true };
  }
  return { values, redacted: true, isFaithful: false };
}
