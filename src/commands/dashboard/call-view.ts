import { readablePath } from "../../json/pointer.js";
import { deepEqual } from "../../json/values.js";
import { causeNames } from "../../mender/causes.js";
import { mendArguments } from "../../mender/mend-arguments.js";
import { diffArguments } from "../../report/call-diff.js";
import { plainTool } from "../../telemetry/redaction/faithful.js";
import type { CallWithTool } from "../../telemetry/store/call-queries.js";
import { wordsFor } from "../../telemetry/store/call-wording.js";
import type { Outcome, StoredCall } from "../../telemetry/types.js";
import { failureCause, problemCause, ruleCause } from "./causes.js";
import type { CallView } from "./page/api.js";

const VERDICTS: Record<Outcome, string> = {
  repaired: "toolmend repaired this call and sent it on.",
  rejected: "toolmend rejected this call.",
  tolerated: "toolmend sent this call on as it was, since tools often accept such a fault.",
  valid: "This call was valid, and went on unchanged.",
  unchecked: "toolmend could not check this call, so it went on unchanged.",
};

const FATES: Record<NonNullable<StoredCall["fate"]>, string> = {
  "asked-again": "toolmend could not repair this call, and asked the model again in a hidden request.",
  withheld: "toolmend could not repair this call, and withheld it. The agent got the message in its place.",
  "passed-on": "toolmend could not repair this call and did not ask again, so the model got no message from it.",
};

export function sentText(call: StoredCall): string {
  return call.sentText ?? (typeof call.arguments === "string" ? call.arguments : JSON.stringify(call.arguments));
}

function verdictOn({ outcome, status, fate }: StoredCall, observed: boolean): string {
  const verdict =
    observed && outcome !== "valid" && outcome !== "unchecked"
      ? `toolmend only looked at this call, and changed nothing. It would have been ${outcome}.`
      : fate
        ? FATES[fate]
        : VERDICTS[outcome];
  return status === null ? verdict : `${verdict} The tool ${status === "failed" ? "returned an error" : "succeeded"}.`;
}

/** Today's words for a call that was stored without its own, if today's rules find the same faults in it. */
function wordedAgain({ call, tool }: CallWithTool): string | null {
  if (!tool || !call.replayable) return null;
  const result = mendArguments(plainTool(tool), call.arguments, call.truncated);
  const isSame = deepEqual(causeNames(result).sort(), causeNames(call).sort());
  return isSame ? wordsFor(result, call.outcome === "tolerated") : null;
}

function toldView(stored: CallWithTool, observed: boolean): CallView["told"] {
  const { told, fate } = stored.call;
  const text = told === undefined ? wordedAgain(stored) : told;
  const toWhom = fate === "withheld" ? "What the agent got in its place" : "What the model was told";
  const title = observed ? "What the model would have been told" : toWhom;
  return text === null
    ? null
    : { title: told === undefined ? `${title}, worded again from the stored call` : title, text };
}

function diffsOf(call: StoredCall, observed: boolean): CallView["diffs"] {
  const repair = observed ? "Would have been repaired" : "Sent → repaired";
  if (call.change)
    return [{ title: `${repair}, in outline`, lines: diffArguments(call.change.before, call.change.after, Infinity) }];
  const laterForms = {
    [repair]: call.repairedArguments,
    "Sent → the model's retry": call.retry,
    "Sent → correction": call.correction,
  };
  const given = Object.entries(laterForms).filter(([, args]) => args !== null);
  return (given.length > 0 ? given : [["Sent", undefined] as const]).map(([title, args]) => ({
    title,
    lines: diffArguments(sentText(call), args, Infinity),
  }));
}

export function callView(stored: CallWithTool, observed: boolean): CallView {
  const { call } = stored;
  const { id, time, model, server, tool, name, outcome, status, error } = call;
  const findings: CallView["findings"] = [
    ...call.repairs.map(({ rule, path }) => ({ ...ruleCause(rule), place: readablePath(path) })),
    ...call.problems.map(({ code, path, expected }) => ({
      ...problemCause(code),
      place: readablePath(path),
      expected,
    })),
  ];
  const caveats = [
    ...(call.redacted ? ["Values that look like secrets are redacted."] : []),
    ...(call.capped ? ["The arguments were over the size cap; this is an outline."] : []),
    ...(call.told === null && !call.fate && findings.length > 0
      ? ["The gateway adds no note for the model to a call that goes on."]
      : []),
  ];
  return {
    ...{ id, time, model, server, tool, name, outcome, observed, status, error, findings, caveats },
    verdict: verdictOn(call, observed),
    causes: causeNames(call),
    failure: call.cause ? failureCause(call.cause) : null,
    source: call.source ?? null,
    diffs: diffsOf(call, observed),
    sent: sentText(call),
    told: toldView(stored, observed),
    remarks: [
      ...(name === tool ? [] : [`Called as ${name}`]),
      ...findings.map(
        ({ name: cause, place, expected }) =>
          cause + (place && ` at ${place}`) + (expected ? `: expected ${expected}` : ""),
      ),
      ...(error === null ? [] : [`The tool said: ${error}`]),
      ...caveats,
    ],
  };
}
