import { quoteKey } from "../../text/display.js";
import { wordsOf } from "../../text/words.js";

const LONGEST_COMPARED = 80;
/** In a longer list, of codes or places, nearly any word is one letter away from another. */
const MOST_NAMES = 2000;
const ENDING = /^(?:s|es|d|ed|ing|ly)$/;
/** In a shorter word, one letter more or less makes another word: `ad` and `add`. */
const SHORTEST_WITH_GAP = 4;
/** And so does one other vowel: `lock` and `lack`. */
const SHORTEST_WITH_OTHER_VOWEL = 6;
/** Another consonant does so in longer words too: `remote` and `remove`, `internal` and `interval`. */
const SHORTEST_WITH_TYPO = 9;

/** Whether two words differ by an ending, or by one letter left out, mistyped or swapped with its neighbour. */
function isSlipOfWord(a: string, b: string): boolean {
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  let at = 0;
  while (at < short.length && short[at] === long[at]) at++;
  if (at === 0 || /\d/.test(long)) return false;
  if (at === short.length && at >= 3 && ENDING.test(long.slice(at))) return true;
  if (long.length !== short.length) return long.length >= SHORTEST_WITH_GAP && short.slice(at) === long.slice(at + 1);
  const isSwap = short[at] === long[at + 1] && short[at + 1] === long[at] && short.slice(at + 2) === long.slice(at + 2);
  const shortest = /[aeiou]{2}/.test(`${short[at]}${long[at]}`) ? SHORTEST_WITH_OTHER_VOWEL : SHORTEST_WITH_TYPO;
  return isSwap || (long.length >= shortest && short.slice(at + 1) === long.slice(at + 1));
}

/** 0 for the same words in another case or order, 1 for a slip in one of them, and otherwise infinite. */
function distanceBetween(sent: string[], name: string[]): number {
  // `file_read` is `read_file`, but `usd_eur` is not `eur_usd`, nor `text_to_speech` `speech_to_text`.
  const isReversed = sent.length === 2 && sent.join("").length > 6 && sent.toReversed().join() === name.join();
  if (isReversed || sent.join("") === name.join("")) return 0;
  if (sent.length !== name.length) return Infinity;
  const differing = sent.flatMap((word, index) =>
    word === name[index] ? [] : [[word, name[index] as string] as const],
  );
  return differing.length === 1 && differing.every(([a, b]) => isSlipOfWord(a, b)) ? 1 : Infinity;
}

/** The names that `sent` may be a typo of, nearest first. Models follow any hint, so a merely similar name is left out. */
export function nearestNames(sent: string, names: Iterable<string>, most: number): string[] {
  const words = sent.length > LONGEST_COMPARED ? [] : wordsOf(sent);
  const all = [...names];
  if (words.length === 0 || all.length > MOST_NAMES) return [];
  return all
    .filter((name) => Math.abs(name.length - sent.length) <= 2 + words.length)
    .map((name) => ({ name, distance: distanceBetween(words, wordsOf(name)) }))
    .filter(({ distance }) => distance <= 1)
    .sort((a, b) => a.distance - b.distance)
    .slice(0, most)
    .map(({ name }) => name);
}

export function didYouMean(names: readonly string[]): string {
  return names.length > 0 ? `did you mean ${names.map(quoteKey).join(" or ")}?` : "";
}
