import type { Rule } from "../types.js";

export const readPythonLiteral: Rule = {
  name: "read-python-literal",
  description: "Reads Python's `True`, `False`, `None` and tuples.",
  advice: "write JSON (true, false, null, [...]), not Python",
  allows: "python",
};
