import type { JsonObject } from "../../../json/values.js";
import { has } from "../../../json/values.js";
import { Kind } from "../../../schema/kinds.js";
import type { Shape } from "../../../schema/shape.js";
import type { AbsentField } from "../../../syntax/call-markup.js";
import { fieldInCode, fieldInMarkup, opensSecondCall } from "../../../syntax/call-markup.js";
import { withoutTokens } from "../../../syntax/strip-markup.js";
import { quoteKey } from "../../../text/display.js";
import { isFragmentName, isSafetyName, isSoughtName } from "../../safety/field-names.js";
import { respelledKey } from "../keys/respell-key.js";
import type { Damage, Place, Rule } from "../types.js";

/** The declared fields that the object lacks, by their name or another spelling of it. */
function absentFields(object: JsonObject, shape: Shape): AbsentField {
  return (name) => {
    const field = shape.fields.get(respelledKey(shape, name) ?? name);
    if (!field || has(object, field.name)) return undefined;
    return field.shape.admits(Kind.string) && field.shape.listedValues.length === 0 ? "text" : "data";
  };
}

/** The bracket that ends a call's arguments, in JSON or in Python. */
const END_OF_ARGUMENTS = /(?:\}|\)\])$/;

function leakIn(
  text: string,
  { name, holder, holderShape }: Place,
): Pick<Damage, "swallowed" | "isSuspicion"> | undefined {
  const absent: AbsentField = holder && holderShape ? absentFields(holder, holderShape) : () => undefined;
  const inMarkup = fieldInMarkup(text, name, absent);
  // Anything may be searched for, the markup of a call too.
  if (inMarkup !== undefined) return { swallowed: inMarkup, isSuspicion: isSoughtName(name) };
  if (opensSecondCall(text, name)) return { isSuspicion: isSoughtName(name) };
  const inCode = fieldInCode(text, absent);
  if (inCode === undefined) return undefined;
  const isSure = isSafetyName(inCode) || (END_OF_ARGUMENTS.test(text) && !isFragmentName(name));
  const isMissed = holderShape?.fields.get(inCode)?.required === true;
  return isSure || isMissed || !isFragmentName(name) ? { swallowed: inCode, isSuspicion: !isSure } : undefined;
}

// The swallowed value is not put back: the text may be about markup after all, and then it would be cut short.
export const refuseLeakedMarkup: Rule = {
  name: "refuse-leaked-markup",
  description: "Refuses a value or a key that has swallowed a later field, or a second call, with its markup.",
  advice: "end each value before the next begins, and send every field by itself",
  marks: { text: '<>"' },
  inspectText(text, place) {
    const leak = leakIn(text, place);
    if (!leak) return undefined;
    const message =
      leak.swallowed === undefined
        ? "a second call has landed inside this value; make each call by itself"
        : `${quoteKey(leak.swallowed)} has landed inside this value, with the call's markup; ${this.advice}`;
    return { code: "leaked-markup", message, ...leak };
  },
  inspectKey(key, object, shape) {
    // A key that is only a field's name in markup is a respelling.
    if (!shape.isStray(key) || withoutTokens(key) === key || respelledKey(shape, key) !== undefined) return undefined;
    const swallowed = key.match(/[\w-]+/g)?.find(absentFields(object, shape));
    if (swallowed === undefined) return undefined;
    const message = `${quoteKey(swallowed)} has landed inside this key, with the call's markup; ${this.advice}`;
    return { code: "leaked-markup", message, swallowed };
  },
};
