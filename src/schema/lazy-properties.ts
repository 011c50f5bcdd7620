import type { FuncKeywordDefinition } from "ajv";
import { has, isObject, type JsonObject } from "../json/values.js";
import { isLarge, mapSchemas } from "./compile.js";

/** With these, a field's check depends on what surrounds it, or tells its surroundings what it has seen. */
const NEEDS_SURROUNDINGS = ["unevaluatedProperties", "$dynamicRef", "$recursiveRef"];

export function shouldCompileLazily(subschemas: readonly JsonObject[]): boolean {
  return isLarge(subschemas) && !subschemas.some((schema) => NEEDS_SURROUNDINGS.some((keyword) => keyword in schema));
}

/** Remembers each schema's validator. Schemas that differ only in their prose share one. */
export function sharing<Validator>(compile: (schema: JsonObject) => Validator): (schema: JsonObject) => Validator {
  const compiled = new Map<JsonObject | string, Validator>();
  return (schema) => {
    let validate = compiled.get(schema);
    if (!validate) {
      const text = JSON.stringify(mapSchemas(schema, ({ description: _prose, title: _name, ...checks }) => checks));
      // The same reference may lead elsewhere under another `$id`.
      const key = /[rR]ef"/.test(text) ? schema : text;
      validate = compiled.get(key) ?? compile(schema);
      compiled.set(key, validate).set(schema, validate);
    }
    return validate;
  };
}

/** A `properties` that compiles each field when a call first has it. */
export function lazyProperties(
  validatorOf: (schema: JsonObject) => (value: unknown) => boolean,
): FuncKeywordDefinition {
  return {
    keyword: "properties",
    type: "object",
    schemaType: "object",
    errors: false,
    validate: (fields: JsonObject, object: JsonObject) =>
      Object.keys(object).every((key) => {
        const schema = has(fields, key) && has(object, key) ? fields[key] : true;
        return isObject(schema) ? validatorOf(schema)(object[key]) : schema !== false;
      }),
  };
}
