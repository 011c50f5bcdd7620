import { Kind } from "../schema/kinds.js";
import { isPathName, looksLikeFile } from "../schema/path-fields.js";
import type { Shape } from "../schema/shape.js";
import { shapesAt } from "../schema/shapes-within.js";

const LONG_INTEGER = /^\d{16,}$/;
const ADDRESS_OR_DATE = /^(?:https?:\/\/[^\s]+|\d{4}-\d\d-\d\d(?:T[\d:.+Z-]+)?)$/;

/** Whether a value without quotes can only be the string that it spells. Any plain word may be a variable's name. */
export function isMeantAsString(word: string, keys: readonly (string | number)[], root: Shape): boolean {
  const shapes = shapesAt(root, keys);
  const wantsText =
    shapes.some((shape) => shape.admits(Kind.string)) && shapes.every((shape) => !shape.admits(Kind.number));
  if (!wantsText) return false;
  if (LONG_INTEGER.test(word) || ADDRESS_OR_DATE.test(word)) return true;
  const field = keys.findLast((key) => typeof key === "string") ?? "";
  return (isPathName(field) && looksLikeFile(word)) || shapes.some((shape) => shape.listedValues.includes(word));
}
