import type { JsonObject } from "../../json/values.js";
import { asString, objectsIn } from "../../json/values.js";
import { contentText } from "../fields.js";
import { OTHER_OUTPUT_KEYS } from "./failures.js";
import { REASONING_KEYS } from "./reply.js";

const BLOCK_LISTS = ["reasoning_details", "thinking_blocks"];
const BLOCK_TEXTS = ["text", "summary", "thinking"];

/** OpenRouter and LiteLLM stream a block of reasoning in pieces, its signature last, and take it back only whole. */
function addBlockPiece(blocks: JsonObject[], piece: JsonObject): void {
  const last = blocks.at(-1);
  const goesOn = last && last.type === piece.type && last.index === piece.index && !last.signature && !last.data;
  if (!goesOn || piece.data) return void blocks.push({ ...piece });
  const joined = BLOCK_TEXTS.filter((key) => asString(last[key])).map((key) => [
    key,
    last[key] + (asString(piece[key]) ?? ""),
  ]);
  blocks[blocks.length - 1] = {
    ...last,
    ...Object.fromEntries([...Object.entries(piece).filter(([, value]) => value), ...joined]),
  };
}

/** Joins the deltas of one choice, apart from their calls. */
export class MessageDeltas {
  readonly #message: JsonObject = { role: "assistant" };
  /** What came in Mistral's parts of that type. */
  #thinking = "";

  add(delta: JsonObject): void {
    this.#append("content", delta.content);
    if (typeof delta.content === "string" && Object.keys(delta).length === 1) return;
    for (const key of REASONING_KEYS) this.#append(key, delta[key]);
    for (const key of OTHER_OUTPUT_KEYS) if (delta[key]) this.#message[key] ??= delta[key];
    if (Array.isArray(delta.content))
      for (const part of objectsIn(delta.content)) {
        this.#append("content", part.text);
        for (const thought of objectsIn(part.thinking)) this.#thinking += contentText(thought.text);
      }
    for (const key of BLOCK_LISTS) {
      if (!Array.isArray(delta[key])) continue;
      this.#message[key] ??= [];
      for (const piece of objectsIn(delta[key])) addBlockPiece(this.#message[key] as JsonObject[], piece);
    }
  }

  #append(key: string, text: unknown): void {
    if (typeof text === "string") this.#message[key] = (this.#message[key] ?? "") + text;
  }

  message(): JsonObject {
    if (this.#thinking === "") return this.#message;
    const thinking = { type: "thinking", thinking: [{ type: "text", text: this.#thinking }] };
    return { ...this.#message, content: [thinking, { type: "text", text: this.#message.content ?? "" }] };
  }
}
