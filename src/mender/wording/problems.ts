import { asString, isEmpty, isObject } from "../../json/values.js";
import { Kind, kindOf } from "../../schema/kinds.js";
import type { Shape } from "../../schema/shape.js";
import { alternatives } from "../../schema/shapes-within.js";
import { signature } from "../../schema/signature.js";
import { readContainerText, startsLikeContainer } from "../../syntax/argument-text.js";
import { Unreadable } from "../../syntax/readings.js";
import { clip, nameList, plural, quoteKey } from "../../text/display.js";
import { MAX_DEPTH } from "../limits.js";
import type { Harm } from "../safety/check-repair.js";
import type { Problem, ProblemCode } from "../types.js";
import type { Finding } from "../walk/attempt.js";
import { mixedForms } from "../walk/repair-union.js";
import { didYouMean, nearestNames } from "./did-you-mean.js";

const EXPECTED_LENGTH = 320;
const DESCRIPTION_LENGTH = 160;
const ECHO_LENGTH = 48;

export const TOKEN_LIMIT: Problem = {
  code: "truncated",
  path: "",
  message: "cut off by the token limit; send the whole call again, or split the work into smaller calls",
};

function codeOfKeyword(keyword: string): ProblemCode {
  if (keyword === "type") return "wrong-type";
  if (keyword === "enum" || keyword === "const") return "not-allowed";
  if (keyword === "format") return "bad-format";
  if (keyword === "pattern") return "bad-pattern";
  return /^(?:min|max|exclusive|multipleOf)/.test(keyword) ? "out-of-range" : "constraint";
}

function brokenKeyword({ shape, value }: Finding): string {
  if (shape.accepts(value)) return "anyOf";
  const options = alternatives(shape).filter((option) => option.admits(kindOf(value)));
  const keywords = new Set(options.map((option) => option.brokenKeyword(value)));
  if (keywords.size === 0) return shape.listedValues.length > 0 ? "enum" : "type";
  return (keywords.size === 1 && [...keywords][0]) || "anyOf";
}

export function codeOf(finding: Finding): ProblemCode {
  if (finding.damage) return finding.damage.code;
  if (finding.kind === "key") return "unknown-key";
  return finding.kind === "missing" ? "missing" : codeOfKeyword(brokenKeyword(finding));
}

/** What came, without echoing a payload: models imitate what they see. */
function describeValue(value: unknown): string {
  if (typeof value === "string") {
    const shown = JSON.stringify(clip(value, ECHO_LENGTH));
    return value.length > ECHO_LENGTH ? `a string of ${value.length} characters, ${shown}` : `the string ${shown}`;
  }
  if (Array.isArray(value))
    return value.length === 0 ? "an empty array" : `an array of ${plural(value.length, "item")}`;
  if (!isObject(value)) return clip(String(value), ECHO_LENGTH);
  const keys = Object.keys(value);
  return keys.length === 0 ? "an empty object" : `an object with ${clip(keys.slice(0, 12).join(", "), 80)}`;
}

function hintFor(finding: Finding, code: ProblemCode): string {
  const { shape, value } = finding;
  if (finding.kind === "ambiguous") return "it can be read in more than one way";
  if (code === "bad-path") return "send the path as plain text";
  if (code === "out-of-range") return rangeHint(finding);
  if (code === "constraint")
    return isObject(value) ? keyCombinationHint(shape) : `it breaks the schema's ${brokenKeyword(finding)} rule`;
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) return "a number this long loses digits";
  if (typeof value !== "string") return "";
  if (code === "not-allowed")
    return didYouMean(
      nearestNames(
        value,
        shape.listedValues.filter((listed) => typeof listed === "string"),
        1,
      ),
    );
  if (!shape.admits(Kind.array | Kind.object) || !startsLikeContainer(value)) return "";
  const reading = readContainerText(value, MAX_DEPTH);
  return `send the value itself, not as text${reading instanceof Unreadable ? ` (${reading.reason})` : ""}`;
}

