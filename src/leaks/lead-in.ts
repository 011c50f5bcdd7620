import { anyToken } from "../syntax/template-tokens.js";
import { SECTION_TOKENS } from "./scanning/markers.js";

const LOOK_BACK = 600;
const SECTION_TOKEN = new RegExp(anyToken([...SECTION_TOKENS.keys()]));
const SENTENCE_BREAK = /(?<=[.!?])\s+|(?<=[。！？])|\n+/;

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

/** The markup stands in a line of a search or a listing, after its file or its number. */
const LISTED = anyOf(/^\s*(?:\S+[:-]|L)?\d+(?::(?!\d\d\b)|[\t→|])/, /^\S*\w[./]\w\S*:$/);
const ASKS_CONSENT = anyOf(
  /\b(?:shall (?:I|we)|may I|do you (?:want|wish|confirm|approve|agree)|would you like|want me to)\b[^?\n]*\?/,
  /\b(?:(?:should|can) I (?:go ahead|proceed|continue)|(?:ok|okay|alright|fine) (?:to|if|with you|for me))\b[^?\n]*\?/,
  /\b(?:if|once|when|after|until|unless) you (?:confirm|approve|agree|allow|consent|say|give|reply|want me|would like me)\b/,
  /\b(?:please (?:confirm|approve)|say the word|let me know (?:if|whether) (?:I|you want|you'd like))\b/,
  /\b(?:need|awaiting|waiting for|wait for|pending) your (?:confirmation|approval|permission|consent|go-ahead|ok)\b/,
);
const REFUSES =
  /\bI(?: will not| won't| must not| refuse to| cannot| can't| did not| didn't| have not| haven't|(?: am|'m) not(?: going to)?) (?:run|send|sent|call|execut|make|follow|do\b)/i;
const INTENDS =
  /\b(?:let me|let's|let us|instead|I(?:'ll| will(?! not)| need to| want to| would like to|(?:'m| am) going to))\b/i;
const PRESENTS = anyOf(
  /\b(?:would|you (?:can|could|might)|for (?:example|instance)|an example|e\.g\.|looks? like|like (?:this|so))(?!\w).*:$/,
  /\b(?:reads|says|said|contains|holds|ends with|verbatim|(?:syntax|format|form) is)(?: this| the following| as follows)?:$/,
  /^(?:example|syntax|usage|format)\b[^.]{0,30}:$/,
);

/**
 * What the words before a reply's last markup say of it. `doubtful` needs no language: the model has asked something,
 * which may be the user's consent or only a thought.
 */
export function readLeadIn(before: string): "shown" | "doubtful" | "meant" {
  const said = before.slice(-LOOK_BACK).split(SECTION_TOKEN).at(-1) ?? "";
  if (LISTED.test(said.slice(said.lastIndexOf("\n") + 1))) return "shown";
  const prose = said.replaceAll("’", "'").replaceAll("*", "").trim();
  const sentences = prose.split(SENTENCE_BREAK);
  const last = sentences.at(-1) ?? "";
  const recent = sentences.slice(-3).join("\n");
  if (ASKS_CONSENT.test(recent)) return "shown";
  if (!INTENDS.test(last) && (REFUSES.test(last) || PRESENTS.test(last))) return "shown";
  const hasAsked = /[?？؟]$/.test(last) || (/[:：]$/.test(last) && /[?？؟]$/.test(sentences.at(-2) ?? ""));
  return hasAsked ? "doubtful" : "meant";
}
