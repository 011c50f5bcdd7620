import { Kind } from "../../../schema/kinds.js";
import { startsLikeContainer } from "../../../syntax/argument-text.js";
import { mayHoldJson } from "../../safety/field-names.js";
import type { Rule } from "../types.js";

export const unwrapList: Rule = {
  name: "unwrap-list",
  description: "Takes a single value out of an array that is not wanted.",
  kinds: Kind.array,
  advice: "send the value itself, not inside another array",
  forAuthors: ["send a list for %", "accept a list, or give it a singular name"],
  propose(site) {
    const { value, shape, whole } = site;
    const [only, ...others] = value as unknown[];
    if (others.length > 0 || only === null || only === undefined) return undefined;
    if (typeof only !== "string" && mayHoldJson(site)) return undefined;
    const holdsList = Array.isArray(only) || (typeof only === "string" && startsLikeContainer(only));
    const isSpare = holdsList
      ? shape.admits(Kind.array | Kind.object) || typeof only === "string"
      : !whole.admits(Kind.array);
    return isSpare ? { value: only } : undefined;
  },
};
