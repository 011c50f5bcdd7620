import type { JsonObject } from "../../json/values.js";
import { asArray, asObject, isEmpty, isObject, objectsIn, tryParseJson } from "../../json/values.js";
import type { StandIn } from "../failure-form.js";
import type { StreamEvent } from "../framing.js";
import { SlotCounter, saidIn } from "../slots.js";
import type { EventFacts, ModelReply, OutgoingEvent, ReplyEdit, ReplyStream, Turn, TurnEdit } from "../types.js";
import { writeChatCall } from "./calls.js";
import { MessageDeltas } from "./deltas.js";
import { chatEnvelope } from "./failures.js";
import { CallFragments } from "./fragments.js";
import { carriedReasoning, chatReply, chatSlots, chatTurn, withMoreChatTokens } from "./reply.js";
import { chatFinishReason, finishReasonIn } from "./stops.js";

interface PartialChoice {
  deltas: MessageDeltas;
  fragments: CallFragments;
  finishReason: string | undefined;
}

/** Whether a turn that gave no stop reason has plainly come to its end. A call that may be cut off has not. */
function looksWhole({ calls, slots }: Turn): boolean {
  const last = calls.at(-1);
  if (!last) return saidIn(slots).text.trim() !== "";
  return isObject(
    typeof last.arguments === "string" && !last.isFreeText ? tryParseJson(last.arguments) : last.arguments,
  );
}

export class ChatStream implements ReplyStream {
  readonly #choices = new Map<unknown, PartialChoice>();
  readonly #counter = new SlotCounter();
  #head: JsonObject = {};
  #usage: unknown;
  #hasFailed = false;
  #hasLastMark = false;

  read({ json, isLastMark }: StreamEvent): EventFacts {
    if (isLastMark) {
      this.#hasLastMark = true;
      return { role: "end", isFaulty: !this.#haveAllStopped };
    }
    if (!json) return {};
    this.#usage = json.usage ?? this.#usage;
    if (json.error) {
      this.#hasFailed = true;
      return { role: "end" };
    }
    const facts: EventFacts = {};
    for (const { index, delta, finish_reason } of objectsIn(json.choices)) {
      this.#head = json;
      const choice = this.#choiceAt(index ?? 0);
      const parts = asObject(delta);
      choice.deltas.add(parts);
      if (parts.tool_calls)
        objectsIn(parts.tool_calls).forEach((fragment, position) => void choice.fragments.add(fragment, position));
      if (this.#choices.size === 1) facts.slots = chatSlots(parts, this.#counter);
      if (asArray(parts.tool_calls).length > 0) facts.hasCall = true;
      const reason = finishReasonIn(finish_reason);
      choice.finishReason ??= reason;
      if (reason && this.#haveAllStopped) facts.role = "stop";
    }
    return facts;
  }

  get #haveAllStopped(): boolean {
    return [...this.#choices.values()].every(({ finishReason }) => finishReason);
  }

  #choiceAt(index: unknown): PartialChoice {
    let choice = this.#choices.get(index);
    if (!choice) {
      choice = { deltas: new MessageDeltas(), fragments: new CallFragments(), finishReason: undefined };
      this.#choices.set(index, choice);
    }
    return choice;
  }

  reply(): ModelReply {
    const turns = [...this.#choices.values()].map(({ deltas, fragments, finishReason }): Turn => {
      const turn = chatTurn(deltas.message(), this.#hasFailed ? "error" : finishReason, fragments.calls());
      const lacksOnlyReason = turn.stop === undefined && this.#hasLastMark && looksWhole(turn);
      return lacksOnlyReason ? { ...turn, stop: "finished", stopFault: "missing" } : turn;
    });
    return chatReply(turns, this.#usage);
  }

  keepAlive(): JsonObject {
    return this.#chunk(0, {});
  }

  #chunk(index: unknown, delta: JsonObject, finish_reason: string | null = null): JsonObject {
    const { id, object, created, model } = this.#head;
    return { id, object, created, model, choices: [{ index, delta, finish_reason }] };
  }

  endAnew(standIn: StandIn): JsonObject[] {
    const envelope = chatEnvelope(standIn);
    this.#head = { ...envelope, object: "chat.completion.chunk", ...this.#head };
    this.#hasFailed = false;
    for (const choice of this.#choices.values()) choice.finishReason = undefined;
    return [{ ...this.#chunk(0, { role: "assistant" }, "stop"), usage: this.#usage ?? envelope.usage }];
  }

  rewrite(held: readonly StreamEvent[], _reply: ModelReply, edit: ReplyEdit): OutgoingEvent[] {
    const edits = new Map([...this.#choices.keys()].map((index, position) => [index, edit.turns[position]]));
    const finished = new Set<unknown>();
    return this.#withMissingStops(held, edits).flatMap((event): OutgoingEvent[] => {
      const { json } = event;
      if (!json) return [event];
      const sent = objectsIn(json.choices);
      if (!sent.some(({ index }) => edits.get(index ?? 0)))
        return [json.usage ? { fresh: withMoreChatTokens(json, edit) } : event];

      const before: JsonObject[] = [];
      const choices = sent.flatMap((choice) => {
        const index = choice.index ?? 0;
        const turn = edits.get(index);
        if (!turn) return [choice];
        const { tool_calls: _fragments, ...delta } = asObject(choice.delta);
        const hasMore = Object.values(delta).some((value) => !isEmpty(value));
        if (!finishReasonIn(choice.finish_reason)) return hasMore ? [{ ...choice, delta }] : [];
        if (hasMore) before.push(this.#chunk(index, delta));
        if (!finished.has(index)) before.push(...deltasFor(turn).map((added) => this.#chunk(index, added)));
        finished.add(index);
        return [{ ...choice, delta: {}, finish_reason: chatFinishReason(choice.finish_reason, turn) }];
      });
      const own = choices.length > 0 || json.usage ? [withMoreChatTokens({ ...json, choices }, edit)] : [];
      return [...before, ...own].map((fresh) => ({ fresh }));
    });
  }

  /** The events, with a stop reason before the last mark for each edited choice that gave none. */
  #withMissingStops(held: readonly StreamEvent[], edits: Map<unknown, TurnEdit | undefined>): StreamEvent[] {
    const stops = [...this.#choices]
      .filter(([index, { finishReason }]) => !finishReason && edits.get(index))
      .map(([index]) => ({ bytes: Buffer.alloc(0), json: this.#chunk(index, {}, "stop") }));
    return held.flatMap((event) => (event.isLastMark ? [...stops.splice(0), event] : event));
  }
}

/** The SDK's stream helper wants a role, a type and indexes without a gap, which not every server gives. */
function deltasFor(edit: TurnEdit): JsonObject[] {
  const text = edit.addedText ? [{ content: edit.addedText }] : [];
  const calls = edit.calls.map((call, index) => ({ tool_calls: [{ index, ...writeChatCall(call) }] }));
  return [...text, ...calls].map((delta, position) =>
    position === 0 ? { role: "assistant", ...carriedReasoning(edit), ...delta } : delta,
  );
}
