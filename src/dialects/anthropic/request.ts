import { HistoryBuilder } from "../../history/builder.js";
import type { WireCall } from "../../history/types.js";
import type { JsonObject } from "../../json/values.js";
import { asArray, asObject, asString, objectsIn } from "../../json/values.js";
import { toolSpecsIn } from "../../mender/tool-definition.js";
import { asCount, contentText, findsOtherTools, ResultIn, toolsChosenBy, withPartsThat } from "../fields.js";
import { editedItems } from "../items.js";
import type { MessageForm, ModelRequest, Turn } from "../types.js";
import { anthropicBlocks, anthropicCall, isSignedThinking } from "./calls.js";
import { anthropicFailures } from "./failures.js";

export const anthropicMessages: MessageForm = {
  key: "messages",
  plain: (role, text) => ({ role, content: [{ type: "text", text }] }),
  withoutSteps: (message) =>
    message.role === "assistant" ? undefined : withPartsThat(message, "content", ({ type }) => type !== "tool_result"),
};

/** Whether the blocks load tools, hold the server's own summary, or have only one half of a call that the server runs. */
function isNeededLater(blocks: readonly JsonObject[]): boolean {
  const count = (pattern: RegExp): number => blocks.filter(({ type }) => pattern.test(String(type))).length;
  return (
    count(/^(?:compaction|tool_search_tool_result|tool_addition)$/) > 0 ||
    count(/._tool_use$/) !== count(/._tool_result$/) ||
    blocks.some(({ content }) => objectsIn(content).some(({ type }) => type === "tool_reference"))
  );
}

export function readAnthropicRequest(body: JsonObject): ModelRequest | undefined {
  if (!Array.isArray(body.messages)) return undefined;
  const builder = new HistoryBuilder();
  const listed = objectsIn(body.tools);
  let hasSignedThinking = false;
  for (const [index, { role, content }] of body.messages.map(asObject).entries()) {
    const blocks = objectsIn(content);
    for (const block of blocks) {
      if (block.type === "tool_addition") listed.push(asObject(asObject(block.tool).definition ?? block.tool));
      if (block.type === "tool_result")
        builder.toolAnswered(
          new ResultIn(block, "content", "text", asString(block.tool_use_id), block.is_error === true),
        );
    }
    hasSignedThinking ||= blocks.some(isSignedThinking);
    if (role === "assistant")
      builder.modelSpoke(
        index,
        contentText(content),
        blocks.flatMap((block) => anthropicCall(block) ?? []),
      );
    else if (blocks.some(({ type }) => type === "tool_result")) builder.saidBesideResults(contentText(content));
    else if (role === "user") builder.userSpoke(contentText(content), content);
    if (isNeededLater(blocks)) builder.stepIsNeeded();
  }
  // A block that only names a tool must not take the place of its definition.
  const tools = toolSpecsIn(listed.filter(({ type }) => type !== "tool_reference"));
  return {
    model: asString(body.model),
    isStreamed: body.stream === true,
    tools,
    hasHiddenTools:
      listed.some(({ name, defer_loading }) => name === undefined || defer_loading) || tools.some(findsOtherTools),
    maxOutputTokens: asCount(body.max_tokens),
    isKeptByServer: false,
    hasSignedThinking,
    needsCallIds: true,
    mayCall: asObject(body.tool_choice).type !== "none" && !(asObject(body.output_config).format ?? body.output_format),
    chosenTools: toolsChosenBy(body.tool_choice),
    history: builder.history,
    looseResults: builder.looseResults,
  };
}

export function withFailedAnthropicTurn(
  body: JsonObject,
  turn: Turn,
  calls: readonly WireCall[],
  answers: readonly string[],
): JsonObject {
  // Copies, since even a valid call's input is still text if it was streamed.
  const content = editedItems(turn, { calls: calls.map((call) => ({ ...call })), addedText: "" }, anthropicBlocks);
  const results = answers.map((text, index) =>
    calls[index] ? anthropicFailures.resultFor(calls[index], text) : { type: "text", text },
  );
  return {
    ...body,
    messages: [...asArray(body.messages), { role: "assistant", content }, { role: "user", content: results }],
  };
}
