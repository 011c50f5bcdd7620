import { asString, objectsIn } from "../../json/values.js";
import { contentText } from "../fields.js";
import type { LogForm } from "../log-form.js";

const TOOL_BLOCKS: unknown[] = ["tool_use", "mcp_tool_use", "tool_result"];

export const anthropicLogs: LogForm = {
  // A request with no calls reads the same in any dialect that has `messages`.
  knows: ({ type, role, model, messages }) =>
    (type === "message" && role === "assistant" && model !== undefined) ||
    objectsIn(messages).some(({ content }) => objectsIn(content).some((block) => TOOL_BLOCKS.includes(block.type))),
  reasoningIn: (messages) =>
    messages.flatMap(({ content }) => objectsIn(content).map(({ thinking }) => asString(thinking) ?? "")).join(""),
  providerCalls(items) {
    const blocks = items.flatMap((item) => (item.role ? objectsIn(item.content) : [item]));
    return blocks
      .filter(({ type }) => type === "mcp_tool_use")
      .map(({ id, name, input, server_name }) => {
        const answer = blocks.find(({ tool_use_id }) => tool_use_id === id);
        const result = answer && { text: contentText(answer.content), isError: answer.is_error === true };
        return { id: asString(id), name: String(name), arguments: input, server: asString(server_name), result };
      });
  },
  hasUserBesideResults: true,
};
