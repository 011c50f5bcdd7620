import { childPointer } from "../../../json/pointer.js";
import { deepEqual, has, isEmpty, isObject, type JsonObject } from "../../../json/values.js";
import { Kind } from "../../../schema/kinds.js";
import type { Shape } from "../../../schema/shape.js";
import { foldKey } from "../../../syntax/key-spelling.js";
import { echoesCallHeader } from "../../safety/check-repair.js";
import type { InspectionContext, Member, Rule } from "../types.js";
import { readAllowedContainer } from "../values/parse-container.js";
import { objectOf } from "./members.js";
import { respelledKey } from "./respell-key.js";

/** A closed list, since any other wrapper may change the meaning: `{ except: { ... } }`. */
const ENVELOPES = new Set(
  "arguments args kwargs params parameters input inputs output properties toolinput toolargs toolarguments actioninput $parametername $parametervalue".split(
    " ",
  ),
);
/** Beside other keys these may be a request's body. */
const ENVELOPES_WHEN_ALONE = new Set(["payload", "json", "function"]);
/** Some tools take these as they are, so they count only in a call that lacks a required field. */
const ENVELOPES_WHEN_NEEDED = new Set("response result answer request data body object fields values".split(" "));
const MAX_LAYERS = 6;

function asMembers(value: unknown, around: InspectionContext): JsonObject | undefined {
  const spellsObject = typeof value === "string" && /^\s*"?\{/.test(value);
  const members = spellsObject ? readAllowedContainer(value, around.maxDepth, around) : value;
  return isObject(members) ? members : undefined;
}

/** The object under a key that has an envelope's name. `owner` is the name of the field that `object` is in. */
function underEnvelopeName(
  key: string,
  object: JsonObject,
  shape: Shape,
  owner: string,
  around: InspectionContext,
): JsonObject | undefined {
  if (!shape.isStray(key)) return undefined;
  const folded = foldKey(key);
  const mayBeLone =
    ENVELOPES_WHEN_ALONE.has(folded) ||
    (ENVELOPES_WHEN_NEEDED.has(folded) && [...shape.fields.values()].some(({ required }) => required));
  const isListed = ENVELOPES.has(folded) || (mayBeLone && Object.keys(object).length === 1);
  return isListed || folded === foldKey(owner) || folded === foldKey(around.toolName)
    ? asMembers(object[key], around)
    : undefined;
}

/** What a key holds, if it is an envelope round declared keys. */
function envelopeContents(
  key: string,
  object: JsonObject,
  shape: Shape,
  owner: string,
  around: InspectionContext,
  layer = 1,
): JsonObject | undefined {
  const inner = layer > MAX_LAYERS ? undefined : underEnvelopeName(key, object, shape, owner, around);
  if (!inner) return undefined;
  const belongsHere = (innerKey: string): boolean =>
    shape.declares(innerKey) ||
    respelledKey(shape, innerKey) !== undefined ||
    envelopeContents(innerKey, inner, shape, owner, around, layer + 1) !== undefined;
  return Object.keys(inner).some(belongsHere) ? inner : undefined;
}

/** `{ product: { product, shop } }`: all the fields went into one that takes no container. */
function swallowedFields({ key, value }: Member, shape: Shape): JsonObject | undefined {
  const takesContainer = shape.fields.get(key)?.shape.admits(Kind.object | Kind.array) ?? true;
  return !takesContainer && isObject(value) && Object.hasOwn(value, key) && Object.keys(value).length > 1
    ? value
    : undefined;
}

export const unwrapEnvelope: Rule = {
  name: "unwrap-envelope",
  description: "Takes the fields out of a wrapper such as `arguments`.",
  advice: "send the fields directly, with no wrapper around them",
  inspectKey(key, object, shape, { name }, context) {
    const inner = envelopeContents(key, object, shape, name, context);
    if (!inner) return undefined;
    // Beside `path`, `output: { path }` stands for no field that the tool would miss.
    const isMissed = (innerKey: string): boolean =>
      !has(object, innerKey) ||
      isEmpty(object[innerKey]) ||
      echoesCallHeader(innerKey, object[innerKey], context.toolName);
    const declared = Object.keys(inner).filter((innerKey) => shape.declares(innerKey));
    return declared.length === 0 || declared.some(isMissed) ? { code: "misspelled-key" } : undefined;
  },
  rewrite(members, { shape, name }, context) {
    const object = objectOf(members);
    const isAlone =
      members.filter((member) => !echoesCallHeader(member.key, member.value, context.toolName)).length === 1;
    const contentsOf = (member: Member): JsonObject | undefined => {
      if (!isAlone) return envelopeContents(member.key, object, shape, name, context);
      // A lone envelope may hold keys that other rules have yet to mend. An empty one counts only beside the tool's name.
      const inner = underEnvelopeName(member.key, object, shape, name, context);
      return members.length > 1 || !isEmpty(inner) ? inner : undefined;
    };
    const [found, ...others] = members.flatMap((member) => {
      const inner = contentsOf(member) ?? swallowedFields(member, shape);
      return inner ? [{ envelope: member, inner }] : [];
    });
    if (!found || others.length > 0) return undefined;
    const { envelope, inner } = found;
    const kept: Member[] = [];
    for (const member of members) {
      if (member === envelope) continue;
      const isRepeated = Object.hasOwn(inner, member.key);
      if (echoesCallHeader(member.key, member.value, context.toolName)) {
        // A declared `name` that stands only outside the envelope may be a real argument.
        if (shape.declares(member.key) && !isRepeated) return undefined;
      } else if (!isRepeated) {
        kept.push(member);
      } else if (!deepEqual(member.value, inner[member.key])) {
        return undefined;
      }
    }
    const unwrapped = Object.entries(inner).map(([key, value]) => ({
      key,
      value,
      path: childPointer(envelope.path, key),
    }));
    return {
      members: [...unwrapped, ...kept],
      changes: [{ path: envelope.path }],
    };
  },
};
