// How a reply fails, in each dialect.
import { data, event, render, STOP_EVENT, streamTypeOf } from "./model-replies.js";

const ERROR_BODIES = {
  chat: (message, code) => ({ error: { code, message, type: "server_error" } }),
  responses: (message, code) => ({ error: { code, message, type: "server_error" } }),
  messages: (message) => ({ type: "error", error: { type: "api_error", message } }),
  gemini: (message, code) => ({ error: { code, message, status: "INTERNAL" } }),
  ollama: (error) => ({ error }),
};

export const errorBody = (dialect, message, status = 500) => JSON.stringify(ERROR_BODIES[dialect](message, status));

/** A script entry that answers with an error. */
export const failing = (status, body) => (response) =>
  response
    .writeHead(status, { "content-type": "application/json" })
    .end(typeof body === "string" ? body : JSON.stringify(body));

export function errorEvent(dialect, message) {
  if (dialect === "ollama") return `${errorBody(dialect, message)}\n`;
  if (dialect === "responses") return event("error", { code: "server_error", message });
  const body = ERROR_BODIES[dialect](message, 500);
  return dialect === "messages" ? event("error", body) : data(body);
}

/** A stream up to the last piece of its content, so that its last block or item is still open. */
export function unfinished(dialect, reply) {
  const events = render(dialect, reply, true);
  const isClosing = (text) => STOP_EVENT.test(text) || /content_block_stop|\.done"/.test(text);
  const stop = events.findIndex((text) => STOP_EVENT.test(text));
  return events.slice(0, events.slice(0, stop).findLastIndex((text) => !isClosing(text)) + 1);
}

/** A script entry that sends these events, and then drops the connection. */
export const breaking = (dialect, events) => (response) =>
  response.writeHead(200, { "content-type": streamTypeOf(dialect) }).write(events.join(""), () => response.destroy());
