import { addTo } from "../../json/lists.js";
import { readablePath, withAnyIndex } from "../../json/pointer.js";
import { clip, quoteKey } from "../../text/display.js";
import type { MendResult, Problem, Repair } from "../types.js";
import type { Finding } from "../walk/attempt.js";
import { toProblem } from "./problems.js";

export const MAX_NOTE_LENGTH = 500;
export const MAX_MESSAGE_LENGTH = 1500;
const MAX_PROBLEMS = 100;
const MAX_LINES = 20;
const PLACES_PER_ADVICE = 3;
const ROOM_FOR_TAIL = 30;

export type Rejection = Extract<MendResult, { outcome: "rejected" }>;

function place(path: string): string {
  return quoteKey(readablePath(path));
}

/** The repairs as a list of places with their right form. */
export function adviceFor(repairs: readonly Repair[]): string {
  const pathsByAdvice = new Map<string, string[]>();
  for (const { advice, path } of repairs) addTo(pathsByAdvice, advice, path);
  let text = "";
  let left = pathsByAdvice.size;
  for (const [advice, paths] of pathsByAdvice) {
    let places = "";
    for (let index = 0; index < paths.length && index < PLACES_PER_ADVICE; index++) {
      if (paths[index]) places += `${places && ", "}${place(paths[index] as string)}`;
    }
    if (paths.length > PLACES_PER_ADVICE) places += ` and ${paths.length - PLACES_PER_ADVICE} more`;
    // The backtick is tested first since comparing with joined text is slow.
    const namesThemItself = advice.endsWith("`") && advice.endsWith(places);
    const clause = places && !namesThemItself ? `${places}: ${advice}` : advice;
    if (text && text.length + clause.length > MAX_NOTE_LENGTH - 3 * ROOM_FOR_TAIL) return `${text}; and ${left} more`;
    text += text ? `; ${clause}` : clause;
    left--;
  }
  return text;
}

/** Worded so that it does not read as a failure: a model that sees "error" repeats the call. */
export function noteFor(repairs: readonly Repair[]): string {
  return clip(`Note: the call was adjusted and then run. Next time, ${adviceFor(repairs)}.`, MAX_NOTE_LENGTH);
}

export function problemLines(problems: readonly Problem[], unshown = 0): string {
  let text = "";
  let left = problems.length + unshown;
  for (const { path, message } of problems) {
    const line = clip(`\n- ${path ? place(path) : "arguments"}: ${message}`, MAX_MESSAGE_LENGTH / 2);
    if (text.length + line.length > MAX_MESSAGE_LENGTH - 6 * ROOM_FOR_TAIL) break;
    text += line;
    left--;
  }
  return left > 0 ? `${text}\n- and ${left} more` : text;
}

export function reject(toolName: string, problems: Problem[], shown = problems, unshown = 0): Rejection {
  const message = `The call to ${quoteKey(toolName)} was not run. Fix this and call again:${problemLines(shown, unshown)}`;
  return { outcome: "rejected", problems, message };
}

/** The same fault in many items takes one line, so that it cannot crowd out the others. */
export function rejectFindings(toolName: string, findings: readonly Finding[], others: Problem[] = []): Rejection {
  const worded = new Map(findings.slice(0, MAX_PROBLEMS).map((finding) => [finding, toProblem(finding)]));
  const groups = new Map<string, { first: Finding; repeats: number }>();
  for (const finding of findings) {
    const key = finding.kind + withAnyIndex(finding.path);
    const group = groups.get(key);
    if (group) group.repeats++;
    else groups.set(key, { first: finding, repeats: 0 });
  }
  const shown = [...groups.values()].slice(0, MAX_LINES).map(({ first, repeats }) => {
    const problem = worded.get(first) ?? toProblem(first);
    return repeats === 0
      ? problem
      : { ...problem, message: `${problem.message} (and in ${repeats} more of the items)` };
  });
  return reject(
    toolName,
    [...worded.values(), ...others].slice(0, MAX_PROBLEMS),
    [...shown, ...others],
    groups.size - shown.length,
  );
}
