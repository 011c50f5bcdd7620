import { mayBeSuspicion } from "../mender/tolerance.js";
import type { Tool } from "../mender/tool.js";
import type { Rejection } from "../mender/wording/messages.js";
import { signature } from "../schema/signature.js";
import { quoteKey } from "../text/display.js";
import { parsedArguments } from "./argument-text.js";
import { AwaitedRetries } from "./awaited-retries.js";
import type { Answer, Exchange, FaultPlace } from "./exchange.js";
import type { Loop } from "./loops.js";
import { FailingStreak, Repetition } from "./loops.js";
import type { ConversationOptions } from "./options.js";
import { isPolling } from "./polling.js";
import type { SavedTurn } from "./recording.js";
import { digest, setNewest } from "./small-memory.js";

const FULL_NOTES = 3;
const REMINDER_EVERY = 5;
const REMINDER_LENGTH = 1200;
const REMEMBERED = 64;

function keyOfCall(tool: string, args: unknown): string {
  return digest([tool, parsedArguments(args)]);
}

/** What one conversation has been through, and so what the model should be told next. Bounded. */
export class Conversation {
  /** How many calls have been answered. */
  answers = 0;
  /** Of the next reply. A receipt holds this, and so does not keep the whole conversation alive. */
  readonly turn: SavedTurn = { isSaved: false };
  #answersBeforeUser = 0;
  readonly #streak = new FailingStreak();
  readonly #repetition = new Repetition();
  readonly #retries = new AwaitedRetries();
  readonly #refusalsInARow = new Map<string, number>();
  readonly #suspected = new Map<string, true>();
  readonly #notesSeen = new Map<string, number>();

  constructor(private readonly options: ConversationOptions) {}

  /** A refusal for a call that has already failed `refuseAfter` times. */
  refusalOfRepeat(tool: string, args: unknown): Rejection | undefined {
    const { loops } = this.options;
    const limit = typeof loops === "object" ? loops.refuseAfter : undefined;
    const failure = limit === undefined ? undefined : this.#streak.failuresOf(tool, args);
    if (!failure || failure.count < (limit as number) || failure.position <= this.#answersBeforeUser) return undefined;
    const message = `the same call has already failed ${failure.count} times, so it is no longer sent. The cause was: ${failure.cause}`;
    return {
      outcome: "rejected",
      problems: [{ code: "loop", path: "", message }],
      message: `The call to ${quoteKey(tool)} was not run: ${message}\nTry a different approach.`,
    };
  }

  /** Whether we have refused this very call, for what may have been a suspicion. */
  wasRefusedBefore(tool: string, args: unknown): boolean {
    return this.#suspected.has(keyOfCall(tool, args));
  }

  /** The user may have removed the cause, so a refused repeat gets one more try. */
  userSpoke(): void {
    this.#answersBeforeUser = this.answers;
    this.#repetition.end();
  }

  /** The note, or a few words once the conversation has seen it several times. */
  note(tool: string, note: string, short = "Note: call adjusted as before."): string {
    if (this.options.shortenNotes === false) return note;
    const key = `${tool} ${note.replace(/\d+/g, "")}`;
    const seen = (this.#notesSeen.get(key) ?? 0) + 1;
    setNewest(this.#notesSeen, key, seen, REMEMBERED);
    return seen > FULL_NOTES ? short : note;
  }

  /** The warning on a call that ran although it is invalid. */
  warning(tool: string, warning: string): string {
    return this.note(tool, warning, "Same warning as before.");
  }

  /** We have refused a call. Returns what to add to the refusal: the tool's signature and a loop message, when due. */
  refused(
    exchange: Exchange,
    tool: Tool | undefined,
    cause: string,
    places: readonly FaultPlace[],
  ): { additions: string[]; loop: Loop | undefined } {
    if (mayBeSuspicion(places)) setNewest(this.#suspected, keyOfCall(exchange.tool, exchange.sent), true, REMEMBERED);
    const isRepeat = places[0]?.code === "loop";
    const reminder = this.reminderAfterFault(exchange.tool, isRepeat ? undefined : tool);
    const loop = this.#failed(exchange, isRepeat ? undefined : cause, places);
    return { additions: [reminder, loop?.message].filter((text) => text !== undefined), loop };
  }

  /** A call to the tool has failed our check. Returns the tool's signature, when that is due. */
  reminderAfterFault(name: string, tool: Tool | undefined): string | undefined {
    const refusals = (this.#refusalsInARow.get(name) ?? 0) + 1;
    setNewest(this.#refusalsInARow, name, refusals, REMEMBERED);
    if (this.options.reminders === false || refusals % REMINDER_EVERY !== 2 || !tool?.isCheckable) return undefined;
    return `Signature of ${quoteKey(tool.toolName)} (? marks an optional field): ${signature(tool.shape, REMINDER_LENGTH)}`;
  }

  /** A call to the tool has passed our check. */
  accepted(tool: string): void {
    if (this.#refusalsInARow.size > 0) this.#refusalsInARow.delete(tool);
  }

  answered(exchange: Exchange, { failure, problems = [], unmarkedResult }: Answer): Loop | undefined {
    if (failure !== undefined && unmarkedResult === undefined) return this.#failed(exchange, failure, problems);
    const position = ++this.answers;
    this.#streak.end();
    if (failure === undefined) this.#retries.succeeded(exchange, position);
    else this.#retries.failed(exchange, problems, position);
    return unmarkedResult === undefined || this.options.loops === false
      ? undefined
      : this.#repetition.add(exchange, unmarkedResult, problems.length > 0);
  }

  #failed(exchange: Exchange, errorText: string | undefined, problems: readonly FaultPlace[]): Loop | undefined {
    const position = ++this.answers;
    this.#retries.failed(exchange, problems, position);
    if (this.options.loops === false) return undefined;
    // A faulty call does not get as far as waiting.
    if (errorText !== undefined && problems.length === 0 && isPolling(exchange, errorText))
      return void this.#streak.end();
    return this.#streak.add(exchange, errorText, position);
  }
}
