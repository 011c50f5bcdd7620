import type { Call, History, Result } from "../../history/types.js";
import type { LoggedCall } from "./types.js";

/** Steps point backwards, since a user can go back in a conversation and go on from there. */
type Step = { previous: Step | undefined } & (
  | { role: "user" | "assistant"; text: string }
  | { role: "call"; call: Call; followsAnswer: boolean }
);

class Thread {
  last: Step | undefined;
  readonly keys = new Set<unknown>();
}

/** Hears what the readers find in a log, and keeps its newest conversation. */
export class TranscriptBuilder {
  readonly #main = new Thread();
  /** Subagents and requests for a title. They are the transcript only when the log has nothing else. */
  readonly #aside = new Thread();
  #thread = this.#main;
  #hasNewAnswer = false;
  readonly #marks = new Map<unknown, Step | undefined>();
  readonly #calls = new WeakMap<LoggedCall, Call>();

  /** `ownWords` picks out what a person wrote in a user's message. */
  constructor(private readonly ownWords: (content: unknown) => string) {}

  /** What follows tells the conversation `key` from its start. */
  begin(key: unknown, isAside: boolean): void {
    this.setAside(isAside && !this.#main.keys.has(key));
    this.#thread.keys.add(key);
    this.#thread.last = undefined;
  }

  setAside(isAside: boolean): void {
    this.#thread = isAside ? this.#aside : this.#main;
  }

  /** Remembers this point under an id of the log's, unless an earlier point has that id. */
  mark(id: unknown): void {
    if (id !== undefined && !this.isMarked(id)) this.#marks.set(id, this.#thread.last);
  }

  isMarked(id: unknown): boolean {
    return this.#marks.has(id);
  }

  goBackTo(id: unknown): void {
    if (this.#marks.has(id)) this.#thread.last = this.#marks.get(id);
  }

  dropUserTurns(count: number): void {
    const thread = this.#thread;
    for (let left = count; left > 0 && thread.last; thread.last = thread.last.previous)
      if (thread.last.role === "user") left--;
  }

  user(content: unknown): void {
    this.#say("user", this.ownWords(content));
  }

  assistant(text: string): void {
    this.#say("assistant", text);
  }

  #say(role: "user" | "assistant", text: string): void {
    if (text.trim() === "") return;
    this.#thread.last = { previous: this.#thread.last, role, text };
    this.#hasNewAnswer = false;
  }

  call(past: LoggedCall): void {
    // A leaked call is in the text already.
    if (past.leaked !== undefined || past.name === "") return;
    const call: Call = { name: past.name, arguments: past.arguments };
    this.#calls.set(past, call);
    this.#thread.last = { previous: this.#thread.last, role: "call", call, followsAnswer: this.#hasNewAnswer };
    this.#hasNewAnswer = false;
  }

  answer(past: LoggedCall, result: Result): void {
    const call = this.#calls.get(past);
    if (call) call.result = result;
    this.#hasNewAnswer = true;
  }

  finish(): { transcript: History; conversations: number } {
    const { last, keys } = this.#main.last ? this.#main : this.#aside;
    const steps: Step[] = [];
    for (let step = last; step; step = step.previous) steps.push(step);
    const transcript: History[number][] = [];
    for (const step of steps.reverse()) {
      const entry = transcript.at(-1);
      if (step.role !== "call")
        transcript.push(
          step.role === "user" ? { role: "user", text: step.text } : { role: "assistant", text: step.text, calls: [] },
        );
      else if (entry?.role === "assistant" && !step.followsAnswer) entry.calls.push(step.call);
      else transcript.push({ role: "assistant", text: "", calls: [step.call] });
    }
    return { transcript, conversations: last ? Math.max(1, keys.size) : 0 };
  }
}
