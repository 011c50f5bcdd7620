import { childPointer } from "../../json/pointer.js";
import { isContainer, isObject } from "../../json/values.js";
import { Kind, kindOf } from "../../schema/kinds.js";
import type { Field, Shape } from "../../schema/shape.js";
import { fractionsIn } from "../../syntax/numbers.js";
import type { Liberty } from "../../syntax/readings.js";
import { MAX_DEPTH, sizeOf } from "../limits.js";
import { type Damage, OMIT, type Place, type Proposal, type Rule, type Site, type ToolConfig } from "../rules/types.js";
import type { Tool } from "../tool.js";
import { Attempt, type Finding, soleReading } from "./attempt.js";
import { Hazards, ROOT_PLACE } from "./hazards.js";
import { type ObjectWalker, repairObject } from "./repair-object.js";
import { repairUnion } from "./repair-union.js";
import { siteAfter, siteAt } from "./sites.js";
import { membersTakenByZod, omitWhatZodRefuses, type TakenByZod } from "./zod-issues.js";

const MAX_REWRITES = 5;
const FREE_STEPS = 50_000;
const STEPS_PER_CHARACTER = 16;
const PATH_CHARACTERS_PER_STEP = 32;

/** Thrown when nested unions multiply the readings of a call beyond what its size warrants. */
export class TooManyReadings extends Error {}

/** The faults of the arguments exactly as they are. */
export function findFaults(args: unknown, tool: Tool): Finding[] {
  return new Walk(tool, args, { sent: args, mayRepair: false }).run().findings;
}

/** Repairs what it can, and lists what is left. `sent` is the text that the arguments were read from, if any. */
export function repairInPart(args: unknown, tool: Tool, sent = args): Attempt {
  return new Walk(tool, args, { sent, mayRepair: true }).run();
}

/** Descends to the places that fail, and there tries every rule. It never changes what it is given. */
class Walk implements ObjectWalker {
  readonly toolName: string;
  readonly config: ToolConfig;
  readonly maxDepth = MAX_DEPTH;
  readonly isRepairing = true;
  readonly mayRepair: boolean;
  readonly hazards: Hazards;
  readonly #sent: unknown;
  readonly #isTakenByZod: TakenByZod | undefined;
  #unionAttempts: Map<object, [Site, Attempt][]> | undefined;
  #fractions: Set<number> | undefined;
  #steps = 0;
  #maxSteps = FREE_STEPS;

  constructor(
    readonly tool: Tool,
    private readonly args: unknown,
    { sent, mayRepair }: { sent: unknown; mayRepair: boolean },
  ) {
    this.toolName = tool.toolName;
    this.config = tool.config;
    this.mayRepair = mayRepair;
    this.hazards = Hazards.duringRepair(tool);
    this.#sent = sent;
    this.#isTakenByZod = tool.zod && membersTakenByZod(args, tool.zod);
  }

  run(): Attempt {
    const { tool } = this;
    const attempt = new Attempt();
    attempt.value = this.repair(
      siteAt(ROOT_PLACE, { value: this.args, shape: tool.shape, path: "", optional: false }),
      attempt,
    );
    if (tool.zod && this.mayRepair && attempt.isClean) omitWhatZodRefuses(attempt, tool, tool.zod, this);
    return attempt;
  }

  wasSpelledAsFraction(number: number): boolean {
    this.#fractions ??= fractionsIn(typeof this.#sent === "string" ? this.#sent : JSON.stringify(this.#sent));
    return this.#fractions.has(number);
  }

  allows(liberty: Liberty): boolean {
    return this.hazards.allows(liberty);
  }

  fits(value: unknown, field: Field, site: Site): boolean {
    const place = {
      name: field.name,
      isPath: field.isPath,
      depth: site.depth + 1,
      holder: undefined,
      holderShape: site.shape,
    };
    return this.#attempt(siteAt(place, { value, shape: field.shape, path: "", optional: false })).isClean;
  }

  isSettled(value: unknown, shape: Shape, place: Place, sentHolder?: unknown): boolean {
    return (
      (shape.accepts(value) || this.#isTakenByZod?.(sentHolder, place.name, value) === true) &&
      !this.hazards.within(value, shape, place)
    );
  }

  #attempt(site: Site, attempt = new Attempt()): Attempt {
    const { value } = site;
    attempt.value = value === OMIT || this.isSettled(value, site.shape, site) ? value : this.repair(site, attempt);
    return attempt;
  }

