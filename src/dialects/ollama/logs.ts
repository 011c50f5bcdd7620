import { asString, isObject, objectsIn } from "../../json/values.js";
import type { LogForm } from "../log-form.js";

export const ollamaLogs: LogForm = {
  // A request with none of these fields reads the same as Chat Completions.
  knows: ({ message, done, model, messages, choices }) =>
    (isObject(message) && typeof done === "boolean") ||
    (typeof model === "string" &&
      choices === undefined &&
      objectsIn(messages).some(({ tool_name, thinking }) => asString(tool_name ?? thinking))),
  reasoningIn: (messages) => messages.map(({ thinking }) => asString(thinking) ?? "").join(""),
};
