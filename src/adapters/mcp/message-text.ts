import { tryParseJson } from "../../json/values.js";
import { MAX_DEPTH } from "../../mender/limits.js";
import { isResponse, messagesOf } from "../../net/json-rpc.js";
import { endOfString, nestsDeeperThan } from "../../syntax/nesting.js";
import { rewriteJson } from "../../syntax/rewrite.js";
import { rememberSource } from "./argument-text.js";

export const TOO_LARGE = "toolmend: the message is larger than the limit of 64 MiB and was not sent";

/** Deeper than any arguments within the limit, with the message around them. */
const PARSED_DEPTH = MAX_DEPTH + 8;

/** Replaces whatever is nested beyond `PARSED_DEPTH` with null. What is left is still over the limit, and cheap to parse. */
function withoutDeepParts(text: string): string {
  let kept = "";
  let from = 0;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if ((character === "[" || character === "{") && ++depth === PARSED_DEPTH + 1)
      kept += `${text.slice(from, at)}null`;
    else if ((character === "]" || character === "}") && depth-- === PARSED_DEPTH + 1) from = at + 1;
  }
  return depth === 0 ? kept + text.slice(from) : "";
}

/**
 * A client's message, or undefined when it is not JSON. One that is nested too deeply loses its innermost parts here.
 * That copy never reaches the server: the call is rejected, or its original bytes are sent.
 */
export function parseClientMessage(text: string): unknown {
  if (nestsDeeperThan(text, PARSED_DEPTH)) return tryParseJson(withoutDeepParts(text));
  const payload = tryParseJson(text);
  rememberSource(payload, text);
  return payload;
}

/** The text of our own answer to the request in `source`. A long numeric id keeps the digits that it has there. */
export function answerText(source: string, answer: unknown): string {
  const hasLongId = messagesOf(answer).some(
    (response) => isResponse(response) && Math.abs(Number(response.id)) > Number.MAX_SAFE_INTEGER,
  );
  return hasLongId ? rewriteJson(source, answer) : JSON.stringify(answer);
}

/** Deeper than this, writing a value would overflow the stack. */
const WRITABLE_DEPTH = 1000;

/** The text of a server's message with our additions, or undefined when its own bytes are to go on. */
export function changedAnswerText(source: string, payload: unknown, changed: unknown): string | undefined {
  return changed === payload || nestsDeeperThan(source, WRITABLE_DEPTH) ? undefined : rewriteJson(source, changed);
}

const ID = String.raw`"id"\s*:\s*(-?\d+|"[^"\\]*")`;
const SCALAR_MEMBER = String.raw`"\w+"\s*:\s*"[^"\\]*"`;
const LEADING_ID = new RegExp(String.raw`^\s*\{\s*(?:${SCALAR_MEMBER}\s*,\s*)*${ID}`);
const TRAILING_ID = new RegExp(String.raw`${ID}(?:\s*,\s*${SCALAR_MEMBER})*\s*\}\s*$`);

/** The id of a message too large to parse. Serialisers put it before or after the params. */
export function idAtEnds(head: Buffer, tail: Buffer): string | number | null {
  const spelling = LEADING_ID.exec(head.toString())?.[1] ?? TRAILING_ID.exec(tail.toString())?.[1];
  return (tryParseJson(spelling ?? "null") ?? null) as string | number | null;
}
