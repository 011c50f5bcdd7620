import { withoutStamps } from "../agents/index.js";
import { deepEqual, tryParseJson } from "../json/values.js";
import { MAX_BYTES, sizeOf } from "../mender/limits.js";
import { outline } from "../mender/snapshot.js";
import { clip, quoteKey } from "../text/display.js";
import type { Exchange } from "./exchange.js";
import { gistOf, isPolling } from "./polling.js";
import { digest, setNewest } from "./small-memory.js";

const LOOP_FAILURES = 3;
const LONGEST_CYCLE = 4;
const CAUSE_LENGTH = 240;
const REMEMBERED = 64;

export interface Loop {
  message: string;
  /** Set the first time that this loop is seen. */
  news: { failures: number; cycle: string[]; cause: string } | undefined;
}

interface Failure {
  tool: string;
  count: number;
  cause: string;
  /** Stands for its error. */
  gist: string | undefined;
  /** Which answer of the conversation its latest failure was. */
  position: number;
}

function fingerprint(tool: string, args: unknown): string {
  const value = typeof args === "string" && args.length < MAX_BYTES ? (tryParseJson(args) ?? args) : args;
  return digest([tool, sizeOf(value) > MAX_BYTES ? outline(value) : (value ?? {})]);
}

function asCause(text: string): string {
  return clip(
    text
      .slice(0, 2 * CAUSE_LENGTH)
      .replace(/\s+/g, " ")
      .replace(/^ - /, "")
      .trim(),
    CAUSE_LENGTH,
  );
}

/** The calls that have failed since the last sign of progress. */
export class FailingStreak {
  readonly #failures = new Map<string, Failure>();
  readonly #toolsInLoop = new Set<string>();

  failuresOf(tool: string, args: unknown): Failure | undefined {
    return this.#failures.size === 0 ? undefined : this.#failures.get(fingerprint(tool, args));
  }

  /** `errorText` is undefined for a call that was refused as a repeat, which keeps its earlier cause. */
  add({ tool, arguments: args }: Exchange, errorText: string | undefined, position: number): Loop | undefined {
    const key = fingerprint(tool, args);
    const gist = errorText === undefined ? undefined : digest(gistOf(errorText));
    // Another error is progress, for the other calls of a cycle too.
    if (gist !== undefined && (this.#failures.get(key)?.gist ?? gist) !== gist) this.end();
    const earlier = this.#failures.get(key);
    const between = earlier ? [...this.#failures.values()].filter((other) => other.position > earlier.position) : [];
    const cause = errorText === undefined ? (earlier?.cause ?? "") : asCause(errorText);
    const count = (earlier?.count ?? 0) + 1;
    setNewest(this.#failures, key, { tool, count, cause, gist: gist ?? earlier?.gist, position }, REMEMBERED);
    if (count < LOOP_FAILURES) return undefined;

    const isCycle = between.length > 0 && between.length < LONGEST_CYCLE && between.every((other) => other.count > 1);
    const cycle = [...(isCycle ? between.map((other) => other.tool) : []), tool];
    const isNew = !this.#toolsInLoop.has(tool) && this.#toolsInLoop.size < REMEMBERED;
    if (isNew) this.#toolsInLoop.add(tool);
    const finding = isCycle
      ? `You are in a loop of ${cycle.length} failing calls (${cycle.map(quoteKey).join(", ")}); this one has now failed ${count} times.`
      : `You are in a loop: this same call has now failed ${count} times.`;
    return {
      message: `${finding} Cause: ${cause}\nRepeating it will not help. Try a different approach, or tell the user what blocks you.`,
      news: isNew ? { failures: count, cycle, cause } : undefined,
    };
  }

  /** After an edit, running the same test again is no loop. */
  end(): void {
    if (this.#failures.size === 0) return;
    this.#failures.clear();
    this.#toolsInLoop.clear();
  }
}

/** The same call with the same result, in a row. It is all that shows of a loop where errors are not marked. */
export class Repetition {
  #last: { exchange: Exchange; result: string } | undefined;
  #count = 0;

  add(exchange: Exchange, result: string, isFaulty: boolean): Loop | undefined {
    const last = this.#last;
    const isSame =
      last?.exchange.tool === exchange.tool &&
      deepEqual(last.exchange.arguments, exchange.arguments) &&
      (last.result === result || withoutStamps(last.result) === withoutStamps(result));
    this.#count = isSame ? this.#count + 1 : 1;
    this.#last = { exchange, result };
    if (this.#count < LOOP_FAILURES || (!isFaulty && isPolling(exchange, result))) return undefined;
    return {
      message: `This same call has now given the same result ${this.#count} times in a row. If you are polling for a change, go on. If not, repeating it will not help: try a different approach, or tell the user what blocks you.`,
      news:
        this.#count === LOOP_FAILURES
          ? { failures: this.#count, cycle: [exchange.tool], cause: asCause(result) }
          : undefined,
    };
  }

  end(): void {
    this.#last = undefined;
  }
}
