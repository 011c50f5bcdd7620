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

/** The methods of which one must be listed for these to pass. A browser asks with OPTIONS before it sends either. */
const STANDS_FOR: Record<string, string[]> = { HEAD: ["GET"], OPTIONS: ["GET", "POST"] };

/** Whether a request only runs a model or asks about one. `path` is what follows the API's address. */
export function isForInference(method: string, path: string): boolean {
  const endpoint = path.replace(/^\/v\d[a-z\d]*(?=\/)/, "").replace(/\/$/, "");
  return (STANDS_FOR[method] ?? [method]).some((listed) =>
    DIALECTS.some(({ inference }) => inference.some((pattern) => pattern.test(`${listed} ${endpoint}`))),
  );
}

/** An error of our own, in the shape that the client expects. */
export function errorFor(path: string, header: (name: string) => unknown, status: number, message: string): string {
  const dialect =
    dialectAt(path) ??
    DIALECTS.find(({ ownHeader, ownPaths }) => (ownHeader && header(ownHeader)) || ownPaths?.test(path));
  return JSON.stringify((dialect ?? openaiChatDialect).errorBody(status, `toolmend: ${message}`));
}
