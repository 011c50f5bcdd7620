import { Ajv, type Options } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { asArray, isObject, type JsonObject, objectsIn, setOwn } from "../json/values.js";
import { LONG_ENUM, longEnum, multipleOf, replaceKeyword, uniqueItems } from "./keywords.js";
import { boundedPattern, compileLenientPattern, compilePattern } from "./patterns/pattern.js";

export type Schema = JsonObject | boolean;

/** `lenient` reads a schema as a forgiving tool does: it checks no `format`, and its patterns know Unicode. */
export type Strictness = "exact" | "lenient";

const SCHEMA_MAPS = new Set([
  "properties",
  "patternProperties",
  "$defs",
  "definitions",
  "dependentSchemas",
  "dependencies",
]);
const DATA_KEYWORDS = new Set(["enum", "const", "default", "examples", "example", "dependentRequired"]);
const COUNT_KEYWORDS = ["minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties"];

/** A copy of `schema` with `change` applied to each of its subschemas. */
export function mapSchemas(schema: unknown, change: (schema: JsonObject) => JsonObject): unknown {
  if (Array.isArray(schema)) return schema.map((item) => mapSchemas(item, change));
  if (!isObject(schema)) return schema;
  const copy: JsonObject = {};
  for (const [keyword, value] of Object.entries(schema)) {
    if (SCHEMA_MAPS.has(keyword) && isObject(value)) {
      copy[keyword] = Object.fromEntries(Object.entries(value).map(([key, sub]) => [key, mapSchemas(sub, change)]));
    } else if (value !== undefined) {
      setOwn(copy, keyword, DATA_KEYWORDS.has(keyword) ? value : mapSchemas(value, change));
    }
  }
  return change(copy);
}

/** Rewrites the OpenAPI, Gemini and draft-04 spellings that tools really use and Ajv refuses. */
function modernise(schema: JsonObject): JsonObject {
  delete schema.$schema;
  delete schema.$async;
  if (typeof schema.id === "string") delete schema.id;
  if (typeof schema.required === "boolean" || schema.required === null) delete schema.required;
  if (typeof schema.type === "string") schema.type = schema.type.toLowerCase();
  for (const keyword of COUNT_KEYWORDS) {
    if (typeof schema[keyword] === "string") schema[keyword] = Number(schema[keyword]);
  }
  for (const [flag, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (schema[flag] === true && schema[bound] !== undefined) schema[flag] = schema[bound];
    else if (typeof schema[flag] === "boolean") delete schema[flag];
  }
  if (typeof schema.nullable !== "boolean") return schema;
  const { nullable, ...rest } = schema;
  if (!nullable) return rest;
  if (rest.type === undefined) return { anyOf: [rest, { type: "null" }] };
  const type = [...new Set([rest.type, "null"].flat())];
  return Array.isArray(rest.enum) ? { ...rest, type, enum: [...new Set([...rest.enum, null])] } : { ...rest, type };
}

const AJV_OPTIONS: Options = {
  strict: false,
  validateSchema: false,
  logger: false,
  messages: false,
};

/** Ajv needs about a third of a millisecond for each subschema, and its stack ends near 2,000 fields of one object. */
const LARGE_SCHEMA = 300;

export function isLarge(subschemas: readonly JsonObject[]): boolean {
  return subschemas.length > LARGE_SCHEMA;
}

/** With no format checked, a string would match both a date and a time, and so break their `oneOf`. */
function allowSeveralFormats(schema: JsonObject): void {
  const branches = objectsIn(schema.oneOf);
  const strings = branches.filter(({ type }) => type === "string");
  if (schema.anyOf || strings.length < 2 || !strings.some(({ format }) => format)) return;
  schema.anyOf = schema.oneOf;
  delete schema.oneOf;
}

/** A private copy of the schema and a validator of its own, so that `$id`s never clash between tools. */
export function prepareValidator(
  original: Schema,
  strictness: Strictness = "exact",
): { schema: Schema; subschemas: JsonObject[]; ajv: Ajv } {
  const subschemas: JsonObject[] = [];
  let hasOldTuples = false;
  let shadowsPrototype = false;
  const schema = mapSchemas(original, (subschema) => {
    hasOldTuples ||= Array.isArray(subschema.items);
    shadowsPrototype ||= isObject(subschema.properties) && Object.keys(subschema.properties).some((key) => key in {});
    const modern = modernise(subschema);
    if (strictness === "lenient") allowSeveralFormats(modern);
    subschemas.push(modern);
    return modern;
  }) as Schema;
  const declared = isObject(original) ? String(original.$schema) : "";
  const Dialect = /draft-0[3-7]/.test(declared)
    ? Ajv
    : declared.includes("2019-09") || hasOldTuples
      ? Ajv2019
      : Ajv2020;
  const compile = strictness === "exact" ? compilePattern : compileLenientPattern;
  const regExp = Object.assign((pattern: string) => compile(pattern), { code: "compilePattern" });
  const ajv = new Dialect({
    ...AJV_OPTIONS,
    validateFormats: strictness === "exact",
    // The optimiser takes quadratic time.
    code: { optimize: !isLarge(subschemas), regExp },
    ownProperties: shadowsPrototype,
  });
  formats.default(ajv);
  // The expression behind `url` backtracks for minutes on a long host name.
  if (subschemas.some(({ format }) => format === "url"))
    ajv.addFormat("url", boundedPattern(formats.default.get("url") as RegExp).test);
  replaceKeyword(ajv, uniqueItems);
  replaceKeyword(ajv, multipleOf);
  if (subschemas.some((subschema) => asArray(subschema.enum).length > LONG_ENUM)) replaceKeyword(ajv, longEnum);
  return { schema, subschemas, ajv };
}
