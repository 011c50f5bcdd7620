import type { RepairOptions } from "../../mender/types.js";
import { type CallWithTool, storedCalls } from "../../telemetry/store/call-queries.js";
import { malformed, pairStats } from "../../telemetry/store/count-queries.js";
import type { Filter, PairStats } from "../../telemetry/types.js";
import { clip, plural } from "../../text/display.js";
import { adviseAuthors } from "../learn/advice.js";
import { describeLesson } from "../learn/lessons.js";
import { perToolWith, suggestEntries } from "../learn/suggest.js";
import { remedyFor } from "./causes.js";
import type { NextStep } from "./page/api.js";
import type { Source } from "./source.js";

/** Each suggestion is tried on every call, and the page must not wait for that. */
const MAX_EVIDENCE = 1000;
const MAX_ADVICE = 2;
const MAIN_SHARE = 0.25;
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

function toolErrorSteps(stored: CallWithTool[], pair: PairStats): NextStep[] {
  const error = stored.findLast(({ call }) => call.error)?.call.error;
  if (!error || pair.toolErrors < malformed(pair)) return [];
  return [{ kind: "user", text: `Read the tool's own errors. The latest is: ${clip(error, 160)}` }];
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
  // Counts outlive stored calls, so where some are gone, shares are taken over the time that both cover.
  const since = Math.min(...stored.map(({ call }) => call.time));
  const isWhole = stored.length === 0 || stored.length >= malformed(pair);
  const calls = isWhole ? pair.calls : (pairStats(reader, { ...scope, since })[0]?.calls ?? 0);
  const entries = configSteps(stored, config);
  const steps: NextStep[] = [
    ...entries,
    ...stepsFromCounts(pair, source),
    ...toolErrorSteps(stored, pair),
    // `correct` would take the id of a log's call for that of another call, in the user's own store.
    ...(entries.length === 0 && !fromLogs ? correctionSteps(stored, pair, source) : []),
    ...adviseAuthors(stored, () => calls)
      .slice(0, entries.length > 0 ? 1 : MAX_ADVICE)
      .map(({ text }): NextStep => ({ kind: "author", text: `${text}.` })),
  ];
  const isMended = pair.observed === 0 && pair.repaired === malformed(pair) && pair.toolErrors < pair.repaired;
  if (isMended) return [{ kind: "user", text: "Nothing is urgent: every malformed call was repaired." }, ...steps];
  if (steps.length > 0) return steps;
  const text =
    stored.length > 0
      ? "Open the calls to see what went wrong."
      : 'Advice needs stored calls, and there are none. They expire, and a program keeps them only with `store: "calls"`.';
  return [{ kind: "user", text }];
}