  repair(site: Site, into: Attempt): unknown {
    this.#countSteps(site);
    const { value, shape } = site;
    const flagged = typeof value === "string" && shape.accepts(value) ? this.hazards.inText(value, site) : undefined;
    if (flagged && !flagged.rule.propose) return into.conclude(site, undefined, flagged.damage);
    const overruled = this.#overruled(site);
    if (overruled) return into.adopt(overruled);
    if (shape.branches) return into.adopt(this.#unionAttempt(site, shape.branches));

    const attempts: Attempt[] = [];
    let likeliest: Attempt | undefined;
    if (isContainer(value) && shape.admits(kindOf(value))) {
      likeliest = new Attempt();
      likeliest.value = isObject(value)
        ? repairObject(value, site, likeliest, this)
        : this.#repairItems(value, site, likeliest);
      // A list may have a rival reading as a whole: `[1, 2]` for rows is one row or two.
      if (likeliest.isClean && isObject(value)) return into.adopt(likeliest);
      attempts.push(likeliest);
    }
    if (this.mayRepair && site.rewrites < MAX_REWRITES && site.wrapped !== "list" && site.depth < MAX_DEPTH) {
      for (const { rule, propose } of this.tool.rules.proposers(kindOf(value))) {
        const proposal = propose(site, this);
        if (!proposal || evadesLimit(site, proposal)) continue;
        const attempt = this.#tryProposal(site, proposal, rule);
        if (proposal.certain) likeliest ??= attempt;
        attempts.push(attempt);
      }
    }
    const reading = soleReading(attempts, value) ?? likeliest;
    return into.conclude(site, reading, reading ? undefined : (flagged?.damage ?? this.#leakIn(site)));
  }

  /** A number that has swallowed the next field is more than a value of the wrong type. */
  #leakIn(site: Site): Damage | undefined {
    const damage = typeof site.value === "string" ? this.hazards.inText(site.value, site)?.damage : undefined;
    return damage?.swallowed ? damage : undefined;
  }

  /** Each repair and each finding carries its path, so a huge key above many of them is work too. */
  #countSteps({ path }: Site): void {
    this.#steps += 1 + Math.floor(path.length / PATH_CHARACTERS_PER_STEP);
    if (this.#steps < this.#maxSteps) return;
    if (this.#maxSteps > FREE_STEPS) throw new TooManyReadings();
    this.#maxSteps += STEPS_PER_CHARACTER * sizeOf(this.#sent);
  }

  #tryProposal(site: Site, proposal: Proposal, rule: Rule): Attempt {
    const attempt = new Attempt();
    attempt.repairs.push({ rule: rule.name, path: site.path, advice: proposal.advice ?? rule.advice });
    return this.#attempt(siteAfter(site, proposal), attempt);
  }

  /** The first reading that fits, from a custom rule or a configured alias. */
  #overruled(site: Site): Attempt | undefined {
    if (!this.mayRepair || site.shape !== site.whole || site.rewrites >= MAX_REWRITES) return undefined;
    for (const rule of this.tool.rules.overruling) {
      const proposal = (rule.kinds ?? 0) & kindOf(site.value) ? rule.propose(site, this) : undefined;
      const attempt = proposal && this.#tryProposal(site, proposal, rule);
      if (attempt?.isClean) return attempt;
    }
    return undefined;
  }

  #repairItems(items: unknown[], site: Site, into: Attempt): unknown[] {
    const { shape, name, isPath, holder, holderShape } = site;
    const place = { name, isPath, depth: site.depth + 1, holder, holderShape };
    const repaired = Array.from(items, (value, index) => {
      if (this.isSettled(value, shape.item(index), place)) return value;
      const item = siteAt(place, {
        value,
        shape: shape.item(index),
        path: childPointer(site.path, index),
        optional: false,
      });
      return this.repair(site.wrapped === "list" ? { ...item, path: site.path, wrapped: "item" } : item, into);
    });
    const hasWrongLength =
      items.length < Number(shape.keyword("minItems")) || items.length > Number(shape.keyword("maxItems"));
    if (hasWrongLength || (into.isClean && !shape.accepts(repaired))) {
      into.findings.push({ kind: "value", path: site.path, shape, value: repaired });
    }
    return repaired;
  }

  /** Each branch of an outer union reaches the same inner one, which would multiply the work at every level. */
  #unionAttempt(site: Site, branches: Shape[]): Attempt {
    const { value, shape } = site;
    const isShared = isContainer(value) && site.rewrites === 0 && site.whole === shape;
    const earlier = isShared ? (this.#unionAttempts?.get(value) ?? []) : [];
    const same = earlier.find(([other]) => isSamePlace(other, site));
    if (same) return same[1];
    const attempt = new Attempt();
    attempt.value = repairUnion(site, branches, attempt, (branch) => this.#attempt(branch));
    if (isShared) {
      this.#unionAttempts ??= new Map();
      this.#unionAttempts.set(value, [...earlier, [site, attempt]]);
    }
    return attempt;
  }
}

function isSamePlace(a: Site, b: Site): boolean {
  return a.shape === b.shape && a.path === b.path && a.optional === b.optional && a.wrapped === b.wrapped;
}

/** Under a schema that names no type, such as `{ maxLength: 3 }`, any other type would pass without being right. */
function evadesLimit({ shape, value }: Site, proposal: Proposal): boolean {
  return shape.kinds === Kind.any && proposal.value !== OMIT && kindOf(proposal.value) !== kindOf(value);
}
