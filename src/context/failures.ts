import { WORDINGS } from "../agents/index.js";
import { type Action, actionOf, goalsOf } from "../history/actions.js";
import { endingOf } from "../history/ending.js";
import type { Call } from "../history/types.js";
import { addTo } from "../json/lists.js";

/** A call, with what it did and whether that went wrong. */
export interface TrackedCall<Made extends Call = Call> {
  call: Made;
  action: Action;
  goal: string;
  hasFailed: boolean;
  /** It has a result, which is no failure and does not say that the command goes on. */
  hasSucceeded: boolean;
  /** It failed, and a later call has since done what it tried to do. */
  isPutRight: boolean;
}

/** Follows a conversation's calls in order, and notes which failures a later call puts right. */
export class FailureTracker<Made extends Call> {
  readonly #openByGoal = new Map<string, TrackedCall<Made>[]>();
  /** By tool, the failed calls since its last success that were too garbled to say what they were about. */
  readonly #garbledByTool = new Map<string, TrackedCall<Made>[]>();

  /** `onPutRight` hears of each failure once. */
  constructor(private readonly onPutRight?: (tracked: TrackedCall<Made>) => void) {}

  add(call: Made): TrackedCall<Made> {
    const [action, state] = [actionOf(call), endingOf(call, WORDINGS)?.state];
    const [failed, hasSucceeded] = [state === "failed" || state === "doubtful", state === "succeeded"];
    const goals = goalsOf(call, action);
    const tracked = { call, action, goal: goals[0], hasFailed: failed, hasSucceeded, isPutRight: false };
    const hasSubject = action.subjects.length > 0;
    if (failed) {
      for (const goal of goals) addTo(this.#openByGoal, goal, tracked);
      if (!hasSubject) addTo(this.#garbledByTool, call.name, tracked);
    } else if (hasSucceeded) {
      this.#close(this.#openByGoal, tracked.goal);
      if (hasSubject) this.#close(this.#garbledByTool, call.name);
    }
    return tracked;
  }

  #close(open: Map<string, TrackedCall<Made>[]>, key: string): void {
    for (const tracked of open.get(key) ?? []) {
      if (tracked.isPutRight) continue;
      tracked.isPutRight = true;
      this.onPutRight?.(tracked);
    }
    open.delete(key);
  }
}
