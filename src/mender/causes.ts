import type { MendResult, Problem, Repair } from "./types.js";

/** A result of `mend`, or a call that was stored with its repairs and problems. */
interface Judged {
  outcome: MendResult["outcome"] | "tolerated";
  repairs?: readonly Pick<Repair, "rule" | "path">[];
  problems?: readonly Pick<Problem, "code" | "path">[];
}

/** Why a call was not valid as sent: the rule of each repair and the code of each problem, with their places. */
export function causesOf({ repairs = [], problems = [] }: Judged): { name: string; path: string }[] {
  return [
    ...repairs.map(({ rule, path }) => ({ name: rule, path })),
    ...problems.map(({ code, path }) => ({ name: code, path })),
  ];
}

/** Each cause once, however many places it has. */
export function causeNames(judged: Judged): string[] {
  return judged.outcome === "valid" ? [] : [...new Set(causesOf(judged).map(({ name }) => name))];
}
