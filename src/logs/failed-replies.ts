import { isOverflow } from "../model-api/remedies/overflow.js";
import { isParseError } from "../model-api/remedies/unparsed.js";
import { isForClaude } from "../model-api/request-edits.js";
import type { ReplyFailure } from "../pipeline/recording.js";
import type { LoggedFailure } from "./state/log-state.js";

/** Clients put the HTTP status near the start. */
const STATUS = /^.{0,40}?\b([45]\d\d)\b/s;
/** How clients and their HTTP libraries say that a reply broke off. */
const BROKE_OFF =
  /\bstream\b.{0,30}\b(?:ended|closed|disconnected|error|interrupted|timeout)|\bterminated\b|premature close|socket (?:hang up|connection was closed)|ECONNRESET|connection reset|other side closed|unexpected EOF|(?:decoding|reading) (?:the )?response body|websocket (?:closed|error)|finish_reason: (?:network_)?error/i;
const ABOUT_CALLS = /tool|function/i;

/** The gateway's name for a reply that a log shows to have failed. An outage, a limit or the user's own stop has none. */
export function causeOfFailedReply({ model, error: words }: LoggedFailure): ReplyFailure | undefined {
  if (words === undefined) return isForClaude({ model }) ? undefined : "empty";
  const status = Number(STATUS.exec(words)?.[1]) || undefined;
  const error = { words, message: words, status };
  if (isOverflow(error)) return "overflow";
  if (isParseError(error)) return "unparsed";
  if (status === 400 || status === 422) return ABOUT_CALLS.test(words) ? "refused" : undefined;
  if (/\bempty response\b/i.test(words)) return "empty";
  return status === undefined && BROKE_OFF.test(words) ? "broken" : undefined;
}
