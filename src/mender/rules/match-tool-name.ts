import { trimTokens, unquoted } from "../../syntax/strip-markup.js";
import type { Rule } from "./types.js";

const LONGEST_NAME = 400;
/** One underscore or hyphen joins the words of a name: `force_delete` is not `delete` in a namespace. */
const NAMESPACE_MARK = /__+|--+|[./:]+/;
const GENERIC_PREFIX = /^(?:functions?|tools?|default_api)(?:__|[./:_])/i;

function fold(name: string): string {
  return name.toLowerCase().replace(/[\s._/:-]/g, "");
}

/** The name without its first namespace, without its first two, and so on. */
function tails(name: string): string[] {
  const segments = name.split(NAMESPACE_MARK);
  return segments.slice(1).map((_, index) => fold(segments.slice(index + 1).join("")));
}

function withoutNoise(name: string): string {
  const trimmed = trimTokens(
    name.replace(/<\|(?:channel|constrain)\|>\s*(?:commentary|analysis|final|json)?/g, ""),
  ).trim();
  const plain = (unquoted(trimmed) ?? trimmed).replace(/\(\)$|:\d+$/, "");
  const half = plain.slice(0, plain.length / 2);
  return half + half === plain ? half : plain;
}

/** The one tool that a garbled name stands for. Never by edit distance: `user_unlock` is not `user_lock`. */
function matchName(sent: string, names: readonly string[]): string | undefined {
  if (sent.length > LONGEST_NAME) return undefined;
  const plain = withoutNoise(sent);
  const unprefixed = plain.replace(GENERIC_PREFIX, "");
  // After a generic prefix, providers also append the call's index with an underscore.
  const spellings = [sent, plain, unprefixed, ...(unprefixed === plain ? [] : [unprefixed.replace(/[_.]\d+$/, "")])];
  for (const spelling of spellings.map(fold).filter(Boolean)) {
    const matches = names.filter((name) => fold(name) === spelling);
    if (matches.length > 0) return matches.length === 1 ? matches[0] : undefined;
  }
  const sentTails = tails(unprefixed);
  const [match, ...rivals] = names.filter(
    (name) => sentTails.includes(fold(name)) || tails(name).includes(fold(unprefixed)),
  );
  if (match === undefined || rivals.length > 0) return undefined;
  // With `run` and `live__run` both on offer, `staging__run` names neither.
  const hasNamesake = sentTails.includes(fold(match)) && names.some((name) => tails(name).includes(fold(match)));
  return hasNamesake ? undefined : match;
}

export const matchToolName: Rule = {
  name: "match-tool-name",
  description: "Finds the one tool whose name differs only in case, separators, a namespace or leaked tokens.",
  advice: "call the tool by its exact name",
  matchName,
};
