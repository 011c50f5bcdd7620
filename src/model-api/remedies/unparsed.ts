import type { ServerError } from "../../dialects/failure-form.js";
import { clip } from "../../text/display.js";
import type { Remedy } from "./types.js";

/** These blame the model, whatever status they come with. */
const BLAMES_THE_MODEL = [
  /tool_use_failed|output_parse_failed|parser_error|MALFORMED_FUNCTION_CALL|UNEXPECTED_TOOL_CALL/i,
  /tool call validation failed|failed to (?:call a function|generate (?:a valid )?(?:tool|function)[ _]?call)/i,
  /model generated.{0,40}could not be parsed|parse.{0,30}(?:model.s|generated) (?:output|tool|function)/i,
  /model (?:produced|generated|returned|output)\b.{0,60}\b(?:invalid|malformed|unpars|does not match)/i,
];
/** With a 400, these are about the request. From a server that has begun its work, they are about the model's output. */
const PARSER_FAILED = [
  /(?:error|fail\w*|unable|could not|cannot)\W.{0,12}\bpars\w+.{0,24}\b(?:tool|function|input at|output|xml|json|arguments|harmony)/i,
  /\b(?:tool|function)[ _-]?call\w*.{0,24}\b(?:pars\w+|malformed)|\b(?:invalid|malformed) (?:tool|function)[ _-]?call/i,
  /does not match the expected .{0,24}format|invalid diff|empty grammar stack|unexpected tokens remaining|HarmonyError/i,
  // Go's own words, which Ollama passes on.
  /XML syntax error|invalid character '.{1,6}' (?:looking for|after|in) |unexpected end of JSON|cannot unmarshal|\btool \S+ not found/i,
];
const FROM_POSITION = /Failed to parse input at pos (\d+): (.*)/s;
/** No call fits into fewer characters. */
const SHORTEST_CALL = 24;
const LEAST_PATIENCE = 20_000;
const READ_LENGTH = 1000;
const QUOTED_LENGTH = 200;

export function isParseError({ words, status = 500, generation }: ServerError): boolean {
  const says = (pattern: RegExp): boolean => pattern.test(words.slice(0, READ_LENGTH));
  return Boolean(generation) || BLAMES_THE_MODEL.some(says) || (status === 500 && PARSER_FAILED.some(says));
}

/** The server's reason, without the faulty text, which the model would only copy. */
function reasonIn({ message }: ServerError): string {
  return clip(message.replace(FROM_POSITION, "its form is wrong").replace(/raw='.*', err=/s, ""), QUOTED_LENGTH);
}

/** The server could not parse the call. Ollama's `/v1` hides that error, and its stream just ends. */
export const unparsed: Remedy = {
  cause: "unparsed",
  fits: ({ mayCall, error, ended, isFromOllama }) =>
    mayCall && (error ? isParseError(error) : ended === "silently" && isFromOllama),
  generation({ error, turn, hasBegun }) {
    if (error?.generation) return { text: error.generation };
    const [, position, text] = FROM_POSITION.exec(error?.message ?? "") ?? [];
    if (text === undefined || turn.calls.length > 0) return undefined;
    // A stream would have shown an earlier call. A bare error does not.
    return { text, mayFollowCall: !hasBegun && Number(position) >= SHORTEST_CALL };
  },
  message: ({ error }) =>
    `Your tool call was not run, because the server could not read it${error ? ` (${reasonIn(error)})` : ""}. Send it again, well formed, with the exact name of a tool on offer.`,
  // Ollama may hang after its parser has failed. The model had written its whole call, so a second takes about as long.
  patience: ({ isFromOllama, error }, took) =>
    isFromOllama || error?.message.includes("XML syntax error") ? LEAST_PATIENCE + 3 * took : undefined,
  // Where Ollama's parser fails, only a stream lists the tokens before the error.
  streams: ({ isFromOllama }) => isFromOllama || undefined,
};
