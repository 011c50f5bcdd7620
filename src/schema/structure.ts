import { asArray, type JsonObject } from "../json/values.js";
import { mapSchemas } from "./compile.js";

/** The keywords that say what a value must be. Any other may hold prose. */
const STRUCTURE = new Set(
  `type nullable enum const format pattern minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum
  multipleOf items prefixItems additionalItems contains minItems maxItems uniqueItems properties required
  additionalProperties patternProperties propertyNames minProperties maxProperties dependencies dependentRequired
  dependentSchemas unevaluatedProperties allOf anyOf oneOf not if then else $ref $defs definitions`.split(/\s+/),
);

/** A default that is free text could be anything, a secret too. */
function isPlainDefault({ default: value, enum: choices }: JsonObject): boolean {
  return typeof value === "number" || typeof value === "boolean" || asArray(choices).includes(value);
}

/** A schema without its descriptions, titles and examples. */
export function structureOf(schema: unknown): unknown {
  return mapSchemas(schema, (part) =>
    Object.fromEntries(
      Object.entries(part).filter(
        ([keyword]) => STRUCTURE.has(keyword) || (keyword === "default" && isPlainDefault(part)),
      ),
    ),
  );
}
