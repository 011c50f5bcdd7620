import { causesOf } from "../../mender/causes.js";
import { mendArguments } from "../../mender/mend-arguments.js";
import { Settings } from "../../mender/settings.js";
import { Tool } from "../../mender/tool.js";
import type { ToolSpec } from "../../mender/types.js";
import { mapSchemas } from "../../schema/compile.js";
import { listedValues } from "../../schema/kinds.js";
import { type MaskStyle, PLAIN_MASK, Redactor } from "./redaction.js";

const QUIET = new Settings({ onWarning: () => {} });
const compiledTools = new WeakMap<ToolSpec, Tool>();
const knownStyles = new WeakMap<ToolSpec, MaskStyle[]>();

/** A stored definition, compiled once and under no options. */
export function plainTool(definition: ToolSpec): Tool {
  const tool = compiledTools.get(definition) ?? new Tool(definition, QUIET);
  compiledTools.set(definition, tool);
  return tool;
}

/** The ways to mask a secret in a call to this tool, the one that gives least away first. */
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
  const verdictOn = (value: unknown): string => {
    const result = mendArguments(plainTool(definition), value, truncated);
    return JSON.stringify([result.outcome, causesOf(result).map(({ name }) => name)]);
  };
  const original = verdictOn(args);
  const styles = knownStyles.get(definition) ?? maskStyles(definition);
  knownStyles.set(definition, styles);
  for (const style of styles) {
    const masked = style === PLAIN_MASK ? values : new Redactor(style).all<[unknown, ...Rest]>(args, ...rest);
    if (verdictOn(masked[0]) === original) return { values: masked, redacted: true, isFaithful: true };
  }
  return { values, redacted: true, isFaithful: false };
}
