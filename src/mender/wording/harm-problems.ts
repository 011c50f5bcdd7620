import type { Shape } from "../../schema/shape.js";
import { TOKEN_LIMIT } from "../read-arguments.js";
import type { Harm } from "../safety/check-repair.js";
import type { Problem } from "../types.js";
import { wholeCallProblem } from "./problems.js";

/** What the model is told when its call could be repaired, but the repair might do harm. */
export function problemOfHarm({ kind, path }: Harm, shape: Shape): Problem {
  switch (kind) {
    case "filled-cut-off-call":
      return { ...TOKEN_LIMIT };
    case "emptied-call":
      return wholeCallProblem(
        "empty-call",
        "they hold only empty values; send real ones, or {} only if the tool is to run with no restriction",
        shape,
      );
    case "weakened-filter":
      return {
        code: "empty-call",
        path,
        message:
          "it holds an empty or unusable condition, and without it the call would hit more; give each condition a real value",
      };
    case "dropped-field":
      return {
        code: "empty-call",
        path,
        message:
          "it has no usable value, and without it the call may hit something else; send a real one, or leave it out on purpose",
      };
    case "filled-field":
      return {
        code: "missing",
        path,
        message: "required but missing; it is not filled in for a tool that may destroy data",
      };
  }
}
