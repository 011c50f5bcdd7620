import fc from "fast-check";
import { closed, open } from "../helpers/schemas.js";

const NAMES = ["title", "maxItems", "dry_run", "ownerId", "labels", "path", "level", "options", "start_at"];

export const awkwardText = fc.oneof(
  fc.string({ unit: "binary", maxLength: 8 }),
  fc.string({ unit: fc.constantFrom(..."ab 1,:{}[]'\"\\\n\t/“”", "null", "True", "<|end|>", "```"), maxLength: 10 }),
);

const word = fc
  .stringMatching(/^[a-z][a-z. ]{0,8}[a-z]$/)
  .filter((text) => !/^(?:null|nil|undefined|true|false)$/.test(text));

/** A schema together with the valid values for it. */
function typed(depth, text) {
  const leaves = fc.constantFrom(
    { schema: { type: "string" }, values: text },
    { schema: { type: "integer", minimum: 0 }, values: fc.nat() },
    { schema: { type: "number" }, values: fc.integer().map((cents) => cents / 100) },
    { schema: { type: "boolean" }, values: fc.boolean() },
    { schema: { enum: ["low", "in_between", "high"] }, values: fc.constantFrom("low", "in_between", "high") },
    { schema: { anyOf: [{ type: "integer" }, { type: "null" }] }, values: fc.option(fc.integer()) },
  );
  if (depth === 0) return leaves;
  const lists = typed(depth - 1, text).map(({ schema, values }) => ({
    schema: { type: "array", items: schema },
    values: fc.array(values, { maxLength: 3 }),
  }));
  const viaAllOf = typed(depth - 1, text).map(({ schema, values }) => ({ schema: { allOf: [schema] }, values }));
  return fc.oneof(leaves, leaves, lists, objects(depth - 1, text), viaAllOf);
}

function objects(depth, text) {
  const field = fc.tuple(fc.constantFrom(...NAMES), fc.boolean(), typed(depth, text));
  return fc
    .tuple(fc.uniqueArray(field, { minLength: 1, maxLength: 4, selector: ([name]) => name }), fc.boolean())
    .map(([fields, isClosed]) => ({
      schema: (isClosed ? closed : open)(
        Object.fromEntries(fields.map(([name, isRequired, { schema }]) => [isRequired ? name : `${name}?`, schema])),
      ),
      values: fc.record(Object.fromEntries(fields.map(([name, , { values }]) => [name, values])), {
        requiredKeys: fields.filter(([, isRequired]) => isRequired).map(([name]) => name),
        noNullPrototype: true,
      }),
    }));
}

const calls = (text) => objects(2, text).chain(({ schema, values }) => values.map((args) => ({ schema, args })));

/** Valid calls. Those with plain words can be damaged without turning into another valid call. */
export const plainCalls = calls(word);
export const awkwardCalls = calls(awkwardText.filter((text) => !text.includes("<|") && !text.startsWith("`")));

export const anyValue = fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value)));

/** Calls in which some fields hold anything at all. */
export const scrambledCalls = fc
  .tuple(
    plainCalls,
    fc.dictionary(
      fc.constantFrom(...NAMES, "dryRun", "args"),
      fc.oneof(anyValue, fc.constantFrom("", "5", "[]", null, "HIGH", ["7"])),
      { maxKeys: 2 },
    ),
  )
  .map(([{ schema, args }, noise]) => ({ schema, args: { ...args, ...noise } }));

const python = (value) =>
  JSON.stringify(value).replace(
    /"[^"]*"|true|false|null/g,
    (token) => ({ true: "True", false: "False", null: "None" })[token] ?? token.replaceAll('"', "'"),
  );
const respell = (key) =>
  key.includes("_")
    ? key.replace(/_(.)/g, (_, letter) => letter.toUpperCase())
    : key.replace(/[A-Z]/g, "_$&").toUpperCase();

/** Applies known faults at random places. `roll(n)` gives a number below n. */
export function damage(value, wrapped, roll, name = "") {
  const schema = wrapped.allOf ? wrapped.allOf[0] : wrapped;
  if (schema.allOf) return damage(value, schema, roll, name);
  const pick = (...faults) => (faults[roll(2 * faults.length)] ?? (() => value))();
  if (value === null) return pick(() => "None");
  if (schema.enum)
    return pick(
      () => value.toUpperCase(),
      () => `"${value}"`,
      () => value.replace("_", " "),
    );
  if (schema.type === "string")
    return pick(
      () => [value],
      () => (name === "path" ? `[${value}](http://${value})` : value),
    );
  if (typeof value !== "object")
    return pick(
      () => String(value),
      () => [value],
    );
  if (Array.isArray(value)) {
    const items = value.map((item) => damage(item, schema.items, roll, name));
    const isPlainItem = value.length === 1 && typeof value[0] !== "object";
    return (
      [
        JSON.stringify(items),
        python(value),
        isPlainItem ? value[0] : items,
        value.length > 0 ? { ...items } : items,
        { item: items },
      ][roll(9)] ?? items
    );
  }
  const members = Object.entries(schema.properties).flatMap(([key, field]) => {
    if (Object.hasOwn(value, key)) return [[roll(6) === 0 ? respell(key) : key, damage(value[key], field, roll, key)]];
    return roll(3) === 0 && !JSON.stringify(field).includes('"null"') ? [[key, null]] : [];
  });
  const object = Object.fromEntries(members);
  return [JSON.stringify(object), Object.keys(value).length > 0 ? { arguments: object } : object][roll(8)] ?? object;
}

const PYTHON_SPELLINGS = { '\\"': '"', "'": "\\'", "\\b": "\\x08", "\\f": "\\x0c" };

/** The text of a value with faults of syntax only. */
export function misspell(value, roll) {
  const write = (node) => {
    if (typeof node === "string") {
      const body = JSON.stringify(node).slice(1, -1);
      const raw = body.replace(/\\./g, (sequence) => ({ "\\n": "\n", "\\t": "\t" })[sequence] ?? sequence);
      const single = body.replace(/\\.|'/g, (sequence) => PYTHON_SPELLINGS[sequence] ?? sequence);
      return [`"${raw}"`, `'${single}'`][roll(4)] ?? `"${body}"`;
    }
    if (node === null || typeof node !== "object") return roll(2) ? python(node) : JSON.stringify(node);
    const parts = Array.isArray(node)
      ? node.map(write)
      : Object.entries(node).map(([key, member]) => `${roll(4) ? write(key) : key}: ${write(member)}`);
    const inner =
      parts.join(roll(6) || Array.isArray(node) ? ", " : " ") + (parts.length > 0 && roll(4) === 0 ? "," : "");
    return Array.isArray(node) ? `[${inner}]` : `{${inner}}`;
  };
  const text = write(value);
  return (
    [
      `\`\`\`json\n${text}\n\`\`\``,
      `Here you go: ${text} Done.`,
      `${text}<|call|>`,
      text + text,
      `{}${text}`,
      `${text}}`,
      JSON.stringify(text),
    ][roll(12)] ?? text
  );
}

export const rolls = fc.infiniteStream(fc.noBias(fc.nat(5039))).map((stream) => (sides) => stream.next().value % sides);

/** Scrambled calls, of which few can be repaired, and calls with known faults in their fields. */
export const faultyCalls = fc.oneof(
  scrambledCalls,
  fc.tuple(plainCalls, rolls).map(([{ schema, args }, roll]) => ({
    schema,
    args: Object.fromEntries(
      Object.entries(args).map(([key, value]) => [key, damage(value, schema.properties[key], roll, key)]),
    ),
  })),
);
