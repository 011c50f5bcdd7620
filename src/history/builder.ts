import type { HistoryEntry, PastCall, PastResult, Step } from "./types.js";

/** The keys by which a result finds its call: the id if both have one, else the tool's name, else the order. */
const KEYS = {
  id: (id: string) => `id ${id}`,
  name: (name: unknown) => `name ${name}`,
  nameWithoutId: (name: unknown) => `bare ${name}`,
};

/** Finds the call of one step that a result answers. */
class WaitingCalls {
  #firstUnanswered = 0;
  #indexed = 0;
  #byKey: Map<string, { calls: PastCall[]; next: number }> | undefined;

  constructor(private readonly calls: readonly PastCall[]) {}

  answeredBy(id: string | undefined, name: unknown): PastCall | undefined {
    while (this.calls[this.#firstUnanswered]?.result) this.#firstUnanswered++;
    // Results mostly come in the order of their calls, and then need no index.
    const next = this.calls[this.#firstUnanswered];
    if (id !== undefined && next?.id === id) return next;
    // With no name, and no id on one side, there is only the order to go by.
    if (name === undefined && id === undefined) return next;
    return id === undefined
      ? this.#first(KEYS.name(name))
      : (this.#first(KEYS.id(id)) ??
          (name === undefined && next?.id === undefined ? next : this.#first(KEYS.nameWithoutId(name))));
  }

  #first(wanted: string): PastCall | undefined {
    this.#byKey ??= new Map();
    for (const call of this.calls.slice(this.#indexed))
      for (const key of [
        call.id === undefined ? KEYS.nameWithoutId(call.name) : KEYS.id(call.id),
        KEYS.name(call.name),
      ])
        if (!this.#byKey.get(key)?.calls.push(call)) this.#byKey.set(key, { calls: [call], next: 0 });
    this.#indexed = this.calls.length;
    const queue = this.#byKey.get(wanted);
    while (queue?.calls[queue.next]?.result) queue.next++;
    return queue?.calls[queue.next];
  }
}

/** Collects a request's history. Ids are reused from step to step, so a result belongs to the latest open call. */
export class HistoryBuilder {
  readonly history: HistoryEntry[] = [];
  readonly looseResults: PastResult[] = [];
  #step: Step | undefined;
  #isStepOpen = false;
  #waiting = new WaitingCalls([]);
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
    for (const call of calls) step.calls.push(call);
  }

  /** `name` pairs a result that has no id. */
  toolAnswered(result: PastResult, name?: unknown): void {
    const call = this.#waiting.answeredBy(result.id, name);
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
    this.#step = { role: "assistant", start, text: "", calls: [], besideResults: [], isNeeded: false };
    this.#waiting = new WaitingCalls(this.#step.calls);
    this.history.push(this.#step);
    this.#isStepOpen = true;
    return this.#step;
  }
}
