import { isEscaped } from "../../syntax/nesting.js";
import { isSecretLabel, isSecretName, LABEL_KEYS, LABELLED_KEYS } from "./secret-names.js";

const QUOTE = String.raw`\\{0,7}["'\x60]`;
/** Commands that take a setting's name and then its value. */
const SETTER = String.raw`\b(?:(?:config|configure|secrets?|env)[ :]set|CONFIG SET|git config|setx|setenv|ENV|set -[a-zA-Z]{1,3})`;

/** What may stand between a name and its value, in JSON, YAML, code, markup, a command or a sentence. */
const BINDINGS = [
  String.raw`\\*["'”]?\]?[ \t]*(?:: *\w+ *=|:=|=>|[:=])(?:\s*[|>][-+]?\n)?\s*`,
  String.raw`(?:<\/arg_key>\s*<arg_value)?>`,
  String.raw`\\*["']?,?\s+\\*["']?value\\*["']?[:=] *`,
  String.raw`(?= )(?<=${SETTER}(?: --?[\w-]{1,20}){0,3} \S{1,160}) +(?:(?:-b|--body|--value)[ =])?`,
  String.raw`(?= )(?<=(?:--|\s-)[\w-]{1,61}) +(?!--)`,
  // "The password is wrong" gives nothing away, so the value must be quoted or hold a digit.
  String.raw` is:? (?=${QUOTE}|(?=\S{6})\S{0,40}\d)`,
];
const NAME_IN_TEXT = new RegExp(String.raw`(?<![\w/-])-{0,2}(\w[\w-]{1,60})(?:${BINDINGS.join("|")})`, "g");

/** In each, the first group is a label and the value follows the match. */
const LABELS_IN_TEXT = [
  // "element": "Password field", "ref": "e5", "text": …
  String.raw`\b(?:${LABEL_KEYS})(?:${QUOTE})?: ?${QUOTE}([^"'\n]{1,100})["'][^{}]{0,120}?\b(?:${LABELLED_KEYS})(?:${QUOTE})?: ?`,
  // define("DB_PASSWORD", …) and getByLabel("Password").fill(…)
  String.raw`\w\(${QUOTE}([^,()\n]{1,100})["'\x60](?:, ?|(?: ?\})?\)\.(?:fill|type|send_?[kK]eys)\()(?=${QUOTE})`,
  String.raw`\bname: ?${QUOTE}([^,()\n]{1,100})["'] ?\}\)\.(?:fill|type)\(`,
].map((source) => new RegExp(source, "g"));

/** A quote that runs straight on into a word, or a backslash that starts no escape, is part of a value. */
const STRAY = String.raw`["'](?=\w)|\\(?![nrt"'\\])`;
const PLAIN = String.raw`[^\s,;"'\\}\]<]`;
const JOINT = String.raw`[,;}\]<]{1,8}(?!\/)(?=${PLAIN})`;
const FIRST_PIECE = /^[^\s,;{[]+(?=[,;]\S)/;
/** An environment variable's value runs on past punctuation. */
const VARIABLE_VALUE = new RegExp(`(?:${PLAIN}+|${STRAY}|${JOINT})+`, "y");
/** Another value does too, up to the next name, as in `Password=a;b;Server=c`. */
const WORD = new RegExp(String.raw`(?:${PLAIN}+|${STRAY}|${JOINT}(?![A-Za-z][\w ]{0,20}[=:]))+`, "y");
/** A header, a line of YAML or an element runs on past spaces. */
const PHRASE = new RegExp(String.raw`(?:[^\r\n"'\\}<]+|${STRAY}|[}<](?=\w))+`, "y");
const START_OF_VALUE = /\\{0,7}["']?([\w+=-]{0,201})/y;

function endOfValue(text: string, start: number, binding: string): number {
  const quote = /^\\*["']|^[“`]/.exec(text.slice(start, start + 8))?.[0];
  if (quote) {
    const close = quote === "“" ? "”" : quote;
    let end = text.indexOf(close, start + quote.length);
    // A quote that is escaped, or that runs straight on into a word, is part of the value.
    while (end !== -1 && (isEscaped(text, end) || /\w/.test(text[end + close.length] ?? "")))
      end = text.indexOf(close, end + 1);
    return end === -1 ? text.length : end;
  }
  const end = endOfBrackets(text, start);
  if (end > start && !/\w/.test(text[end] ?? "")) return end;
  const pattern = /^[A-Z\d_]+=$/.test(binding)
    ? VARIABLE_VALUE
    : /^[\w-]+(?::\s|>)|<arg_value>/.test(binding)
      ? PHRASE
      : WORD;
  return end + (matchAt(pattern, text, end)?.[0].length ?? 0);
}

/** Just past the list or object that opens at `start`, if one does. */
function endOfBrackets(text: string, start: number): number {
  if (text[start] !== "{" && text[start] !== "[") return start;
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    depth += "{[".includes(text[at] as string) ? 1 : "}]".includes(text[at] as string) ? -1 : 0;
    if (depth === 0) return at + 1;
  }
  return text.length;
}

function matchAt(pattern: RegExp, text: string, start: number): RegExpExecArray | null {
  pattern.lastIndex = start;
  return pattern.exec(text);
}

type Replace = (secret: string) => string;

function replaceValues(
  text: string,
  lead: RegExp,
  isSecret: (name: string, value: unknown) => boolean,
  replace: Replace,
): string {
  let result = "";
  let done = 0;
  for (const match of text.matchAll(lead)) {
    const start = match.index + match[0].length;
    if (match.index < done || !isSecret(match[1] as string, matchAt(START_OF_VALUE, text, start)?.[1])) continue;
    const end = endOfValue(text, start, match[0]);
    const quote = /^\\*["'“`]/.exec(text.slice(start, end))?.[0] ?? "";
    const value = text.slice(start + quote.length, end);
    // In `TOKEN=a;run` the secret may be `a` alone, so the caller gets to see that too.
    const firstPiece = quote ? undefined : FIRST_PIECE.exec(value)?.[0];
    if (firstPiece) replace(firstPiece);
    result += text.slice(done, start) + quote + replace(value);
    done = end;
  }
  return result + text.slice(done);
}

/** Replaces each value that follows a secret's name or label in free text, broken JSON included. */
export function replaceNamedSecrets(text: string, replace: Replace): string {
  return LABELS_IN_TEXT.reduce(
    (masked, label) => replaceValues(masked, label, isSecretLabel, replace),
    replaceValues(text, NAME_IN_TEXT, isSecretName, replace),
  );
}
