import { isSlip } from "../../history/causes.js";
import type { RepairOptions } from "../../mender/types.js";
import { CAUSE_ADVICE } from "../../report/advice.js";
import { type CallWithTool, storedCalls } from "../../telemetry/store/call-queries.js";
import { malformed } from "../../telemetry/store/count-queries.js";
import type { Filter, PairStats } from "../../telemetry/types.js";
import { bothEnds, plural } from "../../text/display.js";
import { adviseAuthors, checkedCalls } from "../learn/advice.js";
import { describeLesson } from "../learn/lessons.js";
import { perToolWith, suggestEntries } from "../learn/suggest.js";
import { remedyFor } from "./causes.js";
import type { NextStep } from "./page/api.js";
import type { Source } from "./source.js";

/** Each suggestion is tried on every call, and the page must not wait for that. */
const MAX_EVIDENCE = 1000;
const MAX_ADVICE = 2;
const MAIN_SHARE = 0.25;
const RARE_SHARE = 0.1;
/** The problems that a `perTool` entry can remove, once a correction shows how. */
const TEACHABLE = new Set(["unknown-key", "not-allowed"]);

function configSteps(stored: CallWithTool[], config: RepairOptions): NextStep[] {
  const suggestions = suggestEntries(stored, config);
  if (suggestions.length === 0) return [];
  const entries = suggestions.map(
    (suggestion) => `${describeLesson(suggestion)} (repairs ${plural(suggestion.fixes, "stored call")})`,
  );
  const warning = suggestions.some(({ needsReview }) => needsReview)
    ? " Check it first: it discards, replaces or adds a value for a tool that may write."
    : "";
  const snippet = JSON.stringify({ perTool: perToolWith(suggestions, {}) });
  return [{ kind: "config", text: `Have toolmend ${entries.join(", and ")}.${warning}`, snippet }];
}

/** Advice on a rare problem would distract from the usual one. */
function mainProblems(pair: PairStats): string[] {
  return Object.entries(pair.problems)
    .filter(([, calls]) => calls >= MAIN_SHARE * (malformed(pair) - pair.repaired))
    .map(([code]) => code);
}

function correctionSteps(stored: CallWithTool[], pair: PairStats, { config }: Source): NextStep[] {
  const teachable = mainProblems(pair).filter((code) => TEACHABLE.has(code));
  const example = stored.findLast(
    ({ call }) =>
      call.replayable &&
      call.status !== "succeeded" &&
      (call.retry ?? call.correction) === null &&
      call.problems.some(({ code }) => teachable.includes(code)),
  );
  if (!example) return [];
  const text = "Enter the right arguments for one call, and an entry for your config may appear here.";
  const flag = config.home === undefined ? "" : " --config FILE";
  return [{ kind: "user", text, snippet: `toolmend correct ${example.call.id} '{...}'${flag}` }];
}

function failsRarely({ failed, calls, repairedFailed, repaired }: PairStats): boolean {
  return failed <= RARE_SHARE * calls && repairedFailed <= RARE_SHARE * repaired;
}

/** What the usual causes of a pair's failures call for. Invalid calls have advice of their own. */
function failureSteps({ causes, slips, failed, repaired, repairedFailed }: PairStats): NextStep[] {
  const remedies = Object.entries(causes)
    .filter(([cause, calls]) =>
      isSlip(cause) ? calls >= MAIN_SHARE * slips : cause === "timeout" && calls >= MAIN_SHARE * failed,
    )
    .flatMap(([cause]) => (cause === "invalid-call" ? [] : (CAUSE_ADVICE[cause]?.[1] ?? [])));
  if (repairedFailed > MAIN_SHARE * repaired)
    remedies.unshift(
      `${repairedFailed} of ${plural(repaired, "repaired call")} then failed. Open them to see whether the repair was right.`,
    );
  return remedies.slice(0, MAX_ADVICE).map((text) => ({ kind: "user", text }));
}

function toolErrorSteps(stored: CallWithTool[], pair: PairStats): NextStep[] {
  const { other = 0, unknown = 0 } = pair.causes;
  const error = stored.findLast(({ call }) => call.error && (call.cause ?? "other") === "other")?.call.error;
  if (!error || other + unknown < MAIN_SHARE * (pair.slips + pair.failed - pair.malformedFailed)) return [];
  return [{ kind: "user", text: `Read the tool's own errors. The latest is: ${bothEnds(error, 160)}` }];
}

function stepsFromCounts(pair: PairStats, { fromLogs }: Source): NextStep[] {
  const { observed, calls, repaired } = pair;
  const remedies = mainProblems(pair).flatMap((code) => remedyFor(code) ?? []);
  const switchOn = fromLogs ? "Start the agent with `toolmend run`" : "Leave observe mode";
  if (observed === calls && repaired > 0)
    remedies.unshift(`${switchOn}, and toolmend repairs calls like ${repaired === 1 ? "this one" : "these"}.`);
  return remedies.slice(0, MAX_ADVICE).map((text) => ({ kind: "user", text }));
}

/** What `suggest` makes of one pair's stored calls, and what its counts alone call for. */
export function nextSteps(source: Source, filter: Filter, pair: PairStats): NextStep[] {
  const { reader, config, fromLogs } = source;
  const scope = { ...filter, model: pair.model, tool: pair.tool };
  const stored = [...storedCalls(reader, { ...scope, limit: MAX_EVIDENCE })].reverse();
  const entries = configSteps(stored, config);
  const steps: NextStep[] = [
    ...entries,
    ...stepsFromCounts(pair, source),
    ...failureSteps(pair),
    ...toolErrorSteps(stored, pair),
    // `correct` would take the id of a log's call for that of another call, in the user's own store.
    ...(entries.length === 0 && !fromLogs ? correctionSteps(stored, pair, source) : []),
    ...adviseAuthors(stored, () => checkedCalls(reader, scope))
      .filter(({ evidence }) => evidence >= RARE_SHARE * pair.slips)
      .slice(0, entries.length > 0 ? 1 : MAX_ADVICE)
      .map(({ text }): NextStep => ({ kind: "author", text: `${text}.` })),
  ];
  const isMended = pair.observed === 0 && pair.repaired === pair.slips && pair.repaired > 0 && failsRarely(pair);
  if (isMended) return [{ kind: "user", text: "Nothing is urgent: every malformed call was repaired." }, ...steps];
  if (steps.length > 0) return steps;
  const text =
    stored.length > 0
      ? "Open the calls to see what went wrong."
      : 'Advice needs stored calls, and there are none. They expire, and a program keeps them only with `store: "calls"`.';
  return [{ kind: "user", text }];
}
