import { pointerKeys, valueAt } from "../../json/pointer.js";
import { asObject, deepEqual, isEmpty, isObject } from "../../json/values.js";
import type { Shape } from "../../schema/shape.js";
import { type Damage, OMIT, type Site } from "../rules/types.js";
import type { Repair } from "../types.js";

/** A fault that is left, kept raw: only the few that are shown get put into words. */
export interface Finding {
  kind: "value" | "ambiguous" | "missing" | "key";
  path: string;
  /** What the place expects; for a key, the object that holds it. */
  shape: Shape;
  /** For a discriminating field, what each branch expects of it. */
  choices?: Shape[];
  /** What came; for a key, the key; for a missing field, the partner that demands it. */
  value: unknown;
  optional?: boolean;
  /** What a rule has found wrong with it. */
  damage?: Damage | undefined;
  /** For a missing field, the key under which it was sent. */
  landedIn?: string | undefined;
}

/** One way to read a value: the result, what it took, and what is still wrong. */
export class Attempt {
  value: unknown;
  readonly repairs: Repair[] = [];
  readonly findings: Finding[] = [];

  get isClean(): boolean {
    return this.findings.length === 0;
  }

  /** Takes over another attempt's repairs and findings, and returns its value. */
  adopt(other: Attempt): unknown {
    for (const repair of other.repairs) this.repairs.push(repair);
    for (const finding of other.findings) this.findings.push(finding);
    return other.value;
  }

  /** Adopts the reading of a site, or notes that it has none. Returns the value that stands there now. */
  conclude(site: Site, reading: Attempt | "ambiguous" | undefined, damage?: Damage): unknown {
    if (reading instanceof Attempt) return this.adopt(reading);
    const { path, shape, value, optional } = site;
    this.findings.push({ kind: reading ?? "value", path, shape, value, optional, damage });
    return value;
  }
}

/** The clean attempt, if all clean ones agree and no other failed only for having two readings itself. */
export function soleReading(all: readonly Attempt[], sent: unknown): Attempt | "ambiguous" | undefined {
  // Leaving out a whole object of empty values is the last resort.
  const keepsObject =
    all.length > 1 && isObject(sent) && !isEmpty(sent) && all.some(({ isClean, value }) => isClean && value !== OMIT);
  const attempts = keepsObject ? all.filter(({ value }) => value !== OMIT) : all;
  let sole: Attempt | undefined;
  let hasRival = false;
  for (const attempt of attempts) {
    if (!attempt.isClean) hasRival ||= attempt.findings.every(({ kind }) => kind === "ambiguous");
    else if (!sole) sole = attempt;
    else hasRival ||= !deepEqual(sole.value, attempt.value);
  }
  return sole && hasRival ? "ambiguous" : sole;
}

/** A copy of the arguments without the members that these findings or repairs point to. */
export function withoutPlaces(root: unknown, places: readonly { path: string }[]): unknown {
  const copy = structuredClone(root);
  for (const keys of places.map(({ path }) => pointerKeys(path)))
    delete asObject(valueAt(copy, keys.slice(0, -1)))[keys.at(-1) as string];
  return copy;
}
