import { isObject } from "../../json/values.js";
import { Kind } from "../../schema/kinds.js";
import type { Shape } from "../../schema/shape.js";
import { alternatives } from "../../schema/shapes-within.js";
import type { Site } from "./types.js";
import { listedMatches } from "./values/match-enum.js";

/** The other branches of the site's union that take an object. */
export function rivalBranches({ shape, whole }: Site): Shape[] {
  if (!whole.branches) return [];
  return alternatives(whole).filter(
    (branch) => branch.admits(Kind.object) && !branch.parts.every((part) => shape.parts.includes(part)),
  );
}

/** The discriminating field in which an object names another branch than this one. */
export function contradictedTag(value: unknown, branch: Shape): string | undefined {
  if (!isObject(value)) return undefined;
  return branch.tags.find(
    ({ name, shape }) =>
      Object.hasOwn(value, name) && !shape.accepts(value[name]) && listedMatches(shape, value[name]).length === 0,
  )?.name;
}

/** Whether the site's object rules out every other branch by a discriminating field. */
export function isTagged(site: Site): boolean {
  return rivalBranches(site).every((rival) => contradictedTag(site.value, rival) !== undefined);
}
