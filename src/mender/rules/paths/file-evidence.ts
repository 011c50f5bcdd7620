import { asString } from "../../../json/values.js";
import { looksLikeFile, namesFile } from "../../../schema/path-fields.js";
import type { InspectionContext, Place } from "../types.js";

/** Whether the user, the field or its tool says that this path names a file. */
export function isKnownFile({ name, holderShape }: Place, { toolName, config }: InspectionContext): boolean {
  const description = asString(holderShape?.fields.get(name)?.shape.keyword("description")) ?? "";
  return config.paths.has(name) || namesFile(name, toolName, description);
}

/** Whether the text itself shows that it names a file. One with a space may need its quotes, as in a command line. */
export function isPlainFileName(text: unknown): boolean {
  return typeof text === "string" && !/\s/.test(text) && looksLikeFile(text);
}
