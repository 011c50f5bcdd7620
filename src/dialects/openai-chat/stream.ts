import type { JsonObject } from "../../json/values.js";
import { asArray, asObject, isEmpty, objectsIn } from "../../json/values.js";
import type { StreamEvent } from "../framing.js";
import { SlotCounter } from "../slots.js";
import type { EventFacts, ModelReply, OutgoingEvent, ReplyEdit, ReplyStream, TurnEdit } from "../types.js";
import { writeChatCall } from "./calls.js";
import { CallFragments } from "./fragments.js";
import {
  carriedReasoning,
  chatFinishReason,
  chatReply,
  chatSlots,
  chatTurn,
  REASONING_KEYS,
  withMoreChatTokens,
} from "./reply.js";

interface PartialChoice {
  message: JsonObject;
  fragments: CallFragments;
  finishReason: unknown;
}

const TEXT_KEYS = ["content", ...REASONING_KEYS];
const LIST_KEYS = ["reasoning_details", "thinking_blocks"];

export class ChatStream implements ReplyStream {
  readonly #choices = new Map<unknown, PartialChoice>();
  readonly #counter = new SlotCounter();
  #head: JsonObject = {};
  #usage: unknown;
  #hasFailed = false;

  read({ json, isLastMark }: StreamEvent): EventFacts {
    if (!json) return { role: isLastMark ? "end" : undefined };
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
      this.#take(parts, choice);
      if (this.#choices.size === 1) facts.slots = chatSlots(parts, this.#counter);
      if (asArray(parts.tool_calls).length > 0) facts.hasCall = true;
      choice.finishReason ||= finish_reason;
      if (finish_reason && [...this.#choices.values()].every(({ finishReason }) => finishReason)) facts.role = "stop";
    }
    return facts;
  }

  #choiceAt(index: unknown): PartialChoice {
    let choice = this.#choices.get(index);
    if (!choice) {
      choice = { message: { role: "assistant" }, fragments: new CallFragments(), finishReason: undefined };
      this.#choices.set(index, choice);
    }
    return choice;
  }

  #take(delta: JsonObject, { message, fragments }: PartialChoice): void {
    for (const key of TEXT_KEYS) if (typeof delta[key] === "string") message[key] = (message[key] ?? "") + delta[key];
    for (const key of LIST_KEYS) {
      if (!Array.isArray(delta[key])) continue;
      message[key] ??= [];
      for (const block of delta[key]) (message[key] as unknown[]).push(block);
    }
    if (delta.tool_calls) for (const fragment of objectsIn(delta.tool_calls)) fragments.add(fragment);
  }

  reply(): ModelReply {
    const turns = [...this.#choices.values()].map(({ message, fragments, finishReason }) =>
      chatTurn(message, this.#hasFailed ? "error" : finishReason, fragments.calls()),
    );
    return chatReply(turns, this.#usage);
  }

  keepAlive(): JsonObject {
    return this.#chunk(0, {});
  }

  #chunk(index: unknown, delta: JsonObject): JsonObject {
    const { id, object, created, model } = this.#head;
    return { id, object, created, model, choices: [{ index, delta, finish_reason: null }] };
  }

  rewrite(held: readonly StreamEvent[], _reply: ModelReply, edit: ReplyEdit): OutgoingEvent[] {
    const edits = new Map([...this.#choices.keys()].map((index, position) => [index, edit.turns[position]]));
    const finished = new Set<unknown>();
    return held.flatMap((event): OutgoingEvent[] => {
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
        if (!choice.finish_reason) return hasMore ? [{ ...choice, delta }] : [];
        if (hasMore) before.push(this.#chunk(index, delta));
        if (!finished.has(index)) before.push(...deltasFor(turn).map((added) => this.#chunk(index, added)));
        finished.add(index);
        return [{ ...choice, delta: {}, finish_reason: chatFinishReason(choice.finish_reason, turn) }];
      });
      const own = choices.length > 0 || json.usage ? [withMoreChatTokens({ ...json, choices }, edit)] : [];
      return [...before, ...own].map((fresh) => ({ fresh }));
    });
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
