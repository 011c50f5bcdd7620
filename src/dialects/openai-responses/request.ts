import { HistoryBuilder } from "../../history/builder.js";
import type { WireCall } from "../../history/types.js";
import type { JsonObject } from "../../json/values.js";
import { asArray, asObject, asString, isObject, objectsIn } from "../../json/values.js";
import { toolSpecsIn } from "../../mender/tool-definition.js";
import { asCount, contentText, findsOtherTools, ResultIn, toolsChosenBy } from "../fields.js";
import { editedItems } from "../items.js";
import type { MessageForm, ModelRequest, Turn } from "../types.js";
import { responsesCall, responsesItems, toolsAddedBy } from "./calls.js";
import { responsesFailures } from "./failures.js";

/** Items that load tools or approve a call. They come with the reasoning that led to them. */
const NEEDED_LATER = /^(?:tool_search_|mcp_approval_)/;

function isFromModel({ role, type }: JsonObject): boolean {
  return role === "assistant" || /^reasoning$|_call$|_request$/.test(String(type));
}

export const responsesMessages: MessageForm = {
  key: "input",
  plain: (role, text) => ({
    type: "message",
    role,
    content: [{ type: role === "user" ? "input_text" : "output_text", text }],
  }),
  withoutSteps: (item) => (isFromModel(item) || String(item.type).endsWith("_call_output") ? undefined : item),
};

function inputItems({ input }: JsonObject): JsonObject[] {
  return typeof input === "string" ? [{ role: "user", content: input }] : asArray(input).map(asObject);
}

export function readResponsesRequest(body: JsonObject): ModelRequest | undefined {
  if (body.input === undefined && body.model === undefined) return undefined;
  const items = inputItems(body);
  const builder = new HistoryBuilder();
  for (const [index, item] of items.entries()) {
    const call = responsesCall(item);
    if (isFromModel(item)) builder.modelSpoke(index, item.role ? contentText(item.content) : "", call ? [call] : []);
    else if (item.role === "user") builder.userSpoke(contentText(item.content), item.content);
    else if (item.type === "function_call_output" || item.type === "custom_tool_call_output")
      builder.toolAnswered(new ResultIn(item, "output", "input_text", asString(item.call_id)));
    if (NEEDED_LATER.test(String(item.type))) builder.stepIsNeeded();
  }
  const listed = [...asArray(body.tools), ...items.flatMap(toolsAddedBy)];
  const tools = toolSpecsIn(listed);
  const refersToServer =
    Boolean(body.previous_response_id ?? body.conversation) || items.some(({ type }) => type === "item_reference");
  return {
    model: asString(body.model),
    isStreamed: body.stream === true,
    tools,
    hasHiddenTools:
      refersToServer ||
      isObject(body.prompt) ||
      objectsIn(listed).some(({ type }) => type === "tool_search") ||
      tools.some(findsOtherTools),
    maxOutputTokens: asCount(body.max_output_tokens),
    isKeptByServer: refersToServer || body.store !== false,
    refersToServer,
    needsCallIds: true,
    continues: asString(body.previous_response_id ?? asObject(body.conversation).id ?? body.conversation),
    hasSignedThinking: false,
    mayCall: body.tool_choice !== "none" && (asObject(asObject(body.text).format).type ?? "text") === "text",
    chosenTools: toolsChosenBy(body.tool_choice),
    history: builder.history,
    looseResults: builder.looseResults,
  };
}

export function withFailedResponsesTurn(
  body: JsonObject,
  turn: Turn,
  calls: readonly WireCall[],
  answers: readonly string[],
): JsonObject {
  const results = answers.map((content, index) =>
    calls[index] ? responsesFailures.resultFor(calls[index], content) : { role: "user", content },
  );
  // Nothing is stored, so a reasoning item that brings no content of its own could only be "not found".
  const isWhole = (item: JsonObject): boolean =>
    item.type !== "reasoning" || Boolean(item.encrypted_content) || asArray(item.content).length > 0;
  const items = editedItems(turn, { calls: [...calls], addedText: "" }, responsesItems);
  const replayed = items.every(isWhole) ? items : items.filter(isWhole).map(({ id: _id, ...item }) => item);
  return { ...body, input: [...inputItems(body), ...replayed, ...results] };
}
