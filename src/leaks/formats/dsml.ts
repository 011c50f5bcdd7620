import { anyToken, DSML_MARKS } from "../../syntax/template-tokens.js";
import type { LeakFormat } from "../types.js";
import { invokeReader } from "./invoke.js";

/** The `invoke` format with DeepSeek's mark in each tag. */
export const dsmlFormat: LeakFormat = {
  name: "dsml",
  starts: DSML_MARKS.map((mark) => `<${mark}invoke name=`),
  ends: DSML_MARKS.map((mark) => `</${mark}invoke>`),
  read: invokeReader("<", anyToken(DSML_MARKS)),
};
