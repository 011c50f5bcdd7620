import { asString } from "../../../json/values.js";
import { Kind } from "../../../schema/kinds.js";
import { foldKey } from "../../../syntax/key-spelling.js";
import type { Rule } from "../types.js";
import { isNullWord } from "../values/read-null-word.js";
import { renameMembers } from "./members.js";

const GENERIC_KEYS = new Set(["arguments", "args", "input", "toolinput", "actioninput"]);
/** Text that may be all the arguments in some notation, or only the flags of a command. */
const NOT_ONE_VALUE = /^\s*(?:$|[-<{[("'`]|\w+(?: ?=|: ))/;

export const nameLoneValue: Rule = {
  name: "name-lone-value",
  description: "Gives text under a lone generic key, such as `arguments`, to the tool's only required field.",
  advice: "name the field that the value is for",
  rewrite(members, { shape, whole, depth }) {
    const [only] = members;
    if (!only || members.length > 1 || depth > 0 || whole.branches || !shape.isStray(only.key)) return undefined;
    const text = asString(only.value);
    if (text === undefined || !GENERIC_KEYS.has(foldKey(only.key)) || NOT_ONE_VALUE.test(text) || isNullWord(text))
      return undefined;
    const fields = [...shape.fields.values()];
    const [field, ...others] = fields.filter(({ required }) => required);
    if (!field || others.length > 0 || field.shape.kinds !== Kind.string) return undefined;
    // `path=a.md, limit=5` names its fields itself.
    const named = new Set(
      Array.from(text.matchAll(/(?<![\w-])([\w-]+)["']? ?[:=]/g), ([, word = ""]) => foldKey(word)),
    );
    return fields.some(({ name }) => named.has(foldKey(name))) ? undefined : renameMembers(members, () => field.name);
  },
};
