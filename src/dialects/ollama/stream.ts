import type { JsonObject } from "../../json/values.js";
import { asObject, asString, objectsIn } from "../../json/values.js";
import type { StandIn } from "../failure-form.js";
import type { StreamEvent } from "../framing.js";
import { SlotCounter } from "../slots.js";
import type { EventFacts, ModelReply, OutgoingEvent, ReplyEdit, ReplyStream } from "../types.js";
import { doneWith } from "./failures.js";
import { editedOllamaMessage, ollamaReply, ollamaSlots, withMoreOllamaTokens } from "./reply.js";

const BLANK = { role: "assistant", content: "" };

export class OllamaStream implements ReplyStream {
  #content = "";
  #thinking = "";
  readonly #calls: JsonObject[] = [];
  readonly #counter = new SlotCounter();
  #lastLine: JsonObject = {};

  read({ json }: StreamEvent): EventFacts {
    if (!json) return {};
    this.#lastLine = json;
    const message = asObject(json.message);
    const calls = objectsIn(message.tool_calls);
    this.#content += asString(message.content) ?? "";
    this.#thinking += asString(message.thinking) ?? "";
    for (const call of calls) this.#calls.push(call);
    return {
      role: json.done || json.error ? "end" : undefined,
      hasCall: calls.length > 0,
      slots: ollamaSlots(message, this.#counter),
    };
  }

  reply(): ModelReply {
    const said = { content: this.#content, thinking: this.#thinking || undefined, tool_calls: this.#calls };
    return ollamaReply({ ...BLANK, ...said }, this.#lastLine);
  }

  endAnew(standIn: StandIn): JsonObject[] {
    return [doneWith("", standIn)];
  }

  keepAlive(): JsonObject {
    return this.#line(BLANK);
  }

  #line(message: JsonObject): JsonObject {
    const { model, created_at } = this.#lastLine;
    return { model, created_at, message, done: false };
  }

  rewrite(held: readonly StreamEvent[], _reply: ModelReply, edit: ReplyEdit): OutgoingEvent[] {
    const [turn] = edit.turns;
    return held.flatMap((event): OutgoingEvent[] => {
      const { json } = event;
      if (!json || (!turn && !json.done)) return [event];
      if (!turn) return [{ fresh: withMoreOllamaTokens(json, edit) }];
      const { tool_calls: _sent, ...message } = asObject(json.message);
      const hasWords = Boolean(message.content || message.thinking);
      if (!json.done) return hasWords || json.logprobs ? [{ fresh: { ...json, message } }] : [];
      // Some clients read no message from the last line.
      return [
        ...(hasWords ? [this.#line(message)] : []),
        this.#line(editedOllamaMessage(BLANK, turn)),
        withMoreOllamaTokens({ ...json, message: BLANK }, edit),
      ].map((fresh) => ({ fresh }));
    });
  }
}
