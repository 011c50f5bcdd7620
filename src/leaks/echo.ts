import type { Leak } from "./scanning/call-sequence.js";
import type { CallInText } from "./types.js";

// A model that copies markup may change its blank space, quotes and escapes, so both sides are reduced to a skeleton.

/** With any number of backslashes, since a result may be JSON within JSON. */
const ESCAPE =
  /\\+(?:u([\da-f]{4})|x([\da-f]{2})|([nrt]))?|%([0-7][\da-f])|&(?:amp;)*(?:#x([\da-f]{1,4})|#(\d{1,5})|[a-z]{2,6});/gi;
const CONTROLS: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
const ENTITY_NAMES: Record<string, string> = { "&lt;": "<", "&gt;": ">" };
/** What `cat -n`, grep and agents' own tools put before each line. */
const LINE_NUMBER = /^[ \t]{0,16}(?:[^\s<{"]{0,200}[:-]|L)?\d{1,9}[\t→:|-]/gm;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colours start with one
const COLOUR = /\x1b\[[\d;]{0,20}[mK]/g;
/** Models add and lose closing tags, and servers strip a template's tokens. */
const OPTIONAL_TAG = /<\/[^\s<>]{0,40}>|<[|｜][\w▁"]{1,40}[|｜]>/g;
/** A line, a tag or a member ends here. The braces of `{}`, and one that follows a tool's name, are evidence and stay. */
const END_OF_PART = /[\n,<>]|(?<=^|[:\n,>])\{(?!\})|(?<!\{)\}/g;
const NOT_SKELETON = /[^\p{L}\p{N}(){}=:\n,<>]+/gu;
const ARGUMENTS_KEY = /(?:parameters|params|args|input)[\n,<>]{0,8}:/g;
/** Room for what a search, a log or `git blame` puts before each line. */
const GAP = 100;
/** This bounds the work. A call that agrees so far has been copied, however it goes on. */
const MAX_PARTS = 32;

function unescaped(text: string): string {
  return text.replace(ESCAPE, (sequence: string, ...groups: (string | undefined)[]) => {
    const [unit, byte, control, percent, hex, decimal] = groups;
    const code = unit ?? byte ?? percent ?? hex;
    if (code ?? decimal) return String.fromCharCode(code ? Number.parseInt(code, 16) : Number(decimal));
    return control ? (CONTROLS[control] ?? control) : (ENTITY_NAMES[sequence] ?? "");
  });
}

function skeleton(plain: string): string {
  return plain
    .replace(OPTIONAL_TAG, (tag) => (tag.startsWith("</") ? "\n" : ""))
    .replace(NOT_SKELETON, "")
    .toLowerCase()
    .replace(ARGUMENTS_KEY, "arguments:");
}

const inOnePiece = (plain: string): string => skeleton(plain).replace(/[\n,<>]+/g, "");

/** With `;` after each part, so that `ls` is not found in `ls -l`. */
const inParts = (plain: string): string => `${skeleton(plain).replace(END_OF_PART, ";")};`;

/** Whether all parts stand near the first, in any order and whatever is between them. */
function standTogether(parts: readonly string[], source: string): boolean {
  const [first] = parts;
  if (first === undefined) return false;
  const reach = parts.reduce((length, part) => length + part.length + GAP, 0);
  // Each look covers every first part within one reach, which keeps the search linear.
  for (let at = source.indexOf(first); at !== -1; at = source.indexOf(first, at + reach)) {
    const near = source.slice(Math.max(0, at - reach), at + 2 * reach);
    if (parts.every((part) => near.includes(part))) return true;
  }
  return false;
}

/** The ways in which a call may stand in the text that it was copied from. */
function spellingsOf({ name, arguments: args, markup }: CallInText): string[] {
  const envelopes =
    typeof args === "string" ? [`name:${name},arguments:${args}`, `arguments:${args},name:${name}`] : [];
  return markup === undefined ? envelopes : [markup, ...envelopes];
}

export function spellingsOfLeak({ calls, fault }: Leak): string[] {
  const spellings = (fault?.calls ?? calls).flatMap(spellingsOf);
  // Where markup has no sure end, the model's own words may have been taken for more of it.
  return fault ? [...spellings, ...fault.markup.split("\n\n", 1)] : spellings;
}

/** Whether any of these pieces of markup stands in any of the sources. */
export function isCopied(markups: readonly string[], sources: readonly string[]): boolean {
  if (sources.length === 0) return false;
  const wanted = [...new Set(markups)].map(unescaped);
  const wholes = wanted.map(inOnePiece).filter(Boolean);
  const partLists = wanted.map((markup) => (inParts(markup).match(/[^;]+;/g) ?? []).slice(0, MAX_PARTS));
  return sources.some((source) => {
    const plain = unescaped(source).replace(COLOUR, "");
    const forms = [...new Set([plain, plain.replace(LINE_NUMBER, "")])].map(inOnePiece);
    const holds = (piece: string): boolean => forms.some((form) => form.includes(piece));
    if (wholes.some(holds)) return true;
    // Hardly any source has the start of a call, and the others need not be read again.
    if (!partLists.some(([first]) => first !== undefined && holds(first.slice(0, -1)))) return false;
    const parted = inParts(plain);
    return partLists.some((parts) => standTogether(parts, parted));
  });
}
