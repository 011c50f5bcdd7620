import { valueAt } from "../../json/pointer.js";
import type { JsonObject } from "../../json/values.js";
import { asArray, asString, isContainer, setOwn } from "../../json/values.js";

const STEP = /\.([^.[]+)|\[(\d+)\]|\[['"](.*?)['"]\]/g;

/** Adds one of the pieces in which Vertex AI streams a call: a value, or more of a string, at a JSON path. */
export function addPartialArgument(args: JsonObject, piece: JsonObject): void {
  const steps = Array.from(String(piece.jsonPath).matchAll(STEP), ([, key, index, quoted]) =>
    index === undefined ? ((key ?? quoted) as string) : Number(index),
  );
  let holder = args;
  for (const [position, step] of steps.entries()) {
    if (typeof step === "number" && step > asArray(holder).length) throw new Error("a streamed call's list has a gap");
    const [known, next] = [valueAt(holder, [step]), steps[position + 1]];
    const value =
      next !== undefined ? (isContainer(known) ? known : typeof next === "number" ? [] : {}) : valueIn(piece, known);
    setOwn(holder, String(step), value);
    holder = value as JsonObject;
  }
}

function valueIn({ stringValue, numberValue, boolValue, nullValue }: JsonObject, known: unknown): unknown {
  if (typeof stringValue === "string") return (asString(known) ?? "") + stringValue;
  return numberValue ?? boolValue ?? (nullValue === undefined ? (known ?? "") : null);
}
