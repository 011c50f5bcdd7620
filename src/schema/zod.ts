import { z } from "zod";
import { zodToJsonSchema } from "zod-to-json-schema";
import { asObject, isObject, type JsonObject } from "../json/values.js";
import type { Schema } from "./compile.js";

export interface ZodIssue {
  keys: (string | number)[];
  message: string;
}

interface ZodSchema extends JsonObject {
  safeParse(value: unknown): { error?: { issues: { path: PropertyKey[]; message: string }[] } };
}

export function isZodSchema(schema: unknown): schema is ZodSchema {
  return isObject(schema) && typeof schema.safeParse === "function";
}

/** The input side as JSON Schema. It guides repairs; Zod itself still decides what is valid. */
export function zodInputSchema(schema: ZodSchema): Schema {
  if ("_zod" in schema) return z.toJSONSchema(schema as never, { io: "input", unrepresentable: "any" }) as Schema;
  // Zod 3 strips unknown keys by default: they are neither refused nor welcome.
  return zodToJsonSchema(schema as never, {
    pipeStrategy: "input",
    postProcess(converted, definition) {
      const { additionalProperties, ...rest } = asObject(converted);
      return additionalProperties === false && asObject(definition).unknownKeys === "strip" ? rest : converted;
    },
  }) as Schema;
}

export function zodIssues(schema: ZodSchema, value: unknown): ZodIssue[] {
  return (schema.safeParse(value).error?.issues ?? []).map(({ path, message }) => ({
    keys: path.map((key) => (typeof key === "number" ? key : String(key))),
    message,
  }));
}
