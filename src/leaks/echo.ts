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
/** Models add and lose closing tags, and servers strip a template's tokens. */
const OPTIONAL_TAG = /<\/[^\s<>]{0,40}>|<[|｜][\w▁"]{1,40}[|｜]>/g;
const NOT_SKELETON = /[^\p{L}\p{N}(){}=:]+/gu;
const ARGUMENTS_KEY = /(?:parameters|params|args|input):/g;

function unescaped(text: string): string {
  return text.replace(ESCAPE, (sequence: string, ...groups: (string | undefined)[]) => {
    const [unit, byte, control, percent, hex, decimal] = groups;
    const code = unit ?? byte ?? percent ?? hex;
    if (code ?? decimal) return String.fromCharCode(code ? Number.parseInt(code, 16) : Number(decimal));
    return control ? (CONTROLS[control] ?? control) : (ENTITY_NAMES[sequence] ?? "");
  });
}

function skeleton(plain: string): string {
  return plain.replace(OPTIONAL_TAG, "").replace(NOT_SKELETON, "").toLowerCase().replace(ARGUMENTS_KEY, "arguments:");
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
  const wanted = [...new Set(markups)].map((markup) => skeleton(unescaped(markup))).filter(Boolean);
  return sources.some((source) => {
    const plain = unescaped(source);
    const forms = [...new Set([plain, plain.replace(LINE_NUMBER, "")])].map(skeleton);
    return forms.some((form) => wanted.some((markup) => form.includes(markup)));
  });
}
