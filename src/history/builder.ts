import type { HistoryEntry, PastCall, PastResult, Step } from "./types.js";

/** Calls under a key, to be answered in their order. */
class WaitingCalls {
  readonly #byKey = new Map<unknown, { calls: PastCall[]; next: number }>();

  add(key: unknown, call: PastCall): void {
    if (!this.#byKey.get(key)?.calls.push(call)) this.#byKey.set(key, { calls: [call], next: 0 });
  }

  first(key: unknown): PastCall | undefined {
    const queue = this.#byKey.get(key);
    while (queue?.calls[queue.next]?.result) queue.next++;
    return queue?.calls[queue.next];
  }
}

/** The keys by which a result finds its call: the id if both have one, else the tool's name. */
const KEYS = {
  id: (id: string) => `id ${id}`,
  name: (name: unknown) => `name ${name}`,
  nameWithoutId: (name: unknown) => `bare ${name}`,
};

/** Collects a request's history. Ids are reused from step to step, so a result belongs to the latest open call. */
export class HistoryBuilder {
  readonly history: HistoryEntry[] = [];
  readonly looseResults: PastResult[] = [];
  #step: Step | undefined;
  #isStepOpen = false;
  #waiting = new WaitingCalls();
  /** The calls that had no result yet when the next step began. */
  readonly #overdueIds = new Set<string | undefined>();

  userSpoke(text: string, parts?: unknown): void {
    this.history.push({ role: "user", text, parts });
    this.#isStepOpen = false;
  }

  /** Text in the same message as results. It is mostly the agent's reminders, but may be the user breaking in. */
  saidBesideResults(text: string): void {
    if (this.#step && text) this.#step.besideResults.push(text);
  }

  /** Calls with no result between them are one step, however many messages hold them. `index` is this message's. */
  modelSpoke(index: number, text: string, calls: PastCall[]): void {
    const step = this.#step && this.#isStepOpen ? this.#step : this.#beginStep(index);
    step.text += step.text && text ? `\n\n${text}` : text;
    for (const call of calls) {
      step.calls.push(call);
      this.#waiting.add(call.id === undefined ? KEYS.nameWithoutId(call.name) : KEYS.id(call.id), call);
      this.#waiting.add(KEYS.name(call.name), call);
    }
  }

  /** `name` pairs a result that has no id. */
  toolAnswered(result: PastResult, name?: unknown): void {
    const call =
      result.id === undefined
        ? this.#waiting.first(KEYS.name(name))
        : (this.#waiting.first(KEYS.id(result.id)) ?? this.#waiting.first(KEYS.nameWithoutId(name)));
    if (call) call.result = result;
    else this.looseResults.push(result);
    // Without this step, an earlier call would have no result.
    if (!call && this.#overdueIds.has(result.id)) this.stepIsNeeded();
    this.#isStepOpen &&= !call;
  }

  /** Later requests cannot do without the newest step. */
  stepIsNeeded(): void {
    if (this.#step) this.#step.isNeeded = true;
  }

  #beginStep(start: number): Step {
    for (const { id, result } of this.#step?.calls ?? []) if (!result) this.#overdueIds.add(id);
    this.#waiting = new WaitingCalls();
    this.#step = { role: "assistant", start, text: "", calls: [], besideResults: [], isNeeded: false };
    this.history.push(this.#step);
    this.#isStepOpen = true;
    return this.#step;
  }
}
