import type { ValidateFunction } from "ajv";
import { asArray, asObject, has, isObject, type JsonObject } from "../json/values.js";
import type { Schema, Strictness } from "./compile.js";
import { SchemaDocument } from "./document.js";
import { Kind, kindOf, kindsAllowedBy, listedValues } from "./kinds.js";
import { isPathName } from "./path-fields.js";
import type { Pattern } from "./patterns/pattern.js";
import { compilePattern } from "./patterns/pattern.js";
import { REMEMBERED_REF } from "./references.js";

export interface Field {
  readonly name: string;
  readonly shape: Shape;
  readonly required: boolean;
  readonly isPath: boolean;
}

/** What an object's schema says of keys that it does not declare. */
export type OtherKeys = "forbidden" | "unmentioned" | "welcome";

const TYPE_ONLY_KEYWORDS = new Set(["type", "description", "title", "default", "examples"]);
const MAX_COMBINED_BRANCHES = 64;
const CONDITION_KEYWORDS = ["if", "then", "else"];

/**
 * Everything that a schema expects at one place, with `$ref` and `allOf` merged.
 * It guides the rules; Ajv, through `accepts`, has the last word on validity.
 */
export class Shape {
  /** The plain schemas that all apply here. */
  readonly parts: JsonObject[] = [];
  readonly otherKeys: OtherKeys;
  /** The alternatives of each undecided `anyOf` or `oneOf`. */
  readonly #unions: unknown[][];
  readonly #isTypeOnly: boolean;
  readonly #conditionalParts: JsonObject[];
  readonly #patterns: { part: JsonObject; pattern: Pattern; schema: unknown }[];
  readonly #tupleLength: number;
  #ownKinds: number = Kind.any;
  #kinds: number | undefined;
  #validators: ValidateFunction[] | undefined;
  #fields: Map<string, Field> | undefined;
  #fieldList: Field[] | undefined;
  #tags: Field[] | undefined;
  #listedValues: unknown[] | undefined;
  #branches: Shape[] | undefined;
  #laterItems: Shape | undefined;
  #otherMembers: Shape | undefined;
  #conditionalKeys: Set<string> | undefined;
  #dependencies: [when: string, needed: string][] | undefined;

  static of(schema: Schema, strictness?: Strictness): Shape {
    const document = new SchemaDocument(schema, strictness);
    return new Shape(document, new Map(), [document.root], []);
  }

