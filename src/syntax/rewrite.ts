import { addTo } from "../json/lists.js";
import { childPointer, toPointer, valueAt } from "../json/pointer.js";
import { isObject } from "../json/values.js";
import { ExactNumber, MAY_RESPELL, writeJson } from "./exact-json.js";
import { foldKey } from "./key-spelling.js";
import { forEachNumber } from "./number-spellings.js";

/** How many numbers of one value are looked at for a key like the wanted one. */
const MAX_RIVALS = 16;

const lastKey = (pointer: string): string => foldKey(pointer.slice(pointer.lastIndexOf("/") + 1));

function mapNumbers(value: unknown, pointer: string, change: (number: number, pointer: string) => unknown): unknown {
  const child = (member: unknown, key: string | number): unknown =>
    mapNumbers(member, childPointer(pointer, key), change);
  if (Array.isArray(value)) return value.map(child);
  if (isObject(value) && !(value instanceof ExactNumber))
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, child(member, key)]));
  return typeof value === "number" ? change(value, pointer) : value;
}

/**
 * JSON text for what the mender has made of `source`. The mender, and users' rules in it, work on plain numbers, so
 * each that was kept or moved gets its digits back here.
 */
export function rewriteJson(source: string, changed: unknown): string {
  if (!MAY_RESPELL.test(source)) return writeJson(changed);
  const kept = new Map<string, string>();
  const moved = new Map<number, { key: string; digits: string }[]>();
  forEachNumber(source, (digits, keys) => {
    const [number, pointer] = [Number(digits), toPointer(keys)];
    if (valueAt(changed, keys) === number) kept.set(pointer, digits);
    else addTo(moved, number, { key: lastKey(pointer), digits });
  });
  // Neighbouring long ids round to one double, so a moved one is known by its key, else by its order.
  const takeMoved = (number: number, pointer: string): string | undefined => {
    const rivals = moved.get(number) ?? [];
    const index = rivals.slice(0, MAX_RIVALS).findIndex(({ key }) => key === lastKey(pointer));
    return rivals.splice(Math.max(0, index), 1)[0]?.digits;
  };
  return writeJson(
    mapNumbers(changed, "", (number, pointer) => {
      const digits = kept.get(pointer) ?? takeMoved(number, pointer);
      return digits === undefined ? number : new ExactNumber(digits);
    }),
  );
}
