import type { Action } from "../history/actions.js";
import { actionOf, goalsOf, programsIn } from "../history/actions.js";
import type { TranscriptCall } from "./transcript.js";

type Result = NonNullable<TranscriptCall["result"]>;

/** How tools, MCP servers and the agents' own checks begin an error. */
const FAILING_STARTS = [
  /\w*(?:error|exception)\b|failed\b|fatal:|traceback \(|E[A-Z]{4,}: |could not |cannot |unable to /,
  /(?:file|tool) (?:\S+ )?not found|\{\s*"error"\s*:\s*(?!null|false|\s)|<tool_use_error>|MCP error\b/,
  /(?:input )?validation (?:failed|error)|invalid (?:arguments|input|parameters)\b|params\S* must /,
  /the \S+ tool was called with invalid|unsupported (?:custom tool )?call|model tried to call unavailable/,
  /apply_patch verification failed|the user (?:doesn't want to|rejected permission)/,
];
const FAILING_START = new RegExp(`^\\s*(?:${FAILING_STARTS.map(({ source }) => source).join("|")})`, "i");
const FAILING_EXIT = /^(?:(?:process|command) exited with code|exit code:?) ([1-9]\d*)|"exit_code":\s*([1-9]\d*)/im;
const STAMP_LINE =
  /^(?:Chunk ID|Wall time|Original token count|Process Group PGID): .*\n?|^(?:Error|Signal): \(none\)$\n?/gm;
/** Claude Code and Codex answer so while a command goes on. */
const STILL_RUNNING = /^(?:Command running in background with ID|Process running with session ID)/m;
const EDGE = 300;

/** A result without the lines that agents stamp on each one, which say nothing and make no two alike. */
export function withoutStamps(text: string): string {
  return text.replace(STAMP_LINE, "");
}

/** The exit code above 0 that a result states. Agents put it before the output or after it. */
export function failingExitCode(text: string): string | undefined {
  // This runs on each result of each request, and a plain search is far quicker than the pattern.
  const edges = [text.slice(0, EDGE), text.slice(-EDGE)].filter((edge) => edge.includes("xit"));
  const match = edges.map((edge) => FAILING_EXIT.exec(edge)).find(Boolean);
  return match?.[1] ?? match?.[2];
}

/** Whether a result says that its call failed. Where the dialect has no flag for that, the usual words decide. */
export function hasFailed({ text, isError }: Result): boolean {
  return isError ?? (FAILING_START.test(text.slice(0, EDGE)) || failingExitCode(text) !== undefined);
}

const FAILING_LINE = /^[ \t]*(?:FAIL|not ok |Traceback |\w*Error\b|error\b)/m;

/** A failed command's output from its first error on, since what passed before says little. */
export function fromFirstError(output: string): string {
  const start = output.search(FAILING_LINE);
  return start > EDGE ? `…\n${output.slice(start)}` : output;
}

/** How test runners, compilers and shells end a bad run. Some agents pass that on with no exit code. */
const FAILING_END =
  /\b[1-9]\d* (?:failed|failing|errors?)\b|^\s*(?:npm ERR!|npm error|FAIL|fatal:|\w*error\b)|command not found|^make\S*: \*\*\* /im;
/** A program puts its own name before a complaint, as in `cat: a.txt: No such file or directory`. */
const COMPLAINT =
  /^(\S+): (?:.* )?(?:no such file|permission denied|(?:is|not) a directory|not permitted|not found|no space left|can(?:not|'t)|(?:invalid|unrecognized|illegal) option|syntax error)\b/gim;
const SHELLS = ["sh", "bash", "zsh", "dash"];
/** opencode's words for a command that ran out of time. */
const TIMED_OUT = "tool terminated command after exceeding timeout";

const programName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** Whether a shell command's output ends as a failure does. A file that it only shows may end in any words. */
function endsBadly({ kind, subjects }: Action, output: string): boolean {
  if (kind !== "command" && kind !== "look") return false;
  const end = withoutStamps(output.slice(-EDGE));
  if ((kind === "command" && FAILING_END.test(end)) || end.includes(TIMED_OUT)) return true;
  const complainers = Array.from(end.matchAll(COMPLAINT), ([, path]) => programName(path as string));
  if (complainers.length === 0) return false;
  return [...SHELLS, ...programsIn(subjects.join(" "))].some((path) => complainers.includes(programName(path)));
}

/** A call, with what it did and whether that went wrong. */
export interface Deed<Call extends TranscriptCall = TranscriptCall> {
  call: Call;
  action: Action;
  goal: string;
  hasFailed: boolean;
  /** It has a result, which is no failure and does not say that the command goes on. */
  hasSucceeded: boolean;
  /** It failed, and a later call has since done what it tried to do. */
  isPutRight: boolean;
}

/** Follows a conversation's calls in order, and notes which failures a later call puts right. */
export class FailureTracker<Call extends TranscriptCall> {
  readonly #openByGoal = new Map<string, Deed<Call>[]>();
  /** By tool, the failed calls since its last success that were too garbled to say what they were about. */
  readonly #garbledByTool = new Map<string, Deed<Call>[]>();

  /** `onPutRight` hears of each failure once. */
  constructor(private readonly onPutRight?: (deed: Deed<Call>) => void) {}

  add(call: Call): Deed<Call> {
    const [action, { result }] = [actionOf(call), call];
    const failed = result !== undefined && (hasFailed(result) || endsBadly(action, result.text));
    const hasSucceeded = result !== undefined && !failed && !STILL_RUNNING.test(result.text.slice(0, EDGE));
    const goals = goalsOf(call, action);
    const deed = { call, action, goal: goals[0], hasFailed: failed, hasSucceeded, isPutRight: false };
    const hasSubject = action.subjects.length > 0;
    if (failed) {
      for (const goal of goals) addTo(this.#openByGoal, goal, deed);
      if (!hasSubject) addTo(this.#garbledByTool, call.name, deed);
    } else if (hasSucceeded) {
      this.#close(this.#openByGoal, deed.goal);
      if (hasSubject) this.#close(this.#garbledByTool, call.name);
    }
    return deed;
  }

  #close(open: Map<string, Deed<Call>[]>, key: string): void {
    for (const deed of open.get(key) ?? []) {
      if (deed.isPutRight) continue;
      deed.isPutRight = true;
      this.onPutRight?.(deed);
    }
    open.delete(key);
  }
}

function addTo<Item>(lists: Map<string, Item[]>, key: string, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}
