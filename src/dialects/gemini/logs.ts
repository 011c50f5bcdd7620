import { asObject, objectsIn } from "../../json/values.js";
import type { LogForm } from "../log-form.js";
import { SlotCounter, saidIn } from "../slots.js";
import { geminiCall } from "./calls.js";
import { geminiSlots } from "./reply.js";

export const geminiLogs: LogForm = {
  knows: ({ contents, candidates }) => Array.isArray(contents) || Array.isArray(candidates),
  // Python's SDK logs in snake_case.
  modernise(body) {
    body.id = body.responseId;
    body.model ??= body.modelVersion ?? body.model_version;
    body.usageMetadata ??= { promptTokenCount: asObject(body.usage_metadata).prompt_token_count };
    for (const candidate of objectsIn(body.candidates)) candidate.finishReason ??= candidate.finish_reason;
    for (const content of objectsIn(body.contents))
      if (objectsIn(content.parts).some(geminiCall)) content.role ??= "model";
  },
  reasoningIn(contents) {
    const parts = contents.flatMap((content) => objectsIn(content.parts));
    return saidIn(geminiSlots(parts, new SlotCounter())).reasoning;
  },
  missingCalls: ({ candidates }) =>
    objectsIn(candidates)
      .filter(({ finishReason }) => finishReason === "MALFORMED_FUNCTION_CALL")
      .map(() => ({
        name: "",
        arguments: undefined,
        unusable: "Gemini reported a malformed call and did not return it",
      })),
};
