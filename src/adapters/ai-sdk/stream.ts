import { HoldingQueue } from "../../dialects/holding-queue.js";
import type { JsonObject } from "../../json/values.js";
import type { ReplyParts } from "./reply.js";

function textParts(id: string, delta: string): JsonObject[] {
  return [
    { type: "text-start", id },
    { type: "text-delta", id, delta },
    { type: "text-end", id },
  ];
}

/** Why the model stopped is only known at the end, so a doubtful call waits for it, and all later parts wait behind it. */
export function repairingStream(reply: ReplyParts): TransformStream<JsonObject, JsonObject> {
  const queue = new HoldingQueue<JsonObject>(reply.review.scanOptions);
  let hasFinished = false;

  function ending(finish: JsonObject | undefined): JsonObject[] {
    hasFinished = true;
    const recovery = reply.end(finish);
    const held = queue.takeAll();
    if (!recovery) return finish ? [...held, finish] : held;
    const { addedText, calls, finishReason } = recovery;
    return [
      ...held.filter(({ delta }) => delta !== ""),
      ...(addedText ? textParts(`${calls[0]?.toolCallId}-text`, addedText) : []),
      ...calls,
      { ...finish, finishReason },
    ];
  }

  return new TransformStream({
    transform(sent, controller) {
      if (hasFinished) return controller.enqueue(sent);
      const pass = (part: JsonObject): void => controller.enqueue({ ...part });
      if (sent.type === "finish") return ending(sent).forEach(pass);
      const part = { ...sent };
      const facts = reply.read(part, !reply.isObserving);
      if (part.type === "tool-call" && !part.providerExecuted) queue.stopWatching();
      if (reply.isObserving) pass(part);
      else queue.add(part, facts, pass);
    },
    flush(controller) {
      for (const part of hasFinished ? [] : ending(undefined)) controller.enqueue(part);
    },
  });
}
