import { actionOf, programsIn } from "./actions.js";
import type { Call } from "./types.js";
import type { Wordings } from "./wordings.js";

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

/** How tools and MCP servers begin an error. */
const FAILING_STARTS = [
  /\w*(?:error|exception)\b|failed\b|fatal:|traceback \(|E[A-Z]{4,}: |could not |cannot |unable to /,
  /(?:file|tool) (?:\S+ )?not found|\{\s*"error"\s*:\s*(?!null|false|\s)|MCP error\b/,
  /(?:input )?validation (?:failed|error)|invalid (?:arguments|input|parameters)\b/,
];
const FAILING_START = new RegExp(`^\\s*(?:${FAILING_STARTS.map(({ source }) => source).join("|")})`, "i");
const FAILING_EXIT = /^(?:(?:process|command) exited with code|exit code:?) ([1-9]\d*)|"exit_code":\s*([1-9]\d*)/im;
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
  const edges = [text.slice(0, EDGE), text.slice(-EDGE)].filter((edge) => edge.includes("xit"));
  const match = edges.map((edge) => FAILING_EXIT.exec(edge)).find(Boolean);
  return match?.[1] ?? match?.[2];
}

const programName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** Whether a shell command's output ends as a failure does. A file that it only shows may end in any words. */
function endsBadly(call: Call, output: string, { stamp, timedOut }: Wordings<RegExp>): boolean {
  const end = output.slice(-EDGE).replace(stamp, "");
  const [hasFailingEnd, hasTimedOut] = [FAILING_END.test(end), timedOut.test(end)];
  // Most results have no such words, and their arguments then need no parsing.
  if (!hasFailingEnd && !hasTimedOut && end.search(COMPLAINT) === -1) return false;
  const { kind, subjects } = actionOf(call);
  if (kind !== "command" && kind !== "look") return false;
  if ((kind === "command" && hasFailingEnd) || hasTimedOut) return true;
  const complainers = Array.from(end.matchAll(COMPLAINT), ([, path]) => programName(path as string));
  return [...SHELLS, ...programsIn(subjects.join(" "))].some((path) => complainers.includes(programName(path)));
}

/** The one judge of how a call ended; undefined if it has no result. Where errors are not marked, the words decide. */
export function endingOf(call: Call, wordings: Wordings<RegExp>): Ending | undefined {
  if (!call.result) return undefined;
  const { text, isError } = call.result;
  const start = text.slice(0, EDGE);
  if (isError ?? (FAILING_START.test(start) || wordings.failure.test(start) || failingExitCode(text) !== undefined))
    return { state: "failed" };
  if (endsBadly(call, text, wordings)) return { state: isError === undefined ? "failed" : "doubtful" };
  return { state: wordings.stillRunning.test(start) ? "running" : "succeeded" };
}
