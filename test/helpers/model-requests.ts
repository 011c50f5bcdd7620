// What an agent sends, in five dialects.
import { closed, integer, list, string } from "./schemas.js";

export const TOOLS = {
  read: closed({ paths: list(string), "head?": integer }),
  write: closed({ path: string, content: string }),
  lookup: closed({ id: integer, tags: list(string) }),
};

export const call = (name, args, more = {}) => ({
  name,
  args: typeof args === "string" ? args : JSON.stringify(args),
  ...more,
});
export const VALID = call("read", { paths: ["a.md"] });
export const REPAIRABLE = call("read", { paths: "a.md" });
export const HOPELESS = call("read", { head: 1 });

export interface Prompt {
  stream?: boolean;
  model?: string;
  /** Schemas by name. */
  tools?: Record<string, object>;
  /** Definitions in the dialect's own form, to go after those. */
  moreTools?: object[];
  /** What follows the user's first message: their words, or a call with its result. */
  history?: (string | { name: string; args: string; id?: string; result: string; isError?: boolean })[];
  /** The one tool that the model has to call. */
  chosenTool?: string;
  maxOutputTokens?: number;
  /** More fields of the body. */
  extra?: object;
}

const user = (content) => ({ role: "user", content });

const FORMS = {
  chat: {
    choose: (name) => ({ tool_choice: { type: "function", function: { name } } }),
    limit: (max_tokens) => ({ max_tokens }),
    body: (messages, tools, more) => ({
      messages,
      tools: [...tools.map((tool) => ({ type: "function", function: tool })), ...more],
    }),
    step: ({ id, name, args, result }) => [
      { role: "assistant", content: null, tool_calls: [{ id, type: "function", function: { name, arguments: args } }] },
      { role: "tool", tool_call_id: id, content: result },
    ],
  },
  responses: {
    choose: (name) => ({ tool_choice: { type: "function", name } }),
    limit: (max_output_tokens) => ({ max_output_tokens }),
    body: (input, tools, more) => ({
      store: false,
      input,
      tools: [...tools.map((tool) => ({ type: "function", ...tool })), ...more],
    }),
    step: ({ id, name, args, result }) => [
      { type: "function_call", call_id: id, name, arguments: args },
      { type: "function_call_output", call_id: id, output: result },
    ],
  },
  messages: {
    choose: (name) => ({ tool_choice: { type: "tool", name } }),
    limit: (max_tokens) => ({ max_tokens }),
    body: (messages, tools, more) => ({
      max_tokens: 1000,
      messages,
      tools: [...tools.map(({ name, parameters }) => ({ name, input_schema: parameters })), ...more],
    }),
    step: ({ id, name, args, result, isError }) => [
      { role: "assistant", content: [{ type: "tool_use", id, name, input: JSON.parse(args) }] },
      user([{ type: "tool_result", tool_use_id: id, content: result, is_error: isError }]),
    ],
  },
  gemini: {
    choose: (name) => ({ toolConfig: { functionCallingConfig: { mode: "ANY", allowedFunctionNames: [name] } } }),
    limit: (maxOutputTokens) => ({ generationConfig: { maxOutputTokens } }),
    user: (text) => ({ role: "user", parts: [{ text }] }),
    body: (contents, tools, more) => ({
      contents,
      tools: [
        { functionDeclarations: tools.map(({ name, parameters }) => ({ name, parametersJsonSchema: parameters })) },
        ...more,
      ],
    }),
    step: ({ id, name, args, result, isError }) => [
      { role: "model", parts: [{ functionCall: { id, name, args: JSON.parse(args) } }] },
      {
        role: "user",
        parts: [{ functionResponse: { id, name, response: { [isError ? "error" : "output"]: result } } }],
      },
    ],
  },
  ollama: {
    limit: (num_predict) => ({ options: { num_predict } }),
    body: (...parts) => FORMS.chat.body(...parts),
    step: ({ id, name, args, result }) => [
      { role: "assistant", content: "", tool_calls: [{ id, function: { name, arguments: JSON.parse(args) } }] },
      { role: "tool", tool_name: name, tool_call_id: id, content: result },
    ],
  },
};

export function requestFor(dialect, prompt: Prompt = {}) {
  const { stream = false, model = "m1", tools = TOOLS, moreTools = [], history = [], extra } = prompt;
  const form = FORMS[dialect];
  const entries = ["go", ...history].flatMap((entry, index) =>
    typeof entry === "string" ? (form.user ?? user)(entry) : form.step({ id: `past_${index}`, ...entry }),
  );
  const listed = Object.entries(tools).map(([name, parameters]) => ({ name, parameters }));
  const path = {
    chat: "/v1/chat/completions",
    responses: "/v1/responses",
    messages: "/v1/messages",
    gemini: `/v1beta/models/${model}:${stream ? "streamGenerateContent?alt=sse" : "generateContent"}`,
    ollama: "/api/chat",
  }[dialect];
  const head = dialect !== "gemini" && { model, stream };
  const choice = prompt.chosenTool && form.choose(prompt.chosenTool);
  const limit = prompt.maxOutputTokens && form.limit(prompt.maxOutputTokens);
  return { path, body: { ...head, ...form.body(entries, listed, moreTools), ...choice, ...limit, ...extra } };
}

export const historyIn = (body) => body.messages ?? body.input ?? body.contents;

/** The text of each tool result in a request. */
export function resultsIn(body) {
  return historyIn(body)
    .flatMap((entry) => entry.parts ?? (Array.isArray(entry.content) ? entry.content : entry))
    .flatMap((item) => {
      if (item.functionResponse) return Object.values(item.functionResponse.response);
      return item.role === "tool" || item.type === "tool_result" ? item.content : (item.output ?? []);
    });
}
