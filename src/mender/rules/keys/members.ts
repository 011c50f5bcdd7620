import { isEmpty, type JsonObject } from "../../../json/values.js";
import type { Shape } from "../../../schema/shape.js";
import { quoteKey } from "../../../text/display.js";
import type { Member, Rewrite } from "../types.js";

/** Renames each member that has a target, unless that target is present or two members want it. */
export function renameMembers(
  members: readonly Member[],
  targetOf: (member: Member) => string | undefined,
): Rewrite | undefined {
  const targets = members.map(targetOf);
  if (targets.every((target) => target === undefined)) return undefined;
  const claims = new Map<string | undefined, number>();
  for (const key of [...targets, ...members.map((member) => member.key)]) claims.set(key, (claims.get(key) ?? 0) + 1);
  const rewrite: Rewrite = { members: [...members], changes: [] };
  members.forEach((member, index) => {
    const key = targets[index];
    if (key === undefined || claims.get(key) !== 1) return;
    rewrite.members[index] = { ...member, key };
    rewrite.changes.push({ path: member.path, advice: `use ${quoteKey(key)}, not ${quoteKey(member.key)}` });
  });
  return rewrite.changes.length > 0 ? rewrite : undefined;
}

export function dropMembers(members: readonly Member[], drops: (member: Member) => boolean): Rewrite | undefined {
  const changes = members.filter(drops).map(({ path }) => ({ path }));
  return changes.length > 0 ? { members: members.filter((member) => !drops(member)), changes } : undefined;
}

export function valuedStrays(members: readonly Member[], shape: Shape): Member[] {
  return members.filter(({ key, value }) => shape.isStray(key) && !isEmpty(value));
}

export function objectOf(members: readonly Member[]): JsonObject {
  return Object.fromEntries(members.map(({ key, value }) => [key, value]));
}
