import type { FuncKeywordDefinition } from "ajv";
import { has, isObject, type JsonObject } from "../json/values.js";
import { isLarge } from "./compile.js";

type Validate = (value: unknown) => boolean;

/** With these, a field's check depends on what surrounds it, or tells its surroundings what it has seen. */
const NEEDS_SURROUNDINGS = ["unevaluatedProperties", "$dynamicRef", "$recursiveRef"];

export function shouldCompileLazily(subschemas: readonly JsonObject[]): boolean {
  return isLarge(subschemas) && !subschemas.some((schema) => NEEDS_SURROUNDINGS.some((keyword) => keyword in schema));
}

/** A `properties` that compiles each field when a call first has it. Fields with the same schema share the work. */
export function lazyProperties(validatorOf: (schema: JsonObject) => Validate): FuncKeywordDefinition {
  const compiled = new Map<JsonObject | string, Validate>();
  const validatorFor = (schema: JsonObject): Validate => {
    let validate = compiled.get(schema);
    if (!validate) {
      const text = JSON.stringify(schema);
      // The same reference may lead elsewhere under another `$id`.
      const key = text.includes('ref"') ? schema : text;
      validate = compiled.get(key) ?? validatorOf(schema);
      compiled.set(key, validate).set(schema, validate);
    }
    return validate;
  };
  return {
    keyword: "properties",
    type: "object",
    schemaType: "object",
    errors: false,
    validate: (fields: JsonObject, object: JsonObject) =>
      Object.keys(object).every((key) => {
        const schema = has(fields, key) && has(object, key) ? fields[key] : true;
        return isObject(schema) ? validatorFor(schema)(object[key]) : schema !== false;
      }),
  };
}
