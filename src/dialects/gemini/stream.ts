import type { JsonObject } from "../../json/values.js";
import { asArray, asObject, isObject, objectsIn } from "../../json/values.js";
import { parseExactly, writeJson } from "../../syntax/exact-json.js";
import type { StandIn } from "../failure-form.js";
import type { StreamEvent } from "../framing.js";
import { SlotCounter } from "../slots.js";
import type { EventFacts, ModelReply, OutgoingEvent, ReplyEdit, ReplyStream } from "../types.js";
import { editedParts, geminiCall, geminiParts } from "./calls.js";
import { finishedContent } from "./failures.js";
import { addPartialArgument } from "./partial-arguments.js";
import { geminiReply, geminiSlots, geminiTurn, partsOfCandidate, withCandidates, withParts } from "./reply.js";

interface PartialCandidate {
  parts: JsonObject[];
  finishReason: unknown;
  /** The arguments of a call whose pieces are still coming. */
  openArguments: JsonObject | undefined;
}

export class GeminiStream implements ReplyStream {
  readonly #candidates = new Map<unknown, PartialCandidate>();
  readonly #counter = new SlotCounter();
  #usage: unknown;
  #hasFailed = false;

  read({ json }: StreamEvent): EventFacts {
    if (!json) return {};
    this.#usage = json.usageMetadata ?? this.#usage;
    if (json.error) {
      this.#hasFailed = true;
      return { role: "end" };
    }
    const facts: EventFacts = {};
    for (const sent of objectsIn(json.candidates)) {
      const candidate = this.#candidates.get(sent.index ?? 0) ?? {
        parts: [],
        finishReason: undefined,
        openArguments: undefined,
      };
      this.#candidates.set(sent.index ?? 0, candidate);
      const parts = partsOfCandidate(sent);
      for (const part of parts) take(part, candidate);
      if (this.#candidates.size === 1) facts.slots = geminiSlots(parts, this.#counter);
      facts.hasCall ||= parts.some(geminiCall);
      candidate.finishReason ||= sent.finishReason;
      if (sent.finishReason && [...this.#candidates.values()].every(({ finishReason }) => finishReason))
        facts.role = "stop";
    }
    return facts;
  }

  reply(): ModelReply {
    const turns = [...this.#candidates.values()].map(({ parts, finishReason, openArguments }) =>
      geminiTurn(parts, this.#hasFailed || openArguments ? "OTHER" : finishReason),
    );
    return geminiReply(turns, this.#usage);
  }

  keepAlive(): JsonObject {
    return { candidates: [] };
  }

  endAnew(standIn: StandIn): JsonObject[] {
    this.#hasFailed = false;
    for (const candidate of this.#candidates.values())
      Object.assign(candidate, { finishReason: undefined, openArguments: undefined });
    return [finishedContent("", standIn)];
  }

  rewrite(held: readonly StreamEvent[], { turns }: ModelReply, edit: ReplyEdit): OutgoingEvent[] {
    // A turn's calls and our own text all go into the event that ends it.
    const lastParts = new Map(
      [...this.#candidates.keys()].map((index, position) => {
        const [turn, turnEdit] = [turns[position], edit.turns[position]];
        const streamed = new Set(turn?.items);
        return [
          index,
          turn && turnEdit && editedParts(turn, turnEdit).filter((part) => !streamed.has(part) || geminiCall(part)),
        ];
      }),
    );
    return held.flatMap((event): OutgoingEvent[] => {
      if (!event.json) return [event];
      const candidates = objectsIn(event.json.candidates).flatMap((candidate) => {
        const last = lastParts.get(candidate.index ?? 0);
        if (!last) return [candidate];
        const parts = partsOfCandidate(candidate).filter((part) => !geminiCall(part) && !geminiParts.isEmptied(part));
        if (candidate.finishReason) return [withParts(candidate, [...parts, ...last.splice(0)])];
        return parts.length > 0 ? [withParts(candidate, parts)] : [];
      });
      const isSpent = candidates.length < asArray(event.json.candidates).length && candidates.length === 0;
      return isSpent ? [] : [{ fresh: withCandidates(event.json, candidates, edit) }];
    });
  }
}

function take(part: JsonObject, candidate: PartialCandidate): void {
  if (!isObject(part.functionCall)) {
    // A copy, so that cutting the turn's text and cutting the event's are two things.
    candidate.parts.push({ ...part });
    return;
  }
  const { partialArgs, willContinue, ...call } = part.functionCall;
  const isNew = !candidate.openArguments || call.name !== undefined;
  // A copy, since later pieces are added to it.
  const args = isNew ? (parseExactly(writeJson(call.args ?? {})) ?? call.args) : candidate.openArguments;
  if (isNew) candidate.parts.push({ ...part, functionCall: { ...call, args } });
  for (const piece of objectsIn(partialArgs)) addPartialArgument(asObject(args), piece);
  candidate.openArguments = willContinue ? asObject(args) : undefined;
}
