import { Kind } from "../../../schema/kinds.js";
import { OMIT, type Rule } from "../types.js";
import { listedMatches } from "./match-enum.js";

// Lower-case "none" is left out: for a limit or a mode it is a choice, not an absence.
const NULL_WORD = /^\s*(?:null|Null|NULL|None|undefined|nil)\s*$/;

export function isNullWord(text: string): boolean {
  return NULL_WORD.test(text);
}

export const readNullWord: Rule = {
  name: "read-null-word",
  description: "Reads a word such as `None` as null, or as a field left out.",
  kinds: Kind.string,
  advice: "leave the field out rather than spelling null as text",
  forAuthors: ["spell null as text for %", "allow null, and say that the field may be left out"],
  propose({ value, whole, optional }) {
    if (!isNullWord(value as string)) return undefined;
    const lists = (whole.branches ?? [whole]).filter((shape) => shape.admits(Kind.array));
    if ([whole, ...lists.map((list) => list.item(0))].some((shape) => listedMatches(shape, value).length > 0))
      return undefined;
    // `undefined` says that no value was given, while a null may clear the field.
    if (whole.accepts(null) && !(value as string).includes("undefined"))
      return { value: null, advice: "send null itself, without quotes" };
    return optional ? { value: OMIT } : undefined;
  },
};
