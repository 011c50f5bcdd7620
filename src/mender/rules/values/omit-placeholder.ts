import { isBlank, isEmpty, isObject } from "../../../json/values.js";
import { Kind } from "../../../schema/kinds.js";
import { alternatives } from "../../../schema/shapes-within.js";
import { OMIT, type Rule, type Site } from "../types.js";

function isPlaceholder({ value, whole }: Site): boolean {
  // Where text is expected, white space may be the value: a tab for a separator.
  if (typeof value === "string") return (whole.admits(Kind.string) ? value : value.trim()) === "";
  if (isEmpty(value) || !isObject(value)) return isEmpty(value);
  // A form filled in with nothing. A legal null in it is an instruction: clear this.
  const forms = alternatives(whole).filter((shape) => shape.admits(Kind.object));
  const isLegalNull = (key: string): boolean =>
    value[key] === null && forms.some((form) => form.member(key).accepts(null));
  return forms.length > 0 && isBlank(value) && !Object.keys(value).some(isLegalNull);
}

export const omitPlaceholder: Rule = {
  name: "omit-placeholder",
  description: "Leaves out an optional field that was sent with an empty value which it does not take.",
  kinds: Kind.string | Kind.array | Kind.object,
  advice: "leave an optional field out rather than sending an empty value",
  forAuthors: ["send an empty value for %", "treat an empty value as absent"],
  propose: (site) => (site.optional && isPlaceholder(site) ? { value: OMIT } : undefined),
};
