import type { JsonObject } from "../../json/values.js";
import type { Field, Shape } from "../../schema/shape.js";
import type { Liberty } from "../../syntax/readings.js";
import type { Risk } from "../safety/risk.js";

/** Where a value stands. */
export interface Place {
  /** The field's name; for an item, that of its list. */
  readonly name: string;
  readonly isPath: boolean;
  readonly depth: number;
  /** The object that has the field, and what is expected of that object. */
  readonly holder: JsonObject | undefined;
  readonly holderShape: Shape | undefined;
}

/** A place in the arguments that fails, and what the schema expects there. */
export interface Site extends Place {
  readonly value: unknown;
  /** What is expected; inside a union, one branch of `whole`. */
  readonly shape: Shape;
  readonly whole: Shape;
  /** A JSON Pointer into the arguments as the model sent them. */
  readonly path: string;
  readonly optional: boolean;
  /** How many rules have already rewritten this value. */
  readonly rewrites: number;
  /** Set on a list that a rule has just made, and on its only item. */
  readonly wrapped: "list" | "item" | undefined;
}

export interface Relation {
  when: string;
  fill: JsonObject;
}

/** One tool's `perTool` entry, merged with that of `"*"`. */
export interface ToolConfig {
  readonly risk: Risk | undefined;
  readonly relations: readonly (Relation & { forAllTools: boolean })[];
  readonly paths: ReadonlySet<string>;
  readonly aliases: ReadonlyMap<string, string>;
  readonly valueAliases: ReadonlyMap<string, ReadonlyMap<string, unknown>>;
  readonly placeholders: ReadonlyMap<string, readonly unknown[]>;
  readonly drop: ReadonlySet<string>;
  readonly forbiddenText: ReadonlyMap<string, readonly string[]>;
}

export interface InspectionContext {
  readonly toolName: string;
  readonly config: ToolConfig;
  readonly maxDepth: number;
  /** False while the call may still turn out valid, when a rule must flag sure damage only. */
  readonly isRepairing: boolean;
  allows(liberty: Liberty): boolean;
}

export interface RuleContext extends InspectionContext {
  /** Whether the text that was sent spells this whole number like `2.0` or `2e0`. */
  wasSpelledAsFraction(number: number): boolean;
  /** Whether the value is, or can be repaired to be, right for a field of the site's object. */
  fits(value: unknown, field: Field, site: Site): boolean;
}

/** What is wrong with something that passes the schema. */
export interface Damage {
  code: "bad-path" | "leaked-markup" | "forbidden-text" | "not-allowed" | "misspelled-key" | "unknown-key";
  /** For the model, in place of the code's usual words. */
  message?: string;
  /** A field that is missing because its name and value have ended up inside this one. */
  swallowed?: string;
  /** The value may be meant as it is, so the call goes on if the model insists or cannot be asked. */
  isSuspicion?: boolean;
}

/** Proposed in place of a value: leave the field out. */
export const OMIT = Symbol("omit");

export interface Proposal {
  value: unknown;
  /** This is surely what was meant, so any faults inside it are the ones to report. */
  certain?: boolean;
  /** The value is a new list round what was sent. */
  wraps?: boolean;
  /** Replaces the rule's usual advice. */
  advice?: string;
}

export interface Member {
  readonly key: string;
  readonly value: unknown;
  readonly path: string;
}

export interface Rewrite {
  members: Member[];
  /** An `advice` replaces the rule's usual one. */
  changes: { path: string; advice?: string }[];
}

export interface Fill {
  key: string;
  value: unknown;
  /** The field that was sent, and that needs this one beside it. */
  partner?: string | undefined;
}

/** Every rule has this shape, and the hooks that its work needs. */
export interface Rule {
  readonly name: string;
  /** What it does, in a sentence for people. */
  readonly description: string;
  /** The right form, in words for the model. */
  readonly advice: string;
  /** What models do, with `%` for the field, and what the tool's author can do about it. */
  readonly forAuthors?: readonly [finding: string, remedy: string];
  /** It acts on `perTool`, so tools without an entry skip it. */
  readonly needsConfig?: boolean;
  /** It carries out the user's own instruction. If its value fits, the other rules are not asked. */
  readonly overrules?: boolean;

  /** The departure from JSON that it lets argument text take. */
  readonly allows?: Liberty;
  /** The format of calls in a reply's text that it lets run. */
  readonly recovers?: string;
  /** The offered name that an unknown one stands for. */
  matchName?(sent: string, names: readonly string[]): string | undefined;
  /** Renames, moves or drops the members of an object that fails. */
  rewrite?(members: readonly Member[], site: Site, context: RuleContext): Rewrite | undefined;
  /** The kinds of value that `propose` is asked about. */
  readonly kinds?: number;
  /** A reading of a value that fails. All rules are asked, and those whose reading fits must agree. */
  propose?(site: Site, context: RuleContext): Proposal | undefined;
  /** The next field to add to an object whose values are in order. */
  supply?(object: JsonObject, site: Site, context: RuleContext): Fill | undefined;
  /** A value for a field that the schema demands and the object lacks. */
  fill?(field: Field, object: JsonObject): unknown;

  // The hooks below run on valid calls too. What they flag must be repaired, or the call is refused.

  /** Characters of which a path, or any text, must hold one to be worth `inspectText`. Without marks, all text is. */
  readonly marks?: { readonly path?: string; readonly text?: string };
  /** A rule that flags text and has no `propose` refuses it, whatever other rules could make of it. */
  inspectText?(text: string, place: Place, context: InspectionContext): Damage | undefined;
  /** Asked about each key that is no declared field. `place` is that of the object. */
  inspectKey?(
    key: string,
    object: JsonObject,
    shape: Shape,
    place: Place,
    context: InspectionContext,
  ): Damage | undefined;
  inspectObject?(object: JsonObject, shape: Shape, place: Place, context: InspectionContext): boolean;
}
