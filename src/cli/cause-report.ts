import { type Advice, CAUSE_ADVICE, REPLY_ADVICE } from "../report/advice.js";
import { formatCsv, percent } from "../report/cells.js";
import { formatNamedRows } from "../report/columns.js";
import type { CauseRow, CauseTotal } from "../telemetry/store/cause-queries.js";
import { UNKNOWN } from "../telemetry/store/tally.js";
import type { FailedReplyStats } from "../telemetry/types.js";
import { plural } from "../text/display.js";

const LEADING_CAUSES = 3;

const inWords = (advice: Advice | undefined): string => advice?.join(" ").replaceAll("`", "") ?? "";

function parted(totals: readonly CauseTotal[]): [slips: CauseTotal[], rest: CauseTotal[]] {
  return [totals.filter(({ isSlip }) => isSlip), totals.filter(({ isSlip }) => !isSlip)];
}

/** One table for the model's slips, and one for the other failures. */
export function causeTables(totals: readonly CauseTotal[]): string[] {
  const table = (heading: string, some: CauseTotal[]): string =>
    formatNamedRows(
      { names: [heading], figures: ["calls", "share"] },
      some.map(({ cause, calls, share, usualTool }) => ({
        names: [`${cause}, mostly in ${usualTool}`],
        figures: [calls, percent(share)],
        details: inWords(CAUSE_ADVICE[cause]),
      })),
    );
  const [slips, rest] = parted(totals);
  return [
    ...(slips.length > 0 ? [table("the model's slips", slips)] : []),
    ...(rest.length > 0 ? [table("other failures", rest)] : []),
  ];
}

export function causeCsv(rows: readonly CauseRow[]): string {
  return formatCsv(
    ["cause", "model", "tool", "calls"],
    rows.map(({ cause, model, tool, calls }) => [cause, model, tool, calls]),
  );
}

export function leadingCauses(totals: readonly CauseTotal[]): string[] {
  const sum = (some: readonly CauseTotal[]): number => some.reduce((count, { calls }) => count + calls, 0);
  const line = (label: string, some: CauseTotal[]): string[] => {
    const named = some.slice(0, LEADING_CAUSES).map(({ cause, calls }) => `${cause} ${calls}`);
    const more = some.length > LEADING_CAUSES ? ", …" : "";
    return some.length > 0 ? [`  ${sum(some)} ${label}: ${named.join(", ")}${more}`] : [];
  };
  const [slips, rest] = parted(totals.filter(({ cause }) => cause !== UNKNOWN));
  const old = sum(totals.filter(({ cause }) => cause === UNKNOWN));
  if (totals.length === 0) return [];
  return [
    `${plural(sum(totals), "call")} failed. --by cause says what to do about each cause.`,
    ...line("by the model's slips", slips),
    ...line("otherwise", rest),
    ...(old > 0 ? [`  ${old} with no cause, since an older toolmend counted them`] : []),
  ];
}

/** Each cause is explained below its first row. */
export function failedReplyTable(replies: readonly FailedReplyStats[]): string {
  return formatNamedRows(
    { names: ["model", "server"], figures: ["cause", "failed replies", "rescued"] },
    replies.map(({ model, server, cause, count, rescued }, index) => ({
      names: [model, server],
      figures: [cause, count, rescued],
      details: replies.findIndex((other) => other.cause === cause) === index ? inWords(REPLY_ADVICE[cause]) : "",
    })),
  );
}
