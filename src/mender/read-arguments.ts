import { has, isContainer, type JsonObject } from "../json/values.js";
import { alternatives, shapesByField } from "../schema/shapes-within.js";
import { type Reading, readArgumentText, type TextContext } from "../syntax/argument-text.js";
import { foldKey } from "../syntax/key-spelling.js";
import { CUT_OFF, Unreadable } from "../syntax/readings.js";
import { countOf } from "../text/words.js";
import { isMeantAsString } from "./bare-values.js";
import { limitProblem, MAX_DEPTH } from "./limits.js";
import { RULES } from "./rules/index.js";
import type { Tool } from "./tool.js";
import type { Problem, Repair } from "./types.js";
import { TOKEN_LIMIT } from "./wording/problems.js";

/** A number of 16 characters or more, or one with an exponent. The shared first character makes the search quicker. */
const MAY_LOSE_DIGITS = /[\d.](?:[\d.]{15}|(?<=\d)[eE])/;

function countKeys(value: unknown): number {
  if (!isContainer(value)) return 0;
  let count = 0;
  if (Array.isArray(value)) for (const item of value) count += countKeys(item);
  else for (const key in value) count += 1 + countKeys(value[key]);
  return count;
}

/** False when `JSON.parse` may have rounded a number or dropped a repeated key. */
function isParsedWhole(text: string, parsed: unknown): boolean {
  return countOf(text, ":") === countKeys(parsed) && !MAY_LOSE_DIGITS.test(text);
}

function holdsNoArguments(value: unknown): boolean {
  return (
    value === null || (typeof value === "string" && value.trim() === "") || (Array.isArray(value) && value.length === 0)
  );
}

function textContext(tool: Tool, truncated: boolean): TextContext {
  const shapes = alternatives(tool.shape);
  const names = shapes.flatMap((shape) => [...shape.fields.keys()]);
  const isExhaustive = (object: JsonObject): boolean =>
    shapes.every(
      (shape) => shape.otherKeys !== "welcome" && !shape.keyword("patternProperties") && !shape.keyword("if"),
    ) && names.every((name) => has(object, name));
  let folded: Set<string> | undefined;
  return {
    maxDepth: MAX_DEPTH,
    hitTokenLimit: truncated,
    isField(word) {
      folded ??= new Set([...shapesByField(tool.shape).keys()].map(foldKey));
      return folded.has(foldKey(word));
    },
    takesBare: (word, keys) => isMeantAsString(word, keys, tool.shape),
    isComplete: (object) => !truncated && isExhaustive(object),
  };
}

function read(sent: unknown, parsed: unknown, tool: Tool, truncated: boolean): Reading | Unreadable | undefined {
  if (holdsNoArguments(parsed === undefined ? sent : parsed)) {
    return truncated ? CUT_OFF : { value: {}, liberties: new Set(["no-arguments"]) };
  }
  if (typeof sent !== "string") return truncated ? CUT_OFF : undefined;
  return isContainer(parsed) && isParsedWhole(sent, parsed)
    ? undefined
    : readArgumentText(sent, textContext(tool, truncated));
}

/** The value of arguments that did not pass as they are. `parsed` is what `JSON.parse` made of text, or the object sent. */
export function readArguments(
  sent: unknown,
  parsed: unknown,
  tool: Tool,
  truncated: boolean,
): { value: unknown; repairs: Repair[]; isNothing?: boolean } | Problem {
  const reading = read(sent, parsed, tool, truncated);
  if (!reading) return { value: parsed, repairs: [] };
  if (reading instanceof Unreadable) {
    if (reading.code === "too-deep") return limitProblem("too-deep");
    if (reading.code === "truncated" && truncated) return { ...TOKEN_LIMIT };
    return { code: reading.code, path: "", message: `${reading.reason}; send one complete JSON object` };
  }
  const repairs: Repair[] = [];
  for (const liberty of reading.liberties) {
    const rule = tool.rules.allowing(liberty);
    if (!rule) {
      const advice = RULES.find(({ allows }) => allows === liberty)?.advice;
      return { code: "invalid-json", path: "", message: `not valid JSON; ${advice}` };
    }
    repairs.push({ rule: rule.name, path: "", advice: rule.advice });
  }
  return { value: reading.value, repairs, isNothing: reading.liberties.has("no-arguments") };
}
