import type { Rated, Totals } from "./api.js";

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export function count(number: number): string {
  return number.toLocaleString("en");
}

export function plural(number: number, noun: string): string {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function tokens(number: number): string {
  return COMPACT.format(number).replace("K", "k");
}

/** Only none is 0%, and only all is 100%. */
export function percent(part: number, whole = 1): string {
  const share = part / Math.max(1, whole);
  if (share <= 0 || share >= 1) return `${Math.round(100 * share)}%`;
  if (share < 0.001) return "<0.1%";
  return share > 0.999 ? ">99.9%" : `${(100 * share).toFixed(share < 0.1 || share > 0.99 ? 1 : 0)}%`;
}

export function moment(time: number, parts: Intl.DateTimeFormatOptions = {}): string {
  const year = new Date(time).getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return new Date(time).toLocaleString(undefined, { year, month: "short", day: "numeric", ...parts });
}

export const CLOCK = { hour: "numeric", minute: "2-digit" } as const;

/** The outcomes that make up the malformed calls, the worst first. Each is also the name of a colour. */
export const OUTCOMES = ["rejected", "tolerated", "repaired"] as const;

export function malformed(totals: Totals): number {
  return totals.repaired + totals.tolerated + totals.rejected;
}

export function slipsText({ slipRate, checked }: Rated): string {
  return checked === 0 && slipRate === 0 ? "?" : percent(slipRate);
}

export function failedText({ failureRate }: Rated): string {
  return failureRate === null ? "failures not known" : `${percent(failureRate)} failed`;
}

export function checked(totals: Totals): number {
  return totals.calls - totals.unchecked;
}

/** In observe mode nothing is repaired or rejected. */
export function outcomeLabel(outcome: string, isObserved: boolean): string {
  return isObserved && (outcome === "repaired" || outcome === "rejected") ? `would have been ${outcome}` : outcome;
}

export function isAllObserved({ observed, calls }: Totals): boolean {
  return observed > 0 && observed === calls;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
