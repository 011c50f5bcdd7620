import type { JsonObject } from "../../../json/values.js";
import { Kind } from "../../../schema/kinds.js";
import { mayHoldJson } from "../../safety/field-names.js";
import type { Rule } from "../types.js";

export const unwrapItem: Rule = {
  name: "unwrap-item",
  description: "Takes a value out of a wrapper such as `{ item: ... }`.",
  kinds: Kind.object,
  advice: "send the value itself, with no object around it",
  propose(site) {
    const { value, shape, name, depth } = site;
    const [entry, ...others] = Object.entries(value as JsonObject);
    if (!entry || others.length > 0 || depth === 0) return undefined;
    const [key, inner] = entry;
    // `<item></item>` is how XML spells an empty list, as well as one empty string.
    if (inner === "") return undefined;
    // Any other key may change what the value means: `{ email: ... }` is not an address.
    const isWrapper =
      (key === "item" && !mayHoldJson(site)) || key === name || (key === "items" && shape.admits(Kind.array));
    return isWrapper && !shape.fields.has(key) ? { value: inner } : undefined;
  },
};
