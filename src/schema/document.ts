import type { Ajv, ValidateFunction } from "ajv";
import { childPointer, pointerKeys, valueAt } from "../json/pointer.js";
import { isContainer, isObject, type JsonObject } from "../json/values.js";
import { prepareValidator, type Schema, type Strictness } from "./compile.js";
import { replaceKeyword } from "./keywords.js";
import { lazyProperties, sharing, shouldCompileLazily } from "./lazy-properties.js";
import { checkExpansion, REMEMBERED_REF, rememberableReferences, rememberingKeyword } from "./references.js";

const ROOT_KEY = "toolmend:schema";

interface Location {
  pointer: string;
  /** The nearest enclosing schema with an `$id`, against which `#/...` resolves. */
  resource: unknown;
}

/** One tool's schema: finds references and compiles any part of it on demand. */
export class SchemaDocument {
  readonly root: Schema;
  readonly validator: (schema: JsonObject) => ValidateFunction;
  readonly #ajv: Ajv;
  readonly #locations = new Map<object, Location>();
  readonly #named = new Map<string, JsonObject>();

  constructor(original: Schema, strictness?: Strictness) {
    const { schema, subschemas, ajv } = prepareValidator(original, strictness);
    this.root = schema;
    this.#ajv = ajv;
    this.#index(schema, { pointer: "", resource: schema });
    if (subschemas.some(({ $ref }) => $ref !== undefined)) this.#boundReferences(subschemas);
    const compile = (part: JsonObject): ValidateFunction => this.#compile(part);
    const isLazy = shouldCompileLazily(subschemas);
    this.validator = isLazy ? sharing(compile) : compile;
    if (isLazy) replaceKeyword(ajv, lazyProperties(this.validator));
    ajv.addSchema(schema, ROOT_KEY);
  }

  #boundReferences(subschemas: JsonObject[]): void {
    const follow = (schema: JsonObject): unknown => this.follow(schema);
    checkExpansion(subschemas, follow);
    const overlaps = subschemas.some((schema) => schema.anyOf ?? schema.oneOf ?? schema.allOf ?? schema.if);
    if (!overlaps) return;
    this.#ajv.addKeyword(rememberingKeyword(follow, (schema) => this.validator(schema)));
    for (const schema of rememberableReferences(subschemas, follow)) {
      schema[REMEMBERED_REF] = schema.$ref;
      delete schema.$ref;
    }
  }

  #index(node: unknown, { pointer, resource }: Location): void {
    if (!isContainer(node) || this.#locations.has(node)) return;
    if (isObject(node)) {
      if (typeof node.$id === "string") {
        this.#named.set(node.$id.replace(/#$/, ""), node);
        if (!node.$id.startsWith("#")) resource = node;
      }
      for (const anchor of [node.$anchor, node.$dynamicAnchor]) {
        if (typeof anchor === "string") this.#named.set(`#${anchor}`, node);
      }
    }
    this.#locations.set(node, { pointer, resource });
    for (const [key, child] of Object.entries(node))
      this.#index(child, { pointer: childPointer(pointer, key), resource });
  }

  pointerTo(schema: object): string {
    return this.#locations.get(schema)?.pointer ?? "";
  }

  /** The target of the schema's reference, if it has one within this document. */
  follow(schema: JsonObject): unknown {
    const reference = schema.$ref ?? schema[REMEMBERED_REF] ?? schema.$dynamicRef ?? schema.$recursiveRef;
    if (typeof reference !== "string") return undefined;
    const [address = "", fragment = ""] = reference.split("#");
    if (fragment !== "" && !fragment.startsWith("/")) return this.#named.get(`#${fragment}`);
    const resource =
      address === ""
        ? this.#locations.get(schema)?.resource
        : (this.#named.get(address) ?? [...this.#named].find(([id]) => id.endsWith(`/${address}`))?.[1]);
    return valueAt(resource, pointerKeys(decodeURIComponent(fragment)));
  }

  #compile(schema: JsonObject): ValidateFunction {
    const fragment = this.pointerTo(schema).split("/").map(encodeURIComponent).join("/");
    const validate = this.#ajv.getSchema(fragment === "" ? ROOT_KEY : `${ROOT_KEY}#${fragment}`);
    if (!validate) throw new Error(`no schema at #${fragment}`);
    return validate as ValidateFunction;
  }
}
