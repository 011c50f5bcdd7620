import { anthropicDialect } from "./anthropic/dialect.js";
import { geminiDialect } from "./gemini/dialect.js";
import { ollamaDialect } from "./ollama/dialect.js";
import { openaiChatDialect } from "./openai-chat/dialect.js";
import { openaiResponsesDialect } from "./openai-responses/dialect.js";
import type { Dialect } from "./types.js";

export const DIALECTS: readonly Dialect[] = [
  openaiChatDialect,
  openaiResponsesDialect,
  anthropicDialect,
  geminiDialect,
  ollamaDialect,
];

/** The dialect in which a POST to this path asks a model for a reply. */
export function dialectAt(path: string): Dialect | undefined {
  return DIALECTS.find((dialect) => dialect.endpoint.test(path));
}

/** An error of our own, in the shape that the client expects. */
export function errorFor(path: string, header: (name: string) => unknown, status: number, message: string): string {
  const dialect =
    dialectAt(path) ??
    DIALECTS.find(({ ownHeader, ownPaths }) => (ownHeader && header(ownHeader)) || ownPaths?.test(path));
  return JSON.stringify((dialect ?? openaiChatDialect).errorBody(status, `toolmend: ${message}`));
}
