import { isContainer, tryParseJson } from "../json/values.js";
import { respelledKey } from "../mender/rules/keys/respell-key.js";
import { mayHoldJson } from "../mender/safety/field-names.js";
import { Kind, kindOf } from "../schema/kinds.js";
import type { Shape } from "../schema/shape.js";
import { alternatives } from "../schema/shapes-within.js";
import { quoteKey } from "../text/display.js";
import { BrokenCall } from "./reading/cursor.js";
import { keyWithTwoValues } from "./repeated-key.js";
import type { CallInText, RawArgument } from "./types.js";

const PYTHON_WORDS: Record<string, string> = { True: "true", False: "false", None: "null" };

function admit(shapes: readonly Shape[], kinds: number): boolean {
  return shapes.some((shape) => shape.admits(kinds));
}

function twoValues(key: string): BrokenCall {
  return new BrokenCall(`the key ${quoteKey(key)} has two values`);
}

function formsOf(shapes: readonly Shape[], kind: number): Shape[] {
  return shapes.flatMap(alternatives).filter((form) => form.admits(kind));
}

function expectedUnder(key: string, forms: readonly Shape[]): Shape[] {
  const declared = forms.flatMap((form) => form.fields.get(respelledKey(form, key) ?? key)?.shape ?? []);
  return declared.length > 0 ? declared : forms.filter((form) => !form.isStray(key)).map((form) => form.member(key));
}

/** The JSON for one raw text, or undefined when it may be a string or something else. */
function typedText({ key, text, type }: RawArgument, shapes: readonly Shape[]): string | undefined {
  const word = text.trim();
  const json = Object.hasOwn(PYTHON_WORDS, word) ? (PYTHON_WORDS[word] as string) : word;
  const value = type === "string" ? undefined : tryParseJson(json);
  const asText = JSON.stringify(text);
  // A value that is not JSON goes on as text, which the rules may yet read as a Python list.
  if (value === undefined) return asText;
  if (type === "json") return json;
  const isAdmitted = admit(shapes, kindOf(value));
  // The rules can make a number of text, for a renamed key or in a list, but cannot get `1.10` back from a number.
  const isScalar = typeof value === "number" || typeof value === "boolean";
  if (shapes.length === 0 || (isScalar && !isAdmitted && admit(shapes, Kind.array))) return asText;
  if (!admit(shapes, Kind.string)) return json;
  if (typeof value === "string" || !isAdmitted) return asText;
  if (value === null || !shapes.some((shape) => shape.accepts(text))) return json;
  if (!shapes.some((shape) => shape.accepts(value))) return asText;
  return isContainer(value) && !mayHoldJson({ name: key, shape: shapes[0] as Shape }) ? json : undefined;
}

/** A list is written as `item` elements, and an object as one element for each key. */
function typedElements({ key, text }: RawArgument, members: RawArgument[], shapes: readonly Shape[]): string {
  const [lists, objects] = [formsOf(shapes, Kind.array), formsOf(shapes, Kind.object)];
  const isList = members.every((member) => member.key === "item") && (lists.length > 0 || objects.length === 0);
  if (!isList) return typedObject(members, objects);
  if (members.length === 0 && lists.length === 0) return JSON.stringify(text);
  const items = members.map((member, index) =>
    typedValue(
      { ...member, key },
      lists.map((list) => list.item(index)),
    ),
  );
  return `[${items}]`;
}

function typedValue(argument: RawArgument, shapes: readonly Shape[]): string {
  const { key, members, type } = argument;
  const mayBeText = type !== "json" && (shapes.length === 0 || admit(shapes, Kind.string));
  if (members && !mayBeText) return typedElements(argument, members, shapes);
  const mayBeElements = members !== undefined && members.length > 0 && admit(shapes, Kind.array | Kind.object);
  const json = mayBeElements ? undefined : typedText(argument, shapes);
  if (json === undefined) throw new BrokenCall(`the value of ${quoteKey(key)} may be text or another type`);
  return json;
}

function typedObject(members: readonly RawArgument[], forms: readonly Shape[]): string {
  const values = new Map<string, string>();
  for (const member of members) {
    const key = member.key.replaceAll("\\_", "_");
    const value = typedValue({ ...member, key }, expectedUnder(key, forms));
    if ((values.get(key) ?? value) !== value) throw twoValues(key);
    values.set(key, value);
  }
  return `{${Array.from(values, ([key, value]) => `${JSON.stringify(key)}:${value}`)}}`;
}

/** The JSON text of a leaked call's arguments. Raw values get their types from the schema. */
export function typedArguments({ arguments: args }: CallInText, root: Shape): string | BrokenCall {
  try {
    const json = typeof args === "string" ? args : typedObject(args, alternatives(root));
    // In text that is not valid JSON, the mender's own parser looks for this.
    const key = tryParseJson(json) === undefined ? undefined : keyWithTwoValues(json);
    return key === undefined ? json : twoValues(key);
  } catch (thrown) {
    if (thrown instanceof BrokenCall) return thrown;
    throw thrown;
  }
}
