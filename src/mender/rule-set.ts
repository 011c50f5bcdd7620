import { Kind } from "../schema/kinds.js";
import type { Liberty } from "../syntax/readings.js";
import type { Rule } from "./rules/types.js";

type With<Hook extends keyof Rule> = Rule & Required<Pick<Rule, Hook>>;

/** A rule with its `propose` already looked up. Rules have different sets of fields, which makes that slow in V8. */
export interface Proposer {
  rule: Rule;
  propose: NonNullable<Rule["propose"]>;
}

function anyOf(characters: string): RegExp {
  return new RegExp(`[${characters.replace(/[[\]^-]/g, "\\$&")}]`);
}

/** The characters of which text must hold one before these rules inspect it. */
class Marks {
  readonly #inText: RegExp;
  readonly #inPath: RegExp;

  constructor(rules: readonly Rule[]) {
    const seesAll = rules.some(({ marks }) => !marks);
    const inText = rules.map(({ marks }) => marks?.text ?? "").join("");
    this.#inText = seesAll ? /^/ : anyOf(inText);
    this.#inPath = seesAll ? /^/ : anyOf(inText + rules.map(({ marks }) => marks?.path ?? "").join(""));
  }

  areIn(text: string, isPath: boolean): boolean {
    return (isPath ? this.#inPath : this.#inText).test(text);
  }
}

/** The rules in force, sorted by their hooks. */
export class RuleSet {
  readonly rewriting: readonly With<"rewrite">[];
  readonly supplying: readonly With<"supply">[];
  readonly filling: readonly With<"fill">[];
  readonly inspectingText: readonly { rule: With<"inspectText">; marks: Marks }[];
  readonly inspectingKeys: readonly With<"inspectKey">[];
  readonly inspectingObjects: readonly With<"inspectObject">[];
  readonly matchingNames: readonly With<"matchName">[];
  readonly overruling: readonly With<"propose">[];
  readonly #proposers: ReadonlyMap<number, Proposer[]>;
  readonly #recovering: readonly Rule[];
  readonly #byLiberty: ReadonlyMap<Liberty | undefined, Rule>;
  /** The marks of all rules together. Nearly all text has none, so one test spares a valid call every rule. */
  readonly marks: Marks;

  constructor(rules: readonly Rule[]) {
    const having = <Hook extends keyof Rule>(hook: Hook): With<Hook>[] =>
      rules.filter((rule): rule is With<Hook> => rule[hook] !== undefined);
    this.rewriting = having("rewrite");
    this.supplying = having("supply");
    this.filling = having("fill");
    this.inspectingText = having("inspectText").map((rule) => ({ rule, marks: new Marks([rule]) }));
    this.marks = new Marks(having("inspectText"));
    this.inspectingKeys = having("inspectKey");
    this.inspectingObjects = having("inspectObject");
    this.matchingNames = having("matchName");
    this.overruling = having("propose").filter(({ overrules }) => overrules);
    this.#proposers = new Map(
      Object.values(Kind).map((kind) => [
        kind,
        having("propose")
          .filter(({ kinds = 0, overrules }) => kinds & kind && !overrules)
          .map((rule) => ({ rule, propose: rule.propose.bind(rule) })),
      ]),
    );
    this.#recovering = having("recovers");
    this.#byLiberty = new Map(rules.map((rule) => [rule.allows, rule]));
  }

  proposers(kind: number): readonly Proposer[] {
    return this.#proposers.get(kind) ?? [];
  }

  recovering(format: string): Rule | undefined {
    return this.#recovering.find(({ recovers }) => recovers === format);
  }

  allowing(liberty: Liberty): Rule | undefined {
    return this.#byLiberty.get(liberty);
  }

  /** The offered name that an unknown one stands for, and the rule that says so. */
  matchName(sent: string, names: readonly string[]): { name: string; rule: Rule } | undefined {
    for (const rule of this.matchingNames) {
      const name = rule.matchName(sent, names);
      if (name !== undefined) return { name, rule };
    }
    return undefined;
  }
}
