import { wordsOf } from "../text/words.js";
import { actionOf, programsIn } from "./actions.js";
import type { FailureCause } from "./causes.js";
import { COMMAND_COMPLAINTS, REFUSED_CALL, TOOL_COMPLAINTS } from "./complaints.js";
import type { Call } from "./types.js";
import type { Wordings } from "./wordings.js";
import { unwrapResult, withoutFrame, wrapperIn } from "./wrapped-result.js";

/** How a call ended. */
export interface Ending {
  /**
   * `doubtful` is marked as a success, though its output ends as a failure does: in `npm test | tail` the pipe hides
   * the exit code. It is counted as it is marked, and its output is kept like a failure's.
   */
  state: "succeeded" | "failed" | "doubtful" | "running";
}

/** Only this many characters at each end of a result are read, since each request has all of its results judged. */
export const EDGE = 300;

/** A failure's text is held to this length, by its two ends. It is far more than is stored, so that redaction sees a secret across the cut whole. */
export const LONGEST_FAILURE = 16_384;

/** How tools and MCP servers begin an error. */
const FAILING_STARTS = [
  /\w*(?:error|exception)\b|failed\b|fatal:|traceback \(|E[A-Z]{4,}: |could not |cannot |unable to /,
  /(?:file|tool) (?:\S+ )?not found|\{\s*"error"\s*:\s*(?!null|false|\s)|MCP error\b/,
  /(?:input )?validation (?:failed|error)|invalid (?:arguments|input|parameters)\b/,
];
const FAILING_START = new RegExp(`^\\s*(?:${FAILING_STARTS.map(({ source }) => source).join("|")})`, "i");
const FAILING_EXIT =
  /^(?:(?:process|command) exited with code|exit code:?|<shellId: \S+ completed with exit code) ([1-9]\d*)|"exit_code":\s*([1-9]\d*)/im;
/** How test runners, compilers and shells end a bad run. Some agents pass that on with no exit code. */
const FAILING_END =
  /\b[1-9]\d* (?:failed|failing|errors?)\b|^\s*(?:npm ERR!|npm error|FAIL|fatal:|\w*error\b)|command not found|^make\S*: \*\*\* /im;
/** A program puts its own name before a complaint, as in `cat: a.txt: No such file or directory`. */
const COMPLAINT =
  /^(\S+): (?:.* )?(?:no such file|permission denied|(?:is|not) a directory|not permitted|not found|no space left|can(?:not|'t)|(?:invalid|unrecognized|illegal) option|syntax error)\b/gim;
const SHELLS = ["sh", "bash", "zsh", "dash"];

/** The exit code above 0 that a result states. Agents put it before the output or after it. */
export function failingExitCode(text: string): string | undefined {
  // A plain search is far quicker than the pattern.
  const edges = [text.slice(0, EDGE), text.slice(-EDGE), wrapperIn(text)?.slice(-EDGE) ?? ""].filter((edge) =>
    edge.includes("xit"),
  );
  const match = edges.map((edge) => FAILING_EXIT.exec(edge)).find(Boolean);
  return match?.[1] ?? match?.[2];
}

const programName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** Whether a shell command's output ends as a failure does. A file that it only shows may end in any words. */
function endsBadly(call: Call, output: string, { stamp, timedOut, cancelled }: Wordings<RegExp>): boolean {
  const end = output.slice(-EDGE).replace(stamp, "");
  const [hasFailingEnd, wasStopped] = [FAILING_END.test(end), timedOut.test(end) || cancelled.test(end)];
  // Most results have no such words, and their arguments then need no parsing.
  if (!hasFailingEnd && !wasStopped && end.search(COMPLAINT) === -1) return false;
  const { kind, subjects } = actionOf(call);
  if (kind !== "command" && kind !== "look") return false;
  if ((kind === "command" && hasFailingEnd) || wasStopped) return true;
  const complainers = Array.from(end.matchAll(COMPLAINT), ([, path]) => programName(path as string));
  return [...SHELLS, ...programsIn(subjects.join(" "))].some((path) => complainers.includes(programName(path)));
}

/** The one judge of how a call ended; undefined if it has no result. Where errors are not marked, the words decide. */
export function endingOf(call: Call, wordings: Wordings<RegExp>): Ending | undefined {
  if (!call.result) return undefined;
  const { text, isError } = call.result;
  const start = withoutFrame(text).slice(0, EDGE);
  if (isError ?? (FAILING_START.test(start) || wordings.failure.test(start) || failingExitCode(text) !== undefined))
    return { state: "failed" };
  if (endsBadly(call, text, wordings)) return { state: isError === undefined ? "failed" : "doubtful" };
  return { state: wordings.stillRunning.test(start) ? "running" : "succeeded" };
}

const ERROR_PREFIX = /^\s*(?:<tool_use_error>)?(?:Error: )?/;
/** A failure's cause is looked for this far from each end of its text. */
const CAUSE_EDGE = 4000;
/** Patterns are tried on this much of a line, which bounds their work. */
const LINE_START = 400;
const SHELL_TOOL_WORDS = ["bash", "shell", "sh", "powershell", "terminal", "exec", "command"];
/** Tests print all sorts of complaints, which are not about the command that ran them. */
const TEST_REPORT = /\b[1-9]\d* (?:tests? )?(?:failed|failing)\b|^[ \t]*(?:--- )?FAIL(?:ED)?\b|^not ok /m;
/** Those of `timeout` and of a shell. */
const EXIT_CAUSES: Record<string, FailureCause> = { 124: "timeout", 127: "command-not-found" };

function runsCommand(call: Call, text: string): boolean {
  const { kind } = actionOf(call);
  if (kind !== "other") return kind === "command" || kind === "look";
  return failingExitCode(text) !== undefined || wordsOf(call.name).some((word) => SHELL_TOOL_WORDS.includes(word));
}

function firstMatch(table: readonly [FailureCause, RegExp][], text: string): FailureCause | undefined {
  return table.find(([, pattern]) => pattern.test(text))?.[0];
}

function causeOfCommand(text: string, { timedOut, cancelled }: Wordings<RegExp>): FailureCause {
  const edges = text.length > 2 * CAUSE_EDGE ? `${text.slice(0, CAUSE_EDGE)}\n${text.slice(-CAUSE_EDGE)}` : text;
  const output = edges
    .split(/\r?\n/)
    .map((line) => line.slice(0, LINE_START).replace(/^(?:Output|Stdout|Stderr): /, ""))
    .join("\n");
  if (timedOut.test(text.slice(-EDGE))) return "timeout";
  if (cancelled.test(output)) return "denied";
  const complaint = firstMatch(COMMAND_COMPLAINTS, output);
  if (complaint !== "timeout" && TEST_REPORT.test(output)) return "command-failed";
  return complaint ?? EXIT_CAUSES[failingExitCode(text) ?? ""] ?? "command-failed";
}

/** The one cause of a call that failed with this text. An agent's own wording decides before any general one. */
export function causeOfFailure(call: Call, result: string, wordings: Wordings<RegExp>): FailureCause {
  const text = unwrapResult(result)?.text ?? result;
  const start = text.slice(0, LINE_START).replace(ERROR_PREFIX, "");
  const worded = firstMatch(Object.entries(wordings.causes) as [FailureCause, RegExp][], start);
  if (worded) return worded;
  if (wordings.declined.test(start)) return "denied";
  if (REFUSED_CALL.test(start)) return "invalid-call";
  if (runsCommand(call, text)) return causeOfCommand(text, wordings);
  const hasExitCode = failingExitCode(text) !== undefined;
  // What follows the first line may quote the file or the edit. A patch that ran as a command has a header before it.
  const [firstLine = ""] = (hasExitCode ? start.replace(/^.*?^Output:\s*/ms, "") : start).split("\n", 1);
  return firstMatch(TOOL_COMPLAINTS, firstLine) ?? (hasExitCode ? "command-failed" : "other");
}
