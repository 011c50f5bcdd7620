import type { WireCall } from "../history/types.js";
import type { JsonObject } from "../json/values.js";
import { isObject } from "../json/values.js";
import { isUnparsable, parsedArguments, quotedArguments } from "../pipeline/argument-text.js";
import type { CheckedCall, CheckedTurn } from "../pipeline/checked-turn.js";
import { firstRefused, mendedCall } from "../pipeline/checked-turn.js";
import { asOurs, startsAsOurs } from "../text/our-words.js";
import { wordsOf } from "../text/words.js";
import type { Attempt } from "./attempt.js";
import { turnWith } from "./attempt.js";
import type { PendingRequest } from "./pending-request.js";
import { makeFixes, withFixesShownBy } from "./remedies/refused.js";

const NOT_RUN =
  "This call was not run, because another call in the same reply was faulty. None of them ran. Send them all again.";
const NONE_RAN = "None of the calls in this reply ran.";
/** Strict chat templates want the model to speak between a result or a user's message and ours. */
const SAID_NOTHING = "(empty)";
/** So many words in a row are no accident. An answer that only gets to them after its opening has its own to say. */
const [COPIED_WORDS, OPENING_LENGTH] = [8, 120];

export interface HiddenRequest {
  body: JsonObject;
  path: string;
  isStreamed: boolean;
}

/** A small model may copy what it was `told` in its history, which the user has never seen, and change a word or two. */
export function echoesOurWords(text: string, told: readonly (string | undefined)[]): boolean {
  if (text.trim() === SAID_NOTHING || startsAsOurs(text)) return true;
  const [ours, opening] = [wordsOf(told.join(" ")).join(" "), wordsOf(text.slice(0, OPENING_LENGTH))];
  return opening.slice(COPIED_WORDS - 1).some((_, at) => ours.includes(opening.slice(at, at + COPIED_WORDS).join(" ")));
}

/** Servers refuse a history in which arguments are no object, and Mistral one with an odd name. */
function asTakenBack(call: CheckedCall): WireCall {
  const mended = mendedCall(call);
  const isOffered = !call.refusal || mended.name === call.tool?.definition.name;
  const name = isOffered ? mended.name : mended.name.replace(/[^\w-]+/g, "_").slice(0, 64) || "unnamed";
  const isParsable = mended.isFreeText || isObject(parsedArguments(mended.arguments));
  return isParsable && name === mended.name
    ? mended
    : { ...mended, name, arguments: isParsable ? mended.arguments : "{}" };
}

/** The calls of a refused turn in a form that servers take back, and what the model is told of each. */
function refusalOf({ calls, leak }: CheckedTurn): { calls: WireCall[]; answers: string[] } {
  // Calls that came as text stay text, and one message answers them all.
  if (leak)
    return { calls: [], answers: [[...calls.flatMap(({ refusal }) => refusal?.text ?? []), NONE_RAN].join("\n\n")] };
  const parsable = calls.map(asTakenBack);
  const answers = calls.map(({ wire, refusal }) => {
    if (!refusal) return NOT_RUN;
    const others = calls.length > 1 ? NONE_RAN : undefined;
    return [refusal.text, isUnparsable(wire) ? quotedArguments(wire) : undefined, others].filter(Boolean).join("\n\n");
  });
  return { calls: parsable, answers };
}

/** The history only grows at its end, so the server's prompt cache keeps working. */
function withWhatWentWrong(
  body: JsonObject,
  { checked, remedy, signs, shownText }: Attempt,
  { dialect }: PendingRequest,
): JsonObject {
  if (firstRefused(checked)) {
    const { calls, answers } = refusalOf(checked);
    return dialect.withFailedTurn(body, checked.turn, calls, answers.map(asOurs));
  }
  const message = remedy?.message(signs);
  if (message === undefined) return body;
  return dialect.withFailedTurn(
    body,
    turnWith(dialect, signs.hasShownText ? shownText : SAID_NOTHING),
    [],
    [asOurs(message)],
  );
}

/** The request that follows `last`, whose reply was `failed`. */
export function nextRequest(last: HiddenRequest, failed: Attempt, request: PendingRequest): HiddenRequest {
  const { dialect, server } = request;
  const { tokens, withoutStream } = dialect.failures;
  let body = withWhatWentWrong(last.body, failed, request);
  server.fixes = withFixesShownBy(failed.signs.turn, dialect, server.fixes);
  makeFixes(dialect, body, server.fixes);
  // The call can then be had even from a model that makes the same slip again.
  if (server.isOllama && tokens) body = tokens.askFor(body);
  const isStreamed = failed.remedy?.streams?.(failed.signs) ?? last.isStreamed;
  if (isStreamed === last.isStreamed) return { ...last, body };
  const [changed, path] = isStreamed ? [{ ...body, stream: true }, last.path] : withoutStream(body, last.path);
  return { body: changed, path, isStreamed };
}
