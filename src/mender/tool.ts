import { isObject } from "../json/values.js";
import type { Schema, Strictness } from "../schema/compile.js";
import { Kind } from "../schema/kinds.js";
import type { Field } from "../schema/shape.js";
import { Shape } from "../schema/shape.js";
import { shapesByField } from "../schema/shapes-within.js";
import type { ZodIssue } from "../schema/zod.js";
import { foldKey } from "../syntax/key-spelling.js";
import { errorText } from "../text/display.js";
import type { RuleSet } from "./rule-set.js";
import type { ToolConfig } from "./rules/types.js";
import type { GuardedTool } from "./safety/check-repair.js";
import { ToolRisk } from "./safety/risk.js";
import { NO_CONFIG, type Settings } from "./settings.js";
import type { ToolSpec } from "./types.js";
import { configWarnings } from "./wording/config-warnings.js";

/** A tool's Zod schema, which keeps the last word on validity. */
export interface ZodCheck {
  toJsonSchema(): Schema;
  issues(value: unknown): ZodIssue[];
}

/** One tool, compiled when it is first called. */
export class Tool implements GuardedTool {
  readonly toolName: string;
  readonly risk: ToolRisk;
  readonly rules: RuleSet;
  readonly config: ToolConfig;
  readonly isConfigured: boolean;
  #shape: Shape | undefined;
  #failure: Error | undefined;
  #lenient: Tool | undefined;
  #listNames: Set<string> | undefined;

  constructor(
    /** Once compiled, this holds the JSON Schema of a zod schema. */
    public definition: ToolSpec,
    readonly settings: Settings,
    readonly zod?: ZodCheck,
    private readonly strictness?: Strictness,
  ) {
    this.toolName = definition.name;
    const config = settings.configFor(definition.name);
    this.config = config ?? NO_CONFIG;
    this.isConfigured = config !== undefined;
    this.rules = config ? settings.configuredRules : settings.rules;
    this.risk = new ToolRisk(definition, config?.risk);
  }

  /** Throws when the schema does not compile. */
  get shape(): Shape {
    this.#shape ??= this.#compile();
    return this.#shape;
  }

  #compile(): Shape {
    if (this.#failure) throw this.#failure;
    try {
      if (this.zod) this.definition = { ...this.definition, inputSchema: this.zod.toJsonSchema() };
      const schema = this.definition.inputSchema;
      if (!isObject(schema) && typeof schema !== "boolean") throw new Error("there is none");
      const shape = Shape.of(schema, this.strictness);
      shape.accepts({});
      for (const warning of configWarnings(this.toolName, this.settings.entryFor(this.toolName) ?? {}, shape))
        this.settings.warn(warning);
      return shape;
    } catch (error) {
      if (this.zod) this.definition = { name: this.toolName };
      this.#failure = new Error(`its schema cannot be compiled: ${errorText(error)}`);
      throw this.#failure;
    }
  }

  /** This tool with its schema read leniently. Only a rejected call needs it. */
  get lenient(): Tool {
    this.#lenient ??= new Tool(this.definition, this.settings, this.zod, "lenient");
    return this.#lenient;
  }

  isPathField(key: string, field: Field | undefined): boolean {
    return field?.isPath === true || (this.isConfigured && this.config.paths.has(key));
  }

  get isCheckable(): boolean {
    try {
      return this.shape !== undefined;
    } catch {
      return false;
    }
  }

  accepts(value: unknown): boolean {
    const { shape, zod } = this;
    return zod ? zod.issues(value).length === 0 : shape.accepts(value);
  }

  /** Whether a field of this name, at any depth and in any spelling, takes a list. */
  takesList(name: string): boolean {
    this.#listNames ??= new Set(
      [...shapesByField(this.shape)]
        .filter(([, shapes]) => shapes.some((shape) => shape.kinds !== Kind.any && shape.admits(Kind.array)))
        .map(([field]) => foldKey(field)),
    );
    return this.#listNames.has(foldKey(name));
  }

  get takesArguments(): boolean {
    const { shape } = this;
    return (
      shape.fields.size > 0 ||
      shape.branches !== undefined ||
      isObject(shape.keyword("additionalProperties")) ||
      shape.keyword("patternProperties") !== undefined
    );
  }
}