/** A value far over a limit is often in the wrong unit, and a zero often stands for "none". */
function rangeHint({ shape, value, optional }: Finding): string {
  const description = [shape, ...alternatives(shape)]
    .map((option) => asString(option.keyword("description")))
    .find(Boolean);
  const mayStandForNone = optional && (isEmpty(value) || value === 0 || value === -1);
  return joined(
    description ? `the field is described as ${JSON.stringify(clip(description, DESCRIPTION_LENGTH))}` : "",
    mayStandForNone ? "it is optional, so leave it out if you have no value" : "",
  );
}

/** For an object with the keys of several forms that exclude each other: which keys make each form. */
function rivalForms({ shape, value }: Finding): string | undefined {
  const forms = mixedForms(value, alternatives(shape));
  if (!forms) return undefined;
  const choices = forms.map((names) => names.map(quoteKey).join(" with ")).join(", or ");
  return `send either ${choices}, and leave the other keys out altogether, even if they are empty`;
}

function keyCombinationHint(shape: Shape): string {
  const excluded = shape.keyword("not");
  if (isObject(excluded) && Array.isArray(excluded.required))
    return `do not send ${nameList(excluded.required.map(String))} together`;
  return shape.branches ? "match exactly one of these forms" : "this combination of keys is not allowed";
}

function joined(...clauses: string[]): string {
  return clauses.filter(Boolean).join("; ");
}

export function toProblem(finding: Finding): Problem {
  const { path, shape, value } = finding;
  const code = codeOf(finding);
  const plain = finding.damage?.message ?? (code === "constraint" ? rivalForms(finding) : undefined);
  if (plain !== undefined) return { code, path, message: plain };
  if (finding.kind === "key") {
    const expected = shape.fields.size > 0 ? `one of the keys ${nameList(shape.fields.keys())}` : "no keys";
    const hint = didYouMean(nearestNames(String(value), shape.fields.keys(), 2));
    return { code, path, expected, message: joined(`unknown key, expected ${expected}`, hint) };
  }
  const expected = clip(
    (finding.choices ?? [shape]).map((choice) => signature(choice, EXPECTED_LENGTH)).join(" | "),
    EXPECTED_LENGTH,
  );
  if (code === "missing") {
    const demand = typeof value === "string" ? `required together with ${quoteKey(value)}` : "required";
    const message =
      finding.landedIn === undefined
        ? `${demand} but missing; expected ${expected}`
        : `it was sent inside ${quoteKey(finding.landedIn)}; move it out, to stand beside that field`;
    return { code, path, expected, message };
  }
  const received = describeValue(value);
  return {
    code,
    path,
    expected,
    received,
    message: joined(`expected ${expected}, got ${received}`, hintFor(finding, code)),
  };
}

export function wholeCallProblem(code: ProblemCode, cause: string, shape: Shape): Problem {
  const expected = signature(shape, 400);
  return { code, path: "", expected, message: `${cause}; expected ${expected}` };
}

/** What the model is told when its call could be repaired, but the repair might do harm. */
export function problemOfHarm({ kind, path }: Harm, shape: Shape): Problem {
  switch (kind) {
    case "filled-cut-off-call":
      return { ...TOKEN_LIMIT };
    case "emptied-call":
      return wholeCallProblem(
        "empty-call",
        "they hold only empty values; send real ones, or {} only if the tool is to run with no restriction",
        shape,
      );
    case "weakened-filter":
      return {
        code: "empty-call",
        path,
        message:
          "it holds an empty or unusable condition, and without it the call would hit more; give each condition a real value",
      };
    case "dropped-field":
      return {
        code: "empty-call",
        path,
        message:
          "it has no usable value, and without it the call may hit something else; send a real one, or leave it out on purpose",
      };
    case "filled-field":
      return {
        code: "missing",
        path,
        message: "required but missing; it is not filled in for a tool that may destroy data",
      };
  }
}
