import type { JsonObject } from "../../../json/values.js";
import { Kind } from "../../../schema/kinds.js";
import type { Rule } from "../types.js";

export const readIndexedList: Rule = {
  name: "read-indexed-list",
  description: "Reads an object with the keys 0, 1, 2 as an array.",
  kinds: Kind.object,
  advice: "send an array, not an object with numbered keys",
  propose({ value, shape }) {
    const keys = Object.keys(value as JsonObject);
    // A gap, or a start at 1, may mean that an item is missing.
    const isList = shape.admits(Kind.array) && keys.length > 0 && keys.every((key, index) => key === String(index));
    return isList ? { value: Object.values(value as JsonObject) } : undefined;
  },
};
