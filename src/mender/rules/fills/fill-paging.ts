import { has } from "../../../json/values.js";
import type { Rule } from "../types.js";

const USUAL_LIMIT = 2000;

export const fillPaging: Rule = {
  name: "fill-paging",
  description: "Adds the `limit` that an `offset` demands, or the reverse.",
  advice: "send an offset together with its limit",
  forAuthors: ["leave out %", "give it a default"],
  fill({ name, shape }, object) {
    const bound = (keyword: string, otherwise: number): number => {
      const value = [shape, ...(shape.branches ?? [])]
        .map((option) => option.keyword(keyword))
        .find((found) => typeof found === "number");
      return value ?? otherwise;
    };
    if (name === "offset" && has(object, "limit"))
      return Math.max(0, bound("minimum", 0), bound("exclusiveMinimum", -1) + 1);
    if (name !== "limit" || !has(object, "offset")) return undefined;
    return Math.min(USUAL_LIMIT, bound("maximum", Infinity), bound("exclusiveMaximum", Infinity) - 1);
  },
};
