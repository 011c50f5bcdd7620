import { anyToken, DEEPSEEK_SEPARATORS } from "../../syntax/template-tokens.js";
import { NAME, sticky } from "../reading/cursor.js";
import { readJsonArguments } from "../reading/json-span.js";
import type { LeakFormat } from "../types.js";

const TOOL_NAME = sticky(`(${NAME})`);
const SEPARATOR = sticky(anyToken(DEEPSEEK_SEPARATORS));

/** `f<｜tool▁sep｜>{...}`, or in V3 and R1 `function<｜tool▁sep｜>f` and the arguments in a fence. */
export const deepseekFormat: LeakFormat = {
  name: "deepseek",
  starts: DEEPSEEK_SEPARATORS.map((separator) => `function${separator}`),
  read(cursor) {
    const first = cursor.take(TOOL_NAME)?.[1];
    if (first === undefined || !cursor.take(SEPARATOR)) return undefined;
    const name = cursor.begin((first === "function" && cursor.take(TOOL_NAME)?.[1]) || first);
    const isFenced = cursor.take(/```(?:json)?/y);
    const args = readJsonArguments(cursor);
    if (isFenced) cursor.take(/```/y);
    return [{ name, arguments: args }];
  },
};
