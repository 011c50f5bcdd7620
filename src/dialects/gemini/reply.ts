import type { JsonObject } from "../../json/values.js";
import { asObject, objectsIn } from "../../json/values.js";
import { asCount, withMoreTokens } from "../fields.js";
import { SlotCounter } from "../slots.js";
import type { ModelReply, ReplyEdit, Slot, Stop, Turn } from "../types.js";
import { editedParts, geminiCall } from "./calls.js";

const STOPS: Record<string, Stop> = { STOP: "finished", MAX_TOKENS: "cut-off" };

export function partsOfCandidate(candidate: JsonObject): JsonObject[] {
  return objectsIn(asObject(candidate.content).parts);
}

export function geminiSlots(parts: readonly JsonObject[], counter: SlotCounter): Slot[] {
  return parts.flatMap((part) => counter.next(part, "text", part.thought ? "reasoning" : "text"));
}

export function geminiTurn(parts: JsonObject[], finishReason: unknown): Turn {
  return {
    calls: parts.flatMap((part) => geminiCall(part) ?? []),
    slots: geminiSlots(parts, new SlotCounter()),
    stop: finishReason ? (STOPS[String(finishReason)] ?? "stopped") : undefined,
    // A call's own signature is held with it, and goes when it goes.
    isSigned: parts.some((part) => part.thoughtSignature && !geminiCall(part)),
    items: parts,
  };
}

export function geminiReply(turns: Turn[], usage: unknown): ModelReply {
  const { promptTokenCount, candidatesTokenCount, thoughtsTokenCount } = asObject(usage);
  const output = asCount(candidatesTokenCount);
  return {
    turns,
    promptTokens: asCount(promptTokenCount),
    outputTokens: output === undefined ? undefined : output + (asCount(thoughtsTokenCount) ?? 0),
  };
}

export function readGeminiReply({ candidates, promptFeedback, usageMetadata }: JsonObject): ModelReply | undefined {
  if (!Array.isArray(candidates) && !promptFeedback) return undefined;
  return geminiReply(
    objectsIn(candidates).map((candidate) => geminiTurn(partsOfCandidate(candidate), candidate.finishReason ?? "STOP")),
    usageMetadata,
  );
}

export function withParts(candidate: JsonObject, parts: JsonObject[]): JsonObject {
  return { ...candidate, content: { role: "model", ...asObject(candidate.content), parts } };
}

export function withCandidates(
  body: JsonObject,
  candidates: JsonObject[],
  { extraOutputTokens }: ReplyEdit,
): JsonObject {
  const usageMetadata = withMoreTokens(
    body.usageMetadata,
    ["candidatesTokenCount", "totalTokenCount"],
    extraOutputTokens,
  );
  return { ...body, candidates, usageMetadata };
}

export function writeGeminiReply(body: JsonObject, { turns }: ModelReply, edit: ReplyEdit): JsonObject {
  const candidates = objectsIn(body.candidates).map((candidate, index) => {
    const [turn, turnEdit] = [turns[index], edit.turns[index]];
    return turn && turnEdit ? withParts(candidate, editedParts(turn, turnEdit)) : candidate;
  });
  return withCandidates(body, candidates, edit);
}
