import type { FuncKeywordDefinition } from "ajv";
import type { JsonObject } from "../json/values.js";
import { asObject, isContainer, isObject } from "../json/values.js";
import { mapSchemas } from "./compile.js";

/** Stands in for a `$ref` whose verdicts are remembered. */
export const REMEMBERED_REF = "toolmend:ref";

const MAX_SCHEMAS_AT_ONE_PLACE = 20_000;

type Follow = (schema: JsonObject) => unknown;

/** The subschemas that judge the same value as the schema itself. */
function appliedInPlace(schema: JsonObject, follow: Follow): JsonObject[] {
  const { allOf, anyOf, oneOf, not, if: condition, then, else: otherwise, dependentSchemas } = schema;
  const dependents = Object.values(asObject(dependentSchemas));
  return [follow(schema), allOf, anyOf, oneOf, not, condition, then, otherwise, dependents].flat().filter(isObject);
}

/** Throws when references multiply a schema beyond what any validator could go through. */
export function checkExpansion(schemas: readonly JsonObject[], follow: Follow): void {
  const sizes = new Map<JsonObject, number>();
  const sizeOf = (schema: JsonObject): number => {
    if (!sizes.has(schema)) {
      sizes.set(schema, 1);
      const size = appliedInPlace(schema, follow).reduce((sum, inner) => sum + sizeOf(inner), 1);
      sizes.set(schema, size);
    }
    return sizes.get(schema) as number;
  };
  if (schemas.some((schema) => sizeOf(schema) > MAX_SCHEMAS_AT_ONE_PLACE))
    throw new Error(`its references expand to more than ${MAX_SCHEMAS_AT_ONE_PLACE} schemas for one value`);
}

/**
 * The schemas whose reference may be followed by `rememberingKeyword`. Beside `unevaluatedProperties` and its like
 * Ajv has to follow it itself, to learn what the target has evaluated.
 */
export function rememberableReferences(schemas: readonly JsonObject[], follow: Follow): JsonObject[] {
  const tracked = new Set(
    schemas.filter((schema) => "unevaluatedProperties" in schema || "unevaluatedItems" in schema),
  );
  for (const schema of tracked) for (const inner of appliedInPlace(schema, follow)) tracked.add(inner);
  return schemas.filter(
    (schema) => String(schema.$ref).startsWith("#") && !tracked.has(schema) && isObject(follow(schema)),
  );
}

/**
 * Judges each container once for each target. In a recursive union Ajv would judge it again for every branch of
 * every level above it, which for a tree 20 deep is billions of times.
 */
export function rememberingKeyword(
  follow: Follow,
  validatorOf: (schema: JsonObject) => (value: unknown) => boolean,
): FuncKeywordDefinition {
  const verdicts = new Map<object, Map<unknown, boolean>>();
  let depth = 0;
  return {
    keyword: REMEMBERED_REF,
    errors: false,
    compile(_reference: string, schema: JsonObject) {
      const target = follow(schema) as JsonObject;
      let validate: ((value: unknown) => boolean) | undefined;
      return (value: unknown): boolean => {
        validate ??= validatorOf(target);
        if (!isContainer(value)) return validate(value);
        const known = verdicts.get(target) ?? new Map<unknown, boolean>();
        verdicts.set(target, known);
        depth++;
        try {
          const verdict = known.get(value) ?? validate(value);
          known.set(value, verdict);
          return verdict;
        } finally {
          // The caller may change the value before it asks again.
          if (--depth === 0) verdicts.clear();
        }
      };
    },
  };
}

/** A copy of a schema with each `$ref` spelled as its author wrote it. */
export function withPlainReferences(schema: JsonObject): JsonObject {
  const restore = ({ [REMEMBERED_REF]: $ref, ...rest }: JsonObject): JsonObject => ($ref ? { $ref, ...rest } : rest);
  return mapSchemas(schema, restore) as JsonObject;
}
