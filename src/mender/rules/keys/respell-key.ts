import { has } from "../../../json/values.js";
import type { Shape } from "../../../schema/shape.js";
import { foldKey } from "../../../syntax/key-spelling.js";
import type { Rule } from "../types.js";
import { renameMembers } from "./members.js";

const LONGEST_KEY = 200;

const spellings = new WeakMap<Shape, Map<string, string | undefined>>();

/** The one declared key that an undeclared key respells. */
export function respelledKey(shape: Shape, key: string): string | undefined {
  if (key.length > LONGEST_KEY || !shape.isStray(key)) return undefined;
  let byFold = spellings.get(shape);
  if (!byFold) {
    byFold = new Map();
    for (const name of shape.fields.keys()) byFold.set(foldKey(name), byFold.has(foldKey(name)) ? undefined : name);
    byFold.delete("");
    spellings.set(shape, byFold);
  }
  return byFold.get(foldKey(key));
}

export const respellKey: Rule = {
  name: "respell-key",
  description: "Renames a key that is a declared one in another case or with other separators.",
  advice: "spell each key as the schema does",
  forAuthors: ["send the key %", "use that spelling"],
  inspectKey(key, object, shape) {
    const target = respelledKey(shape, key);
    return target === undefined || has(object, target) ? undefined : { code: "misspelled-key" };
  },
  rewrite: (members, { shape }) => renameMembers(members, ({ key }) => respelledKey(shape, key)),
};
