import { childPointer } from "../../json/pointer.js";
import { has, isContainer, isObject, type JsonObject } from "../../json/values.js";
import { Kind, kindOf } from "../../schema/kinds.js";
import type { Shape } from "../../schema/shape.js";
import type { Site } from "../rules/types.js";
import { contradictedTag } from "../rules/unions.js";
import { type Attempt, soleReading } from "./attempt.js";

/** The discriminating field in which an object names none of the branches. */
function unknownTag(value: unknown, branches: Shape[]): string | undefined {
  const tags = new Set(
    branches.filter((branch) => branch.admits(Kind.object)).map((branch) => contradictedTag(value, branch)),
  );
  return tags.size === 1 ? [...tags][0] : undefined;
}

/** For an object that has the keys of several branches: the required keys that make each of those branches. */
export function mixedForms(value: unknown, branches: Shape[]): string[][] | undefined {
  if (!isObject(value)) return undefined;
  const required = branches.map((form) =>
    [...form.fields.values()].filter((field) => field.required).map(({ name }) => name),
  );
  const forms = required
    .map((names) => names.filter((name) => !required.every((others) => others.includes(name))))
    .filter((names) => names.some((name) => has(value, name)));
  return forms.length > 1 && new Set(forms.flat()).size === forms.flat().length ? forms : undefined;
}

/** Tries a value in each branch. Where none or several fit, the faults reported are those of the nearest one. */
export function repairUnion(site: Site, branches: Shape[], into: Attempt, attemptAt: (site: Site) => Attempt): unknown {
  const { value, shape } = site;
  // A value that a branch takes as it is has only a hazard to mend, within that branch.
  const open = shape.accepts(value) ? branches.filter((branch) => branch.accepts(value)) : branches;
  const untagged = open.filter((branch) => contradictedTag(value, branch) === undefined);
  const attempts = (untagged.length > 0 ? untagged : open).map((branch) => ({
    branch,
    attempt: attemptAt({ ...site, shape: branch }),
  }));
  const reading = soleReading(
    attempts.map(({ attempt }) => attempt),
    value,
  );
  if (reading) return into.conclude(site, reading);

  const tag = unknownTag(value, branches);
  if (tag !== undefined) {
    const choices = branches.flatMap((branch) => branch.fields.get(tag)?.shape ?? []);
    const path = childPointer(site.path, tag);
    into.findings.push({ kind: "value", path, shape: choices[0] as Shape, choices, value: (value as JsonObject)[tag] });
    return value;
  }
  const ofSameKind = attempts.filter(
    ({ branch, attempt }) =>
      branch.admits(kindOf(attempt.value)) && contradictedTag(attempt.value, branch) === undefined,
  );
  const fewest = Math.min(...ofSameKind.map(({ attempt }) => attempt.findings.length));
  const [nearest, ...equallyNear] = ofSameKind.filter(({ attempt }) => attempt.findings.length === fewest);
  // Damage is the same under every branch, and must not pass for a mere mismatch.
  const isWorthReporting =
    nearest?.attempt.findings.some(({ damage }) => damage) ||
    (equallyNear.length === 0 && isContainer(nearest?.attempt.value) && !mixedForms(value, untagged));
  return into.conclude(site, isWorthReporting ? nearest?.attempt : undefined);
}
