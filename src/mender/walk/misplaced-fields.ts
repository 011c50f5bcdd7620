import { childPointer } from "../../json/pointer.js";
import { has, isObject, type JsonObject } from "../../json/values.js";
import type { Field, Shape } from "../../schema/shape.js";
import { alternatives } from "../../schema/shapes-within.js";
import type { Site } from "../rules/types.js";
import type { Attempt } from "./attempt.js";

const MAX_MEMBERS_SEARCHED = 32;

/** The key whose object, or first item, holds a field that the outer object lacks. */
function keyHolding(name: string, object: JsonObject, shape: Shape): string | undefined {
  return Object.keys(object)
    .slice(0, MAX_MEMBERS_SEARCHED)
    .find((key) => {
      const sent = object[key];
      const value = Array.isArray(sent) ? sent[0] : sent;
      if (!isObject(value) || !has(value, name)) return false;
      const shapes = alternatives(shape.member(key)).flatMap((inner) => [inner, ...alternatives(inner.item(0))]);
      return !shapes.some((inner) => inner.fields.has(name));
    });
}

/**
 * Reports a field that an object lacks. If it only landed somewhere else, the model is told where. Told only
 * that the field is missing, it would send the same call again.
 */
export function reportAbsent(
  field: Field,
  partner: string | undefined,
  object: JsonObject,
  site: Site,
  into: Attempt,
): void {
  if (into.findings.slice(-MAX_MEMBERS_SEARCHED).some(({ damage }) => damage?.swallowed === field.name)) return;
  const holder = keyHolding(field.name, object, site.shape);
  const wrapper = holder && into.findings.findLast(({ kind, value }) => kind === "key" && value === holder);
  if (wrapper) {
    const message = "the tool takes no such key; remove this wrapper and send the fields inside it directly";
    wrapper.damage = { code: "misspelled-key", message };
    return;
  }
  const path = childPointer(site.path, field.name);
  into.findings.push({ kind: "missing", path, shape: field.shape, value: partner, landedIn: holder });
}
