import { foldKey } from "../../../syntax/key-spelling.js";
import type { Rule } from "../types.js";

export const fillDefault: Rule = {
  name: "fill-default",
  description: "Fills in the default of a required field that is absent.",
  advice: "send every required field",
  forAuthors: ["leave out %", "make it optional, since it has a default"],
  // Beside `dry_run: true`, a default for `dryRun` would contradict the model.
  fill: ({ name, shape }, object) =>
    Object.keys(object).some((key) => foldKey(key) === foldKey(name))
      ? undefined
      : structuredClone(shape.keyword("default")),
};
