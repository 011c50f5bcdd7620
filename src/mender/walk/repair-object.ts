import { childPointer } from "../../json/pointer.js";
import { has, type JsonObject, setOwn } from "../../json/values.js";
import type { Field, Shape } from "../../schema/shape.js";
import { clip, quoteKey } from "../../text/display.js";
import { objectOf } from "../rules/keys/members.js";
import { type Member, OMIT, type Place, type RuleContext, type Site } from "../rules/types.js";
import { isTagged } from "../rules/unions.js";
import type { Tool } from "../tool.js";
import type { Attempt } from "./attempt.js";
import type { Hazards } from "./hazards.js";
import { reportAbsent } from "./misplaced-fields.js";
import { siteAt } from "./sites.js";

const MAX_KEY_PASSES = 8;

export interface ObjectWalker extends RuleContext {
  readonly tool: Tool;
  readonly hazards: Hazards;
  readonly mayRepair: boolean;
  isSettled(value: unknown, shape: Shape, place: Place, sentHolder?: unknown): boolean;
  repair(site: Site, into: Attempt): unknown;
}

/** Repairs an object's keys, then its values, then what it lacks. `into` must be empty. */
export function repairObject(object: JsonObject, site: Site, into: Attempt, walker: ObjectWalker): JsonObject {
  const { shape } = site;
  const repaired: JsonObject = {};
  const members =
    walker.mayRepair && hasKeyWork(object, shape, walker) ? rewriteKeys(object, site, into, walker) : undefined;
  if (members) {
    const rewritten = objectOf(members);
    for (const { key, path } of members) repairMember(rewritten, key, path, repaired, site, into, walker);
  } else {
    for (const key of Object.keys(object)) repairMember(object, key, undefined, repaired, site, into, walker);
  }
  if (walker.mayRepair) supplyFields(repaired, site, into, walker);

  const isDone = into.isClean && shape.accepts(repaired);
  if (!isDone) fillDemanded(repaired, site, into, walker);

  // A repair can bring a condition into force: `"kind": "FILE"` matched no `if`, and `"file"` does.
  const narrowed = shape.narrowedFor(repaired);
  if (narrowed !== shape) {
    into.findings.length = 0;
    return repairObject(repaired, { ...site, shape: narrowed }, into, walker);
  }
  if (!isDone && into.isClean && !shape.accepts(repaired))
    into.findings.push({ kind: "value", path: site.path, shape, value: repaired });
  return repaired;
}

function hasKeyWork(object: JsonObject, shape: Shape, { tool }: ObjectWalker): boolean {
  if (tool.isConfigured) return true;
  for (const key in object) {
    const value = object[key];
    if (!shape.fields.has(key) || (typeof value === "object" && value !== null && Object.hasOwn(value, key)))
      return true;
  }
  return false;
}

function rewriteKeys(object: JsonObject, site: Site, into: Attempt, walker: ObjectWalker): Member[] {
  let members = Object.entries(object).map(
    ([key, value]): Member => ({ key, value, path: childPointer(site.path, key) }),
  );
  // Each change starts again from the surest rule: what an envelope held may be misspelled.
  for (let pass = 0, changed = true; changed && pass < MAX_KEY_PASSES; pass++) {
    changed = walker.tool.rules.rewriting.some((rule) => {
      const rewrite = rule.rewrite(members, site, walker);
      for (const { path, advice = rule.advice } of rewrite?.changes ?? [])
        into.repairs.push({ rule: rule.name, path, advice });
      members = rewrite?.members ?? members;
      return rewrite !== undefined;
    });
  }
  return members;
}

function repairMember(
  object: JsonObject,
  key: string,
  sentPath: string | undefined,
  repaired: JsonObject,
  site: Site,
  into: Attempt,
  walker: ObjectWalker,
): void {
  const { shape } = site;
  let value = object[key];
  if (value === undefined) return;
  const field = shape.fields.get(key);
  const damage = field ? undefined : walker.hazards.inKey(key, object, shape, site);
  if (!field && (shape.isStray(key) || damage?.message)) {
    if (damage || shape.otherKeys === "forbidden" || !walker.hazards.mayBeIgnored(key, value, site))
      into.findings.push({ kind: "key", path: sentPath ?? childPointer(site.path, key), shape, value: key, damage });
  } else {
    const memberShape = field?.shape ?? shape.otherMember(key);
    const isPath = walker.tool.isPathField(key, field);
    const place = { name: key, isPath, depth: site.depth + 1, holder: object, holderShape: shape };
    if (!walker.isSettled(value, memberShape, place, site.value)) {
      const path = sentPath ?? childPointer(site.path, key);
      value = walker.repair(siteAt(place, { value, shape: memberShape, path, optional: !field?.required }), into);
    }
  }
  if (value !== OMIT) setOwn(repaired, key, value);
}

function supplyFields(object: JsonObject, site: Site, into: Attempt, walker: ObjectWalker): void {
  for (const rule of walker.tool.rules.supplying) {
    for (let fill = rule.supply(object, site, walker); fill; fill = rule.supply(object, site, walker)) {
      setOwn(object, fill.key, fill.value);
      into.repairs.push({
        rule: rule.name,
        path: childPointer(site.path, fill.key),
        advice: fillAdvice(fill.value, fill.partner),
      });
    }
  }
}

function fillAdvice(value: unknown, partner: string | undefined): string {
  return `set to ${clip(JSON.stringify(value), 60)}; send it ${partner === undefined ? "in every call" : `together with ${quoteKey(partner)}`}`;
}

function fillDemanded(object: JsonObject, site: Site, into: Attempt, walker: ObjectWalker): void {
  const { shape } = site;
  // A default must not be what picks one branch of a union over another.
  const mayFill = walker.mayRepair && isTagged(site);
  const rules = mayFill ? walker.tool.rules.filling : [];
  const handled = new Set<string>();
  const demand = (field: Field, partner: string | undefined): void => {
    if (has(object, field.name) || handled.has(field.name)) return;
    handled.add(field.name);
    const path = childPointer(site.path, field.name);
    for (const rule of rules) {
      const value = rule.fill(field, object);
      if (value === undefined || !field.shape.accepts(value)) continue;
      setOwn(object, field.name, value);
      into.repairs.push({ rule: rule.name, path, advice: fillAdvice(value, partner) });
      demandPartners();
      return;
    }
    reportAbsent(field, partner, object, site, into);
  };
  const demandPartners = (): void => {
    for (const [when, needed] of shape.dependencies)
      if (has(object, when)) demand(shape.fields.get(needed) as Field, when);
  };
  for (const field of shape.fields.values()) if (field.required) demand(field, undefined);
  demandPartners();
}
