import { Kind } from "../../../schema/kinds.js";
import { OMIT, type Rule } from "../types.js";

export const omitNull: Rule = {
  name: "omit-null",
  description: "Leaves out an optional field that was sent as null.",
  kinds: Kind.null,
  advice: "leave an optional field out rather than sending null",
  forAuthors: ["send null for %", "allow null"],
  propose: ({ optional, whole }) => (optional && !whole.accepts(null) ? { value: OMIT } : undefined),
};