  private constructor(
    private readonly document: SchemaDocument,
    /** Shapes are shared by their sources, which keeps a recursive schema finite. */
    private readonly family: Map<string, Shape>,
    private readonly sources: unknown[],
    private readonly decidedUnions: unknown[][],
  ) {
    for (const source of sources) this.#merge(source);
    const { parts } = this;
    this.#unions = parts
      .flatMap((part) => [part.anyOf, part.oneOf])
      .filter((list): list is unknown[] => Array.isArray(list) && !decidedUnions.includes(list));
    this.#isTypeOnly = parts.every((part) => Object.keys(part).every((keyword) => TYPE_ONLY_KEYWORDS.has(keyword)));
    this.#conditionalParts = parts.filter(
      (part) => (part.if ?? part.dependentSchemas ?? part.dependencies) !== undefined,
    );
    this.#patterns = parts.flatMap((part) =>
      Object.entries(asObject(part.patternProperties)).map(([source, schema]) => ({
        part,
        pattern: compilePattern(source),
        schema,
      })),
    );
    this.#tupleLength = Math.max(0, ...parts.map((part) => asArray(part.prefixItems ?? part.items).length));
    this.otherKeys = this.#readOtherKeys();
  }

  #merge(schema: unknown): void {
    if (schema === false) this.#ownKinds = 0;
    if (!isObject(schema) || this.parts.includes(schema)) return;
    this.parts.push(schema);
    this.#ownKinds &= kindsAllowedBy(schema);
    for (const other of [this.document.follow(schema), ...asArray(schema.allOf)]) this.#merge(other);
  }

  #readOtherKeys(): OtherKeys {
    const stances = this.parts.flatMap((part) => [
      part.additionalProperties,
      part.unevaluatedProperties,
      part.propertyNames,
    ]);
    if (stances.includes(false)) return "forbidden";
    if (stances.some((stance) => stance !== undefined)) return "welcome";
    // An object that declares nothing is a free-form map, unless it is a tool's empty parameter list.
    const declares = (part: JsonObject): boolean =>
      isObject(part.properties) && (part === this.document.root || Object.keys(part.properties).length > 0);
    return this.parts.some(declares) ? "unmentioned" : "welcome";
  }

  #derive(schemas: unknown[], decidedUnions: unknown[][] = []): Shape {
    const sources = [...new Set(schemas.filter((schema) => schema === false || isObject(schema)))];
    const key = JSON.stringify([...sources, ...decidedUnions].map((node) => node && this.document.pointerTo(node)));
    let shape = this.family.get(key);
    if (!shape) {
      shape = new Shape(this.document, this.family, sources, decidedUnions);
      this.family.set(key, shape);
    }
    return shape;
  }

  accepts(value: unknown): boolean {
    if (this.#isTypeOnly) return (this.#ownKinds & kindOf(value)) !== 0;
    this.#validators ??= this.sources.filter(isObject).map((source) => this.document.validator(source));
    const validators = this.#validators;
    for (let index = 0; index < validators.length; index++)
      if (!(validators[index] as ValidateFunction)(value)) return false;
    return this.#ownKinds !== 0;
  }

  /** The keyword that a value breaks. */
  brokenKeyword(value: unknown): string | undefined {
    if (this.accepts(value)) return undefined;
    const keywordOf = (validate: ValidateFunction): string | undefined =>
      validate(value) ? undefined : validate.errors?.at(-1)?.keyword;
    // A branch comes after its union among the sources, and says more than "anyOf".
    const keyword = this.#validators?.map(keywordOf).findLast(Boolean) ?? "type";
    if (keyword !== REMEMBERED_REF) return keyword;
    const inParts = this.parts.map((part) => keywordOf(this.document.validator(part)));
    return inParts.findLast((inner) => inner && inner !== REMEMBERED_REF) ?? "properties";
  }

  /** The kinds of value that could pass, in any branch. */
  get kinds(): number {
    this.#kinds ??= this.branches?.reduce((kinds, branch) => kinds | branch.kinds, 0) ?? this.#ownKinds;
    return this.#kinds;
  }

  admits(kinds: number): boolean {
    return (this.kinds & kinds) !== 0;
  }

  get branches(): Shape[] | undefined {
    if (this.#unions.length > 0) this.#branches ??= this.#deriveBranches();
    return this.#branches;
  }

  /** Each branch is split again by the next union. Where that would make too many, each stands for itself alone. */
  #deriveBranches(): Shape[] {
    const combinations = this.#unions.reduce((count, union) => count * union.length, 1);
    const split = combinations > MAX_COMBINED_BRANCHES ? this.#unions : this.#unions.slice(0, 1);
    return split.flat().map((branch) => this.#derive([...this.sources, branch], [...this.decidedUnions, ...split]));
  }

  /** The shape that no value fits. */
  get nothing(): Shape {
    return this.#derive([false]);
  }

  keyword(name: string): unknown {
    return this.parts.find((part) => part[name] !== undefined)?.[name];
  }

  /** The values that `enum` or `const` name, in any branch. */
  get listedValues(): unknown[] {
    this.#listedValues ??= this.parts.map(listedValues).find(Boolean) ?? [
      ...new Set(this.branches?.flatMap((branch) => branch.listedValues)),
    ];
    return this.#listedValues;
  }

  get fields(): ReadonlyMap<string, Field> {
    if (!this.#fields) {
      const required = new Set(this.parts.flatMap((part) => asArray(part.required).map(String)));
      const declared = this.parts.flatMap((part) => Object.keys(asObject(part.properties)));
      this.#fields = new Map(
        [...declared, ...required, ...this.dependencies.flat()].map((name) => [
          name,
          { name, shape: this.member(name), required: required.has(name), isPath: isPathName(name) },
        ]),
      );
    }
    return this.#fields;
  }

  /** The field for an object's nth key. Models mostly keep the declared order, which saves the look-up. */
  fieldAt(position: number, key: string): Field | undefined {
    this.#fieldList ??= [...this.fields.values()];
    const likely = this.#fieldList[position];
    return likely?.name === key ? likely : this.fields.get(key);
  }

  /** The fields that allow one value only, by which a union's branches are told apart. */
  get tags(): readonly Field[] {
    this.#tags ??= [...this.fields.values()].filter(({ shape }) => shape.listedValues.length === 1 && !shape.branches);
    return this.#tags;
  }

  /** Pairs from `dependentRequired` and `dependencies`. */
  get dependencies(): readonly [when: string, needed: string][] {
    this.#dependencies ??= this.parts
      .flatMap((part) => [part.dependentRequired, part.dependencies])
      .flatMap((map) => Object.entries(asObject(map)))
      .flatMap(([when, needed]) => asArray(needed).map((name): [string, string] => [when, String(name)]));
    return this.#dependencies;
  }

  /** Whether the schema names this key, by property, pattern or under some condition. */
  declares(key: string): boolean {
    if (this.fields.has(key) || this.#patterns.some(({ pattern }) => pattern.test(key))) return true;
    this.#conditionalKeys ??= new Set(
      this.parts
        .flatMap((part) => [
          ...CONDITION_KEYWORDS.map((name) => part[name]),
          ...dependentSchemas(part).map(([, sub]) => sub),
        ])
        .concat(this.#branchesOfPassedUnions())
        .filter(isObject)
        .flatMap((schema) => [...this.#derive([schema]).fields.keys()]),
    );
    return this.#conditionalKeys.has(key);
  }

  /** The branches of the unions that `#deriveBranches` left undecided for good. Any of them may apply. */
  #branchesOfPassedUnions(): unknown[] {
    return this.decidedUnions.filter((union) => !union.some((branch) => this.sources.includes(branch))).flat();
  }

  /** A key that the tool would refuse or silently ignore. */
  isStray(key: string): boolean {
    return this.otherKeys !== "welcome" && !this.declares(key);
  }

  /** What is expected under a key that is no field. */
  otherMember(key: string): Shape {
    if (this.#patterns.length > 0) return this.member(key);
    this.#otherMembers ??= this.member(key);
    return this.#otherMembers;
  }

  member(key: string): Shape {
    const schemas = this.parts.flatMap((part) => {
      const properties = asObject(part.properties);
      const own = this.#patterns
        .filter((entry) => entry.part === part && entry.pattern.test(key))
        .map(({ schema }) => schema);
      if (has(properties, key)) own.push(properties[key]);
      return own.length > 0 ? own : [part.additionalProperties];
    });
    return this.#derive(
      schemas.some(Boolean)
        ? schemas
        : [...schemas, ...this.parts.map((part) => part.unevaluatedProperties || undefined)],
    );
  }

  get tupleLength(): number {
    return this.#tupleLength;
  }

  item(index: number): Shape {
    if (index >= this.#tupleLength && this.#laterItems) return this.#laterItems;
    const shape = this.#derive(
      this.parts.map((part) =>
        Array.isArray(part.items)
          ? (part.items[index] ?? part.additionalItems)
          : (asArray(part.prefixItems)[index] ?? part.items),
      ),
    );
    if (index >= this.#tupleLength) this.#laterItems = shape;
    return shape;
  }

  /** This shape with the `then`, `else` and dependent schemas that the object brings into force. */
  narrowedFor(object: JsonObject): Shape {
    if (this.#conditionalParts.length === 0) return this;
    const inForce = this.#conditionalParts.flatMap((part) => {
      const schemas = dependentSchemas(part).flatMap(([when, schema]) => (has(object, when) ? [schema] : []));
      if (part.if !== undefined) schemas.push(this.#derive([part.if]).accepts(object) ? part.then : part.else);
      return schemas.filter((schema) => isObject(schema) && !this.parts.includes(schema));
    });
    return inForce.length > 0
      ? this.#derive([...this.sources, ...inForce], this.decidedUnions).narrowedFor(object)
      : this;
  }
}

function dependentSchemas(schema: JsonObject): [when: string, schema: unknown][] {
  return Object.entries({ ...asObject(schema.dependencies), ...asObject(schema.dependentSchemas) }).filter(([, sub]) =>
    isObject(sub),
  );
}
