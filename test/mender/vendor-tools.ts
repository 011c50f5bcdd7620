// Only compiled, by types.test.ts, against the declarations that are published.
import type Anthropic from "@anthropic-ai/sdk";
import type OpenAI from "openai";
import { createMender } from "../../dist/index.js";

export const forChat = (tools: OpenAI.Chat.ChatCompletionTool[]) => createMender({ tools });
export const forResponses = (tools: OpenAI.Responses.Tool[]) => createMender({ tools });
export const forAnthropic = (tools: Anthropic.ToolUnion[]) => createMender({ tools });
// @ts-expect-error A name alone is no definition.
export const forNames = (tools: string[]) => createMender({ tools });
