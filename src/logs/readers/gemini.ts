import { geminiCall, geminiResponse } from "../../dialects/gemini/calls.js";
import { geminiSlots } from "../../dialects/gemini/reply.js";
import { SlotCounter, saidIn } from "../../dialects/slots.js";
import { asObject, asString, deepEqual, isObject, type JsonObject, objectsIn } from "../../json/values.js";
import type { LogState, Repetition } from "../state/log-state.js";
import type { PastCall } from "../state/types.js";
import type { Reader } from "./reader.js";

/** What a `functionResponse` says. */
export function answerIn({ response }: JsonObject): { isError: boolean; content: unknown } {
  const { error, output } = asObject(response);
  return { isError: error !== undefined, content: error ?? output ?? response };
}

export function readContents(
  contents: JsonObject[],
  log: LogState,
  repetition: Repetition,
  more: Partial<PastCall> = {},
): void {
  // Calls often have no id, so answers are paired by name and order.
  const open: { name: unknown; call: PastCall | undefined }[] = [];
  for (const { role = "model", parts: list } of contents) {
    const parts = objectsIn(list);
    if (role === "model") {
      const said = saidIn(geminiSlots(parts, new SlotCounter()));
      log.transcript?.assistant(said.text);
      if (!more.truncated && !parts.some(geminiCall)) log.said(said, repetition);
    } else if (!parts.some(geminiResponse)) {
      log.transcript?.user(parts);
    }
    for (const part of parts) {
      const [call, answer] = [geminiCall(part), geminiResponse(part)];
      if (call) {
        const sent = { name: call.name, arguments: withoutSchedulingFlag(call.arguments, log), id: call.id, ...more };
        const isSame = (other: PastCall): boolean =>
          !other.status && other.name === sent.name && deepEqual(other.arguments, sent.arguments);
        open.push({ name: call.name, call: log.call(sent, repetition) ?? log.findLast(isSame) });
      } else if (answer) {
        const index = open.findIndex(({ name }) => name === answer.name);
        const { isError, content } = answerIn(answer);
        const answered = log.find(answer.id) ?? (index === -1 ? undefined : open.splice(index, 1)[0]?.call);
        log.answer(answered, isError, content);
      }
    }
  }
}

/** Gemini CLI adds this flag to every schema, so it is no mistake of the model's. */
export function withoutSchedulingFlag(args: unknown, log: LogState): unknown {
  // A request shows the schemas with the flag already in them.
  if (!isObject(args) || log.offered) return args;
  const { wait_for_previous: _flag, ...rest } = args;
  return rest;
}

/** Gemini API requests and responses. */
export const gemini: Reader = {
  isSessionLog: true,
  read(record, log) {
    if (!Array.isArray(record.contents) && !Array.isArray(record.candidates)) return false;
    if (record.contents) {
      const contents = objectsIn(record.contents);
      const tools = record.tools ?? asObject(record.config).tools;
      log.model = asString(record.model);
      log.conversation = contents[0];
      log.beginRequest(contents[0], tools);
      // A request's first content needs no role.
      const withRoles = contents.map((content, index) => (index === 0 ? { role: "user", ...content } : content));
      readContents(withRoles, log, "history");
    }
    log.nameModel(record.modelVersion ?? record.model_version);
    if (!record.candidates) return true;
    const usage = asObject(record.usageMetadata ?? record.usage_metadata);
    log.beginReply(record.responseId);
    log.usage(usage.promptTokenCount ?? usage.prompt_token_count);
    for (const candidate of objectsIn(record.candidates)) {
      const reason = candidate.finishReason ?? candidate.finish_reason;
      readContents([asObject(candidate.content)], log, "first", { truncated: reason === "MAX_TOKENS" });
      if (reason === "MALFORMED_FUNCTION_CALL") {
        log.call(
          { name: "", arguments: undefined, unusable: "Gemini reported a malformed call and did not return it" },
          "never",
        );
      }
    }
    return true;
  },
};
