import { isEmpty, type JsonObject } from "../../json/values.js";
import type { Shape } from "../../schema/shape.js";
import { holdsRoundedInteger } from "../../syntax/number-spellings.js";
import type { Liberty } from "../../syntax/readings.js";
import { MAX_DEPTH } from "../limits.js";
import type { Damage, InspectionContext, Place, Rule, ToolConfig } from "../rules/types.js";
import {
  isConditionGroupName,
  isFilterName,
  isIncidentalName,
  isRemarkName,
  LONGEST_NAME,
} from "../safety/field-names.js";
import type { Tool } from "../tool.js";

export const ROOT_PLACE: Place = { name: "", isPath: false, depth: 0, holder: undefined, holderShape: undefined };

/**
 * Asks the rules what passes the schema and still does damage. It runs on every valid call, so it does little,
 * and has no `#` methods, which V8 calls more slowly.
 */
export class Hazards implements InspectionContext {
  readonly maxDepth = MAX_DEPTH;
  /** Each branch of an outer union reaches the same inner one, which would multiply the work at every level. */
  #unionVerdicts: Map<object, Map<Shape, boolean>> | undefined;
  /** Set by a number too large to be exact, and by any value that was skipped and might hold one. */
  #mayHoldRoundedNumber = false;

  /** `sent` is the text that the arguments were parsed from, if any. */
  static inValidCall(args: unknown, tool: Tool, sent: unknown): boolean {
    const hazards = new Hazards(tool, false);
    if (hazards.within(args, tool.shape, ROOT_PLACE)) return true;
    return hazards.#mayHoldRoundedNumber && typeof sent === "string" && holdsRoundedInteger(sent);
  }

  /** In a call that is being repaired, a key that the tool would ignore counts too, unless it is harmless. */
  static duringRepair(tool: Tool): Hazards {
    return new Hazards(tool, true);
  }

  private constructor(
    private readonly tool: Tool,
    readonly isRepairing: boolean,
  ) {}

  get toolName(): string {
    return this.tool.toolName;
  }

  get config(): ToolConfig {
    return this.tool.config;
  }

  allows(liberty: Liberty): boolean {
    return this.tool.rules.allowing(liberty) !== undefined;
  }

  within(value: unknown, shape: Shape, place: Place): boolean {
    if (typeof value === "string") return this.inText(value, place) !== undefined;
    if (typeof value !== "object" || value === null) return false;
    if (shape.branches) return this.withinUnion(value, shape, place);
    return Array.isArray(value)
      ? this.withinItems(value, shape, place)
      : this.withinObject(value as JsonObject, shape.narrowedFor(value as JsonObject), place);
  }

  inText(text: string, place: Place): { damage: Damage; rule: Rule } | undefined {
    const { rules } = this.tool;
    if (!rules.marks.areIn(text, place.isPath)) return undefined;
    for (const { rule, marks } of rules.inspectingText) {
      const damage = marks.areIn(text, place.isPath) ? rule.inspectText(text, place, this) : undefined;
      if (damage) return { damage, rule };
    }
    return undefined;
  }

  inKey(key: string, object: JsonObject, shape: Shape, place: Place): Damage | undefined {
    if (object[key] === undefined) return undefined;
    for (const rule of this.tool.rules.inspectingKeys) {
      const damage = rule.inspectKey(key, object, shape, place, this);
      if (damage) return damage;
    }
    return undefined;
  }

  /** Whether nothing is lost if the tool ignores an undeclared key. In a filter, any key is a condition. */
  mayBeIgnored(key: string, value: unknown, { name }: Place): boolean {
    if (isEmpty(value)) return true;
    if (name.length > LONGEST_NAME || isFilterName(name) || isConditionGroupName(name)) return false;
    if (!isRemarkName(key, this.toolName)) return false;
    return isIncidentalName(key, this.toolName) || this.tool.risk.of({}) !== "destroy";
  }

  private withinItems(items: unknown[], shape: Shape, place: Place): boolean {
    const { name, isPath, depth, holder, holderShape } = place;
    for (let index = 0; index < items.length; index++) {
      const item = items[index];
      if (!this.mayHoldHazard(item, isPath)) continue;
      if (this.within(item, shape.item(index), { name, isPath, depth: depth + 1, holder, holderShape })) return true;
    }
    return false;
  }

  private mayHoldHazard(value: unknown, isPath: boolean): boolean {
    if (typeof value === "string") return this.tool.rules.marks.areIn(value, isPath);
    if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) this.#mayHoldRoundedNumber = true;
    return typeof value === "object";
  }

  private anyMayHoldHazard(items: unknown[], isPath: boolean): boolean {
    for (let index = 0; index < items.length; index++) if (this.mayHoldHazard(items[index], isPath)) return true;
    return false;
  }

  /** A hazard counts only if it is one under every branch that takes the value. */
  private withinUnion(value: object, shape: Shape, place: Place): boolean {
    this.#unionVerdicts ??= new Map();
    const verdicts = this.#unionVerdicts.get(value) ?? new Map<Shape, boolean>();
    this.#unionVerdicts.set(value, verdicts);
    if (!verdicts.has(shape)) {
      const taking = shape.branches?.filter((branch) => branch.accepts(value)) ?? [];
      if (taking.length === 0) this.#mayHoldRoundedNumber = true;
      verdicts.set(shape, taking.length > 0 && taking.every((branch) => this.within(value, branch, place)));
    }
    return verdicts.get(shape) as boolean;
  }

  private withinObject(object: JsonObject, shape: Shape, place: Place): boolean {
    const { tool } = this;
    for (const rule of tool.rules.inspectingObjects) if (rule.inspectObject(object, shape, place, this)) return true;
    let position = 0;
    for (const key in object) {
      const value = object[key];
      const field = shape.fieldAt(position++, key);
      if (!field) {
        if (this.inKey(key, object, shape, place)) return true;
        if (shape.isStray(key)) {
          if (this.isRepairing && !this.mayBeIgnored(key, value, place)) return true;
          this.#mayHoldRoundedNumber = true;
          continue;
        }
      }
      const isPath = tool.isPathField(key, field);
      if (Array.isArray(value) ? !this.anyMayHoldHazard(value, isPath) : !this.mayHoldHazard(value, isPath)) continue;
      const inner = { name: key, isPath, depth: place.depth + 1, holder: object, holderShape: shape };
      if (this.within(value, field ? field.shape : shape.otherMember(key), inner)) return true;
    }
    return false;
  }
}
