import type { JsonObject } from "../json/values.js";
import { asObject, asString, tryParseJson } from "../json/values.js";

/** What some hosts say about a call in its `_meta`. The protocol itself names neither the model nor the conversation. */
export function readHostMeta(meta: JsonObject): {
  model: string | undefined;
  conversation: string | undefined;
  callId: string | undefined;
} {
  const sent = meta["x-codex-turn-metadata"];
  const codex = asObject(typeof sent === "string" ? tryParseJson(sent) : sent);
  return {
    model: asString(codex.model),
    conversation: asString(meta["vscode.conversationId"] ?? codex.thread_id ?? codex.session_id),
    callId: asString(meta["claudecode/toolUseId"] ?? meta.callId),
  };
}

/** MCP takes only an object, so text in its place has been encoded once too often, even if it spells a valid call. */
export function asSentOverMcp(args: unknown): unknown {
  return typeof args === "string" ? JSON.stringify(args) : args;
}
