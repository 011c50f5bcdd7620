// Long conversations in five dialects, with the fields that real agents send.
import { repairFetch } from "../../src/fetch/index.js";
import { render, toJson } from "../helpers/model-replies.js";
import { historyIn, requestFor } from "../helpers/model-requests.js";

export const SYSTEM = "You are an agent.";
export const filler = (label, length) => `${label} `.padEnd(length, "plain words ");

export interface MadeCall {
  name: string;
  args: object;
  result: string;
  isError?: boolean;
}

/** The user's words, or a step. `aside` is what the user says while the step's tools run. */
export type Entry = string | { text?: string; reasoning?: string; aside?: string; calls?: MadeCall[] };

export const read = (path, length = 2000) => ({ name: "read", args: { path }, result: filler(`<${path}>`, length) });
export const shell = (command, result, isError = false) => ({ name: "bash", args: { command }, result, isError });
export const step = (...calls) => ({ calls });
export const reads = (count, from = 0) =>
  Array.from({ length: count }, (_, index) => step(read(`f${from + index}.ts`)));

const some = (value, make) => (value ? [make(value)] : []);
const textPart = (text) => ({ type: "text", text });
const plainUser = (content) => ({ role: "user", content });

const FORMS = {
  chat: {
    body: (messages) => ({ messages: [{ role: "system", content: SYSTEM }, ...messages] }),
    user: plainUser,
    step: ({ text, reasoning, aside }, calls) => [
      {
        role: "assistant",
        content: text ?? null,
        reasoning_content: reasoning,
        tool_calls: some(calls.length, () =>
          calls.map(({ id, name, args }) => ({ id, type: "function", function: { name, arguments: toJson(args) } })),
        )[0],
      },
      ...calls.map(({ id, result }) => ({ role: "tool", tool_call_id: id, content: result })),
      ...some(aside, plainUser),
    ],
  },
  responses: {
    body: (input) => ({ input: [{ role: "developer", content: SYSTEM }, ...input] }),
    user: plainUser,
    step: ({ text, reasoning, aside }, calls) => [
      ...some(reasoning, (encrypted_content) => ({ type: "reasoning", summary: [], encrypted_content })),
      ...some(text, () => ({ type: "message", role: "assistant", content: [{ type: "output_text", text }] })),
      ...calls.map(({ id, name, args }) => ({ type: "function_call", call_id: id, name, arguments: toJson(args) })),
      ...calls.map(({ id, result }) => ({ type: "function_call_output", call_id: id, output: result })),
      ...some(aside, plainUser),
    ],
  },
  messages: {
    body: (messages) => ({ system: SYSTEM, messages }),
    user: plainUser,
    step: ({ text, reasoning, aside }, calls) => [
      {
        role: "assistant",
        content: [
          ...some(reasoning, (thinking) => ({ type: "thinking", thinking, signature: "" })),
          ...some(text, textPart),
          ...calls.map(({ id, name, args }) => ({ type: "tool_use", id, name, input: args })),
        ],
      },
      ...some(calls.length || aside, () =>
        plainUser([
          ...calls.map(({ id, result, isError }) => ({
            type: "tool_result",
            tool_use_id: id,
            content: result,
            is_error: isError,
          })),
          ...some(aside, textPart),
        ]),
      ),
    ],
  },
  gemini: {
    body: (contents) => ({ systemInstruction: { parts: [{ text: SYSTEM }] }, contents }),
    user: (text) => ({ role: "user", parts: [{ text }] }),
    step: ({ text, reasoning, aside }, calls) => [
      {
        role: "model",
        parts: [
          ...some(text, () => ({ text })),
          ...calls.map(({ id, name, args }, index) => ({
            functionCall: { id, name, args },
            thoughtSignature: index === 0 ? reasoning : undefined,
          })),
        ],
      },
      ...some(calls.length || aside, () => ({
        role: "user",
        parts: [
          ...calls.map(({ id, name, result, isError }) => ({
            functionResponse: { id, name, response: { [isError ? "error" : "output"]: result } },
          })),
          ...some(aside, () => ({ text: aside })),
        ],
      })),
    ],
  },
  ollama: {
    body: (messages) => FORMS.chat.body(messages),
    user: plainUser,
    step: ({ text = "", reasoning, aside }, calls) => [
      {
        role: "assistant",
        content: text,
        thinking: reasoning,
        tool_calls: some(calls.length, () =>
          calls.map(({ id, name, args }) => ({ id, function: { name, arguments: args } })),
        )[0],
      },
      ...calls.map(({ id, name, result }) => ({ role: "tool", tool_name: name, tool_call_id: id, content: result })),
      ...some(aside, plainUser),
    ],
  },
};

export function bodyFor(dialect, entries: Entry[], prompt = {}) {
  const form = FORMS[dialect];
  const messages = entries.flatMap((entry, index) =>
    typeof entry === "string"
      ? form.user(entry)
      : form.step(entry, entry.calls?.map((call, place) => ({ id: `c${index}x${place}`, ...call })) ?? []),
  );
  return { ...requestFor(dialect, { tools: {}, ...prompt }).body, ...form.body(messages) };
}

/** `send` takes entries or a whole body, and gives what the model got, as text and parsed. */
export function sender(dialect, context, options = {}) {
  const warnings = [];
  let text = "";
  const fetch = repairFetch({
    store: "off",
    context,
    onWarning: (message) => warnings.push(message),
    ...options,
    async fetch(_input, init) {
      if (init.method !== "POST") return new Response(null, { status: 404 });
      text = init.body;
      return new Response(render(dialect, { text: "Ok" }, false, 1), {
        headers: { "content-type": "application/json" },
      });
    },
  });
  async function send(entries, prompt = {}) {
    const given = toJson(Array.isArray(entries) ? bodyFor(dialect, entries, prompt) : entries);
    await (await fetch(`http://127.0.0.1${requestFor(dialect, prompt).path}`, { method: "POST", body: given })).text();
    const body = JSON.parse(text);
    return { text, body, messages: historyIn(body), isUntouched: text === given };
  }
  return { send, warnings };
}

export const partsOf = (message) => message.parts ?? (Array.isArray(message.content) ? message.content : [message]);
const idsWith = (messages, idOf) => messages.flatMap(partsOf).flatMap((part) => idOf(part) ?? []);

export const callIds = (messages) =>
  idsWith(
    messages,
    (part) =>
      part.tool_calls?.map(({ id }) => id) ??
      part.functionCall?.id ??
      { tool_use: part.id, function_call: part.call_id }[part.type],
  );

export const resultIds = (messages) =>
  idsWith(
    messages,
    (part) =>
      part.tool_call_id ??
      part.tool_use_id ??
      part.functionResponse?.id ??
      (part.type === "function_call_output" ? part.call_id : undefined),
  );

/** The text in the user's and the system's name. Results are not part of it, whatever message holds them. */
export const wordsOfUser = (messages) =>
  messages
    .filter(({ role }) => ["user", "system", "developer"].includes(role))
    .flatMap(partsOf)
    .flatMap((part) => (part.type === "tool_result" ? [] : (part.text ?? part.content ?? [])));
