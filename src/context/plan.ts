import { WORDINGS } from "../agents/index.js";
import { contentText } from "../dialects/fields.js";
import type { MessageForm } from "../dialects/types.js";
import type { PastCall, Step } from "../history/types.js";
import type { JsonObject } from "../json/values.js";
import { CHARACTERS_PER_TOKEN, estimate } from "./estimate.js";
import type { TrackedCall } from "./failures.js";
import { FailureTracker } from "./failures.js";
import { recordRoom } from "./handoff.js";
import { bringsInstructions } from "./instructions.js";
import type { Mask } from "./masking.js";
import { maskFor } from "./masking.js";
import type { ContextSizes } from "./sizes.js";

/** The newest steps stay as they are, up to this share of the threshold. The very newest always does. */
const KEPT_SHARE = 1 / 4;
/** An edit breaks the provider's cache from its place on, so it waits until it frees this share of the threshold. */
const LEAST_FREED_SHARE = 1 / 4;

/** A step with the messages that follow it, up to the next step. */
export interface Span {
  step: Step;
  messages: JsonObject[];
  /** A reset leaves it whole. */
  mustStay: boolean;
  /** What the model and its tools take up in it, after any masking. */
  tokens: number;
}

export interface Reset {
  /** The handoff stands for this many spans. */
  spans: number;
  /** How many spans the conversation had when the handoff was written. */
  writtenAfter: number;
}

/** The message without what the model and its tools have said. Some agents pass a tool's image on in the user's name. */
export function withoutSteps(form: MessageForm, message: JsonObject): JsonObject | undefined {
  const rest = form.withoutSteps(message);
  return rest === message && WORDINGS.mediaCaption.test(contentText(message.content)) ? undefined : rest;
}

/**
 * Goes through a conversation from its start, and decides after each step what a request sent then would have had
 * edited. So a longer history repeats the decisions of a shorter one, and nothing has to be remembered.
 */
export class Plan {
  readonly spans: Span[] = [];
  readonly masks: Mask[] = [];
  reset: Reset | undefined;
  /** The tokens of the steps that a reset could drop, and those of the handoff and the steps that it could not. */
  #droppable = 0;
  #staying = 0;
  #waiting: (Mask & { span: number })[] = [];
  #waitingSaving = 0;
  readonly #spanOfFailure = new Map<TrackedCall<PastCall>, number>();
  readonly #failures = new FailureTracker<PastCall>((tracked) =>
    this.#queueMask(tracked, this.#spanOfFailure.get(tracked) as number),
  );

  /** `fixedTokens` is what nothing can shorten: the system prompt, the tools and the user's words. */
  constructor(
    private readonly form: MessageForm,
    private readonly sizes: ContextSizes,
    public fixedTokens: number,
  ) {}

  add(step: Step, messages: JsonObject[]): void {
    // A result that has not come yet may come in any later message.
    const mustStay = step.isNeeded || step.calls.some((call) => !call.result || bringsInstructions(call));
    const fixed = estimate(messages.map((message) => withoutSteps(this.form, message)));
    const span = { step, messages, mustStay, tokens: 0 };
    this.spans.push(span);
    this.fixedTokens += fixed;
    this.#grow(span, estimate(messages) - fixed);

    const { maskAbove, resetAbove } = this.sizes;
    if (maskAbove !== undefined) {
      for (const call of step.calls) this.#follow(call);
      if (this.#isPast(maskAbove)) this.#maskIfWorthIt(maskAbove);
    }
    if (resetAbove !== undefined && this.#isPast(resetAbove)) this.#resetIfWorthIt(resetAbove);
  }

  #isPast(threshold: number): boolean {
    return this.fixedTokens + this.#staying + this.#droppable > threshold;
  }

  #grow(span: Span, tokens: number): void {
    span.tokens += tokens;
    if (span.mustStay) this.#staying += tokens;
    else this.#droppable += tokens;
  }

  get #dropped(): number {
    return this.reset?.spans ?? 0;
  }

  /** The index of the oldest span that is too new to edit. */
  #startOfNewest(threshold: number): number {
    let start = this.spans.length - 1;
    let room = threshold * KEPT_SHARE - (this.spans[start] as Span).tokens;
    for (; start > this.#dropped; start--) {
      room -= (this.spans[start - 1] as Span).tokens;
      if (room < 0) break;
    }
    return start;
  }

  #follow(call: PastCall): void {
    const tracked = this.#failures.add(call);
    if (tracked.hasFailed) this.#spanOfFailure.set(tracked, this.spans.length - 1);
    else this.#queueMask(tracked, this.spans.length - 1);
  }

  #queueMask(tracked: TrackedCall<PastCall>, span: number): void {
    const mask = span >= this.#dropped && !this.spans[span]?.step.isNeeded && maskFor(tracked);
    if (!mask) return;
    this.#waiting.push({ ...mask, span });
    this.#waitingSaving += mask.saving;
  }

  #stopWaitingBefore(start: number): void {
    this.#waiting = this.#waiting.filter(({ span }) => span >= start);
    this.#waitingSaving = sum(this.#waiting.map(({ saving }) => saving));
  }

  #maskIfWorthIt(threshold: number): void {
    const least = threshold * LEAST_FREED_SHARE;
    if (this.#waitingSaving < least) return;
    const start = this.#startOfNewest(threshold);
    const due = this.#waiting.filter(({ span }) => span < start);
    if (sum(due.map(({ saving }) => saving)) < least) return;
    for (const mask of due) {
      this.masks.push(mask);
      this.#grow(this.spans[mask.span] as Span, -mask.saving);
    }
    this.#stopWaitingBefore(start);
  }

  #resetIfWorthIt(threshold: number): void {
    const handoff = this.reset ? 0 : recordRoom(threshold) / CHARACTERS_PER_TOKEN;
    const least = threshold * LEAST_FREED_SHARE + handoff;
    if (this.#droppable < least) return;
    const start = this.#startOfNewest(threshold);
    const newest = sum(this.spans.slice(start).map(({ mustStay, tokens }) => (mustStay ? 0 : tokens)));
    if (this.#droppable - newest < least) return;
    this.reset = { spans: start, writtenAfter: this.spans.length };
    this.#droppable = newest;
    this.#staying += handoff;
    this.#stopWaitingBefore(start);
  }
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
