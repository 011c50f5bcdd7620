import { asObject, objectsIn } from "../../json/values.js";
import type { LogForm } from "../log-form.js";
import { SlotCounter, saidIn } from "../slots.js";
import { geminiCall } from "./calls.js";
import { geminiSlots } from "./reply.js";

export const geminiLogs: LogForm = {
  knows: ({ contents, candidates }) => Array.isArray(contents) || Array.isArray(candidates),
  // Python's SDK logs in snake_case.
  modernise: (body) => ({
    ...body,
    id: body.responseId,
    model: body.model ?? body.modelVersion ?? body.model_version,
    usageMetadata: body.usageMetadata ?? { promptTokenCount: asObject(body.usage_metadata).prompt_token_count },
    contents:
      body.contents &&
      objectsIn(body.contents).map((content) =>
        !content.role && objectsIn(content.parts).some(geminiCall) ? { ...content, role: "model" } : content,
      ),
    candidates:
      body.candidates &&
      objectsIn(body.candidates).map((candidate) => ({ finishReason: candidate.finish_reason, ...candidate })),
  }),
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
