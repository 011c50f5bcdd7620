import { anyToken, FRAME_CLOSERS, FRAME_OPENERS, GEMMA_QUOTES, MINIMAX_MARK } from "./template-tokens.js";

/** Chat-template markup that leaks into calls. Every part is bounded, so that matching stays linear. */
const TOKEN = [
  anyToken([...FRAME_OPENERS, ...FRAME_CLOSERS, ...GEMMA_QUOTES, MINIMAX_MARK]),
  String.raw`<\/?[|｜]{1,2}DSML[|｜]{1,2}[^<>\n]{0,80}>?`,
  String.raw`<[|｜][^<>\n]{1,40}[|｜]>`,
  String.raw`<\/?(?:antml:)?(?:arg_key|arg_value|parameters?|tool_calls?|tool_use|function_calls?|function|invoke|think|escape|end_of_turn|eos)(?:[ =][^<>\n]{0,80})?>`,
  String.raw`<\/s>|\[ARGS\]`,
].join("|");

const ANY_TOKEN = new RegExp(TOKEN, "g");
const LEADING_TOKEN = new RegExp(`^(?:${TOKEN})`);
const TRAILING_TOKEN = new RegExp(`(?:${TOKEN})$`);
/** A tag that names a field or a tool. At a value's end it shows that more was to follow. */
const NAMING_TOKEN = /(?:parameter|invoke|function)(?:=| name=)/;
const LONGEST_TOKEN = 120;

export function withoutTokens(text: string): string {
  return text.replace(ANY_TOKEN, " ");
}

/** Removes tokens, and the white space beside them, from both ends. */
export function trimTokens(text: string): string {
  let rest = text;
  for (;;) {
    const trimmed = rest.trim();
    const leading = LEADING_TOKEN.exec(trimmed)?.[0];
    const trailing = TRAILING_TOKEN.exec(trimmed.slice(-LONGEST_TOKEN))?.[0];
    if (leading) rest = trimmed.slice(leading.length).trimStart();
    else if (trailing && !NAMING_TOKEN.test(trailing)) rest = trimmed.slice(0, -trailing.length).trimEnd();
    else return rest;
  }
}

/** Whether the text is nothing but closing tags of a call. An opening one may be the start of a field that is lost. */
export function isOnlyClosers(text: string): boolean {
  return trimTokens(text).trim() === "" && !/<(?![/|｜])|<[|｜]+DSML/.test(text);
}

/** The text without the tags at its end that close the value of `field`, and perhaps the call. */
export function withoutClosers(text: string, field: string): string {
  if (!text.includes("<") || text.includes(`<${field}`)) return text;
  const own = `</${field}>`;
  const at = text.includes(own) ? text.lastIndexOf(own) : text.indexOf("<");
  return isOnlyClosers(text.slice(at).replace(own, "")) ? text.slice(0, at).trimEnd() : text;
}

/** Whether the text holds a tag that ends one of a call's values or starts the next. */
export function holdsCallMarkup(text: string): boolean {
  return /<\/(?:parameter|arg_key|arg_value)>|<arg_(?:key|value)>|<parameter[ =]|<function=|<invoke name=|<\/?[|｜]{1,2}DSML|<\|"\|>|<｜/.test(
    text,
  );
}

const [GEMMA_QUOTE] = GEMMA_QUOTES;
const LAST_TOKEN =
  /(?:<\/?[|｜]{1,2}DSML(?:[|｜]{1,2} ?\w*>?)?|<[|｜](?:tool▁[a-z▁]{1,16}|end▁of▁sentence)[|｜]>|<\|"\|>[},]?|<(?:tool_call|turn)\|>|<\|tool_response>|<end_function_call>)\s{0,8}$/;
const TEMPLATE_ONLY = /<\/?｜|<\|\w+▁|<\/?\|+DSML|<\|"\|>|<\|tool_call>|<tool_call\|>|<\|turn>|<start_function_call>/;
const MAX_CLOSERS = 6;

/** The text without the tokens at its edges that only a chat template uses. Text that is about them stays as it is. */
export function withoutEdgeTokens(text: string): string {
  if (!text.includes("<")) return text;
  const isOpened = text.startsWith(GEMMA_QUOTE);
  let rest = isOpened ? text.slice(GEMMA_QUOTE.length) : text;
  let closers = 0;
  for (; closers < MAX_CLOSERS; closers++) {
    const closer = LAST_TOKEN.exec(rest.slice(-LONGEST_TOKEN))?.[0];
    if (!closer) break;
    rest = rest.slice(0, -closer.length);
  }
  // A sentence or a setting leads up to a token, as in `EOS=`, and a template or a sample holds more of them.
  const isMention = isOpened ? closers === 0 && rest.startsWith(" ") : /[ \t=:]$/.test(rest.slice(-1));
  // A file that lists tokens has each on a whole line. DeepSeek's tags are laid out like that in a call too.
  const isListed = rest.endsWith("\n") && text.endsWith("\n") && !text.includes("DSML");
  return rest === text ||
    isMention ||
    isListed ||
    (rest.trim() === "" && !(isOpened && closers > 0)) ||
    TEMPLATE_ONLY.test(rest)
    ? text
    : rest;
}

/** Opening and closing marks that stand for a string's quotes. Longer ones come first. */
export const QUOTE_PAIRS: readonly (readonly [open: string, close: string])[] = [
  ['"""', '"""'],
  ["'''", "'''"],
  ['"', '"'],
  ["'", "'"],
  ["“", "”"],
  ["‘", "’"],
  ['<|"|>', '<|"|>'],
  ["<escape>", "<escape>"],
];

const WRAPPING_PAIRS = [...QUOTE_PAIRS, ["`", "`"] as const];

const OPENING_MARKS = new Set(WRAPPING_PAIRS.map(([open]) => open.charCodeAt(0)));

/** The text inside one matched pair of quotes or backticks, if that is all there is. */
export function unquoted(text: string): string | undefined {
  if (!OPENING_MARKS.has(text.charCodeAt(0))) return undefined;
  for (const [open, close] of WRAPPING_PAIRS) {
    if (text.startsWith(open) && text.length >= open.length + close.length && text.endsWith(close)) {
      const inner = text.slice(open.length, -close.length);
      return inner.includes(close) ? undefined : inner;
    }
  }
  return undefined;
}
