import { pointerKeys, toPointer, valueAt } from "../../json/pointer.js";
import { isEmpty, isObject } from "../../json/values.js";
import { kindOf } from "../../schema/kinds.js";
import { clip } from "../../text/display.js";
import { OMIT, type RuleContext } from "../rules/types.js";
import type { Tool, ZodCheck } from "../tool.js";
import type { Problem } from "../types.js";
import { type Attempt, withoutPlaces } from "./attempt.js";
import { ROOT_PLACE } from "./hazards.js";
import { siteAt } from "./sites.js";

const MAX_ISSUES = 100;

export type TakenByZod = (holder: unknown, key: string, value: unknown) => boolean;

/** Tells which members Zod takes as they are although their JSON Schema does not: coerced and preprocessed ones. */
export function membersTakenByZod(root: unknown, zod: ZodCheck): TakenByZod {
  const failingKeys = new Map<unknown, Set<string>>([[root, new Set()]]);
  const failingWhole = new Set<unknown>();
  for (const { keys } of zod.issues(root)) {
    let holder = root;
    for (const key of keys) {
      failingKeys.set(holder, (failingKeys.get(holder) ?? new Set()).add(String(key)));
      holder = valueAt(holder, [key]);
    }
    failingWhole.add(holder);
  }
  return (holder, key, value) =>
    isObject(holder) &&
    holder[key] === value &&
    !failingWhole.has(holder) &&
    failingKeys.get(holder)?.has(key) === false;
}

/** Leaves out the empty values that only a refinement refuses, where a rule would and the field is optional. */
export function omitWhatZodRefuses(attempt: Attempt, tool: Tool, zod: ZodCheck, context: RuleContext): void {
  const refused = (value: unknown): Set<string> => new Set(zod.issues(value).map(({ keys }) => toPointer(keys)));
  const omissions = [...refused(attempt.value)].flatMap((path) => {
    const value = valueAt(attempt.value, pointerKeys(path));
    if (path === "" || !isEmpty(value)) return [];
    const site = siteAt(ROOT_PLACE, { value, shape: tool.shape.nothing, path, optional: true });
    const rule = tool.rules
      .proposers(kindOf(value))
      .find(({ propose }) => propose(site, context)?.value === OMIT)?.rule;
    return rule ? [{ rule: rule.name, path, advice: rule.advice }] : [];
  });
  if (omissions.length === 0) return;
  const stillRefused = refused(withoutPlaces(attempt.value, omissions));
  const optional = omissions.filter(({ path }) => !stillRefused.has(path));
  if (optional.length > 0) attempt.value = withoutPlaces(attempt.value, optional);
  for (const repair of optional) attempt.repairs.push(repair);
}

/** Gives a Zod schema the last word on an attempt, and returns what it refuses beyond the attempt's findings. */
export function applyZod(attempt: Attempt, zod: ZodCheck): Problem[] {
  const issues = zod.issues(attempt.value).slice(0, MAX_ISSUES);
  if (issues.length === 0) {
    // Zod takes more than its JSON Schema says (coercion, `catch`), but it too ignores stray keys and damage.
    const strays = attempt.findings.filter(({ kind, damage }) => kind === "key" || damage);
    attempt.findings.length = 0;
    for (const stray of strays) attempt.findings.push(stray);
  }
  const taken = new Set(attempt.findings.slice(0, MAX_ISSUES).map(({ path }) => `${path}/`));
  const isCovered = (path: string): boolean =>
    [...taken].some((other) => other.startsWith(`${path}/`) || `${path}/`.startsWith(other));
  return issues
    .map(({ keys, message }): Problem => ({ code: "constraint", path: toPointer(keys), message: clip(message, 200) }))
    .filter(({ path }) => !isCovered(path));
}
