import { countOf } from "../text/words.js";
import { isOnlyClosers } from "./strip-markup.js";
import { MINIMAX_MARK } from "./template-tokens.js";

// Finds where the markup of a call has run on inside one of its values. It is narrow on purpose: XML files and
// documents about tool calls hold the same tags.

/** What a declared field that the call lacks would take: any text, or a flag, a number, a choice or a container. */
export type AbsentField = (name: string) => "text" | "data" | undefined;

const PREFIX = String.raw`(?:[｜|]{1,2}DSML[｜|]{1,2} ?|\w{1,12}:)?`;
const NAME = String.raw`([\w.-]{1,64})`;
const NAMED = String.raw`\\?["'“]?${NAME}\\?["'”]?(?: (?:string|type)=[^<>\s]{1,12})? ?>`;
const FIELD_OPENER = new RegExp(
  [
    `<${PREFIX}parameter(?: {1,4}name ?= ?|=)${NAMED}`,
    String.raw`<(?:longcat_)?arg_key>${NAME}(?:<\/\w{0,8}arg_key>(?:\s{0,8}<\w{0,8}arg_value>)?|<arg_value>)`,
    String.raw`<\|open\|>argument key="${NAME}"[^<>\n]{0,32}<\|sep\|>`,
    `<(?:param|argument) name=${NAMED}`,
    `<${NAME}>`,
  ].join("|"),
  "g",
);
/** The opening tags that are good XML too. */
const XML_TAG = /^<(?!\w*arg_key>|antml:)[\w.:-]+[ >]/;
const VALUE_TAG = /^(?:.*\W)?parameter$|^(?:longcat_)?arg_value$|^param$|^argument$/;
/** An opening tag is known by its name alone, since its attributes may be long or hold brackets. */
const TAG = new RegExp(
  String.raw`<\/(${PREFIX}[\w.-]{1,64}) ?>|<(${PREFIX}[\w.-]{1,64})(?=[\s=>])(?![^<>]{0,200}\/>)|<\|(?:open|(close))\|>argument(?:<\|sep\|>)?`,
  "g",
);
const CALL_CLOSER = String.raw`<\/${PREFIX}(?:invoke|function|tool_calls?|function_calls|calls)>|<[｜|]tool▁call▁end[｜|]>|<tool_call\|>|<\|tool_call_end\|>|<end_function_call>|<\|close\|>(?:call|tools)<\|sep\|>|<\|call\|>`;
const CALL_OPENER = String.raw`<${PREFIX}(?:invoke name=|function=|tool_calls?>|function_calls>)|<[｜|]tool▁call▁begin[｜|]>|<\|tool_call>|<\|tool_call_(?:begin|start)\|>|<start_function_call>|<\|open\|>call |(?:<\|start\|>assistant)?<\|channel\|>|\[TOOL_CALLS\]`;
const END_OF_CALL = new RegExp(String.raw`(?:(?:${CALL_CLOSER})\s{0,8}){1,4}$`);
const ANY_CALL_OPENER = new RegExp(CALL_OPENER);
const ANY_CALL_CLOSER = new RegExp(CALL_CLOSER, "g");
const ONE_LINE_VALUE = String.raw`(?:"[^"\n]*"?|[\w.-]{1,32}|\[[^\]\n]*\]|\{[^}\n]*\})`;
/** Gemma's way to end a string and name the next field, and JSON's or Python's. Each holds the first such quote only. */
const MEMBER_AFTER_TOKEN = new RegExp(
  String.raw`^(?:<\|"\|>|<escape>)?(.*?)(?:<\|"\|>|<escape>)(?:,\s{0,8}"?${NAME}"?:(.*)$)?`,
  "s",
);
const MEMBER_AFTER_QUOTE = new RegExp(
  String.raw`^([^"]+)",\s{0,8}"?${NAME}(?:": ?|=)(${ONE_LINE_VALUE}(?:, ?"${NAME}": ?${ONE_LINE_VALUE}){0,8}[})\]]{0,3})$`,
);
const LONGEST_DATA_LINE = 80;
const LONGEST_GAP = 64;
const LONGEST_CALL_END = 200;

interface Opener {
  name: string;
  start: number;
  end: number;
  /** `<mode>` or `<param name="mode">`, which count only right after the value's own closing tag. */
  isCommon: boolean;
  isXml: boolean;
}

/** MiniMax M3 puts a marker before each tag, and some servers lose every `<`. */
function withPlainTags(text: string): string {
  const unmarked = text.replaceAll(MINIMAX_MARK, "");
  if (!unmarked.includes("/parameter>")) return unmarked;
  return unmarked.replace(/(?<!<)\/parameter>(\s{0,8})parameter name=/g, "</parameter>$1<parameter name=");
}

/** Whether the text at `at` stands in a fence, a code span or a string literal. */
function isQuotedAt(text: string, at: number): boolean {
  const before = text.slice(0, at);
  if ((before.match(/^ {0,8}(?:```|~~~)/gm)?.length ?? 0) % 2 === 1) return true;
  const after = text.slice(at).replace(/<[^<>\n]{1,120}>/g, "");
  const surrounds = (quote: string, start: string): boolean =>
    [start, after].every((side) => countOf(side.replace(/(?<=\w)'(?=\w)/g, ""), quote) % 2 === 1);
  const line = before.slice(before.lastIndexOf("\n") + 1);
  return (
    ["`", '"', "'"].some((quote) => surrounds(quote, line)) ||
    ["`", '"""', "'''"].some((quote) => surrounds(quote, before))
  );
}

/** A sentence about a tag leads up to it, with a space or a colon. A value just ends. */
function leadsUpTo(before: string): boolean {
  return before.trim() === "" || before.endsWith(" ") || before.trimEnd().endsWith(":");
}

/** The tags that could end the value of `field` and that the text never opened, as a map from their end to their start. */
function strayClosers(text: string, field: string): Map<number, number> {
  const closers = new Map<number, number>();
  const depths = new Map<string, number>();
  for (const { 0: whole, 1: closed, 2: opened, 3: close, index } of text.matchAll(TAG)) {
    const tag = closed ?? opened ?? "argument";
    if (tag !== field && !VALUE_TAG.test(tag)) continue;
    const depth = (depths.get(tag) ?? 0) + (closed || close ? -1 : 1);
    depths.set(tag, Math.max(0, depth));
    if (depth < 0) closers.set(index + whole.length, index);
  }
  return closers;
}

/** Where the stray closing tag starts that has only white space between itself and `at`. */
function closerBefore(text: string, at: number, closers: Map<number, number>): number | undefined {
  const near = text.slice(Math.max(0, at - LONGEST_GAP), at);
  return closers.get(at - near.length + near.trimEnd().length);
}

/** Whether the text could be the whole value of a field that is not free text. */
function isData(text: string): boolean {
  const value = text.trim();
  return /^[[{]/.test(value) || (value.length <= LONGEST_DATA_LINE && !value.includes("\n"));
}

/** What follows the last field's opening tag: its value, and whatever comes after the tag that closes it, if any. */
function splitAtCloser(text: string, { name, end }: Opener): [value: string, after: string | undefined] {
  const rest = text.slice(end);
  const [closer] = strayClosers(rest, name);
  return closer ? [rest.slice(0, closer[1]), rest.slice(closer[0])] : [rest.replace(ANY_CALL_CLOSER, ""), undefined];
}

function isEndOfCall(after: string): boolean {
  return isOnlyClosers(after.replace(ANY_CALL_CLOSER, ""));
}

const isIndented = (text: string, at: number): boolean =>
  /(?:^|\n)[ \t]+$/.test(text.slice(Math.max(0, at - LONGEST_GAP), at));

/** The value's own closing tag is there, and further fields run from it to the end of the text. */
function goesOnAfterCloser(text: string, closerAt: number, first: Opener, last: Opener, absent: AbsentField): boolean {
  const [value, after] = splitAtCloser(text, last);
  // An edit of an XML file may start in the middle of an element. The file is indented, and a call is not.
  if (first.isXml && (isIndented(text, closerAt) || (isIndented(text, first.start) && after?.trim() === "")))
    return false;
  if (after !== undefined) return isEndOfCall(after);
  if (absent(last.name) !== "text") return isData(value);
  // In a long text, further paragraphs are more likely the rest of a document that mentions the markup.
  return !/\n\r?\n/.test(value.trim()) || !text.slice(0, closerAt).trim().includes("\n");
}

/** The value's closing tag was lost, so that the next field's opening tag stands right after it. */
function goesOnWithoutCloser(text: string, first: Opener, last: Opener, absent: AbsentField): boolean {
  const before = text.slice(0, first.start);
  if (leadsUpTo(before) || ANY_CALL_OPENER.test(before) || (first.isXml && /<\w/.test(before))) return false;
  const [value, after] = splitAtCloser(text, last);
  // A search pattern or a format string has a placeholder there.
  if (after === undefined) return (absent(last.name) === "text" ? /\S/ : /^\s*[\w"'[{-]/).test(value) && isData(value);
  if (!isEndOfCall(after)) return false;
  // A whole element is a sample or a line of a file, unless the call's end follows or it runs on from the value.
  if (after.trim() !== "") return !(first.isXml && before.includes("</") && !/invoke|_call/.test(after));
  return first.isXml ? /[\p{L}\d.]$/u.test(before.slice(-2)) : !/\n\r?\n/.test(before);
}

function fieldAfterTag(text: string, field: string, absent: AbsentField): string | undefined {
  if (!text.includes("<")) return undefined;
  const openers: Opener[] = [];
  for (const match of text.matchAll(FIELD_OPENER)) {
    const { 0: tag, index: start } = match;
    const commonName = match[4] ?? match[5];
    const [name, isCommon] = [commonName ?? match.slice(1).join(""), commonName !== undefined];
    if (!isCommon || absent(name))
      openers.push({ name, isCommon, isXml: XML_TAG.test(tag), start, end: start + tag.length });
  }
  const last = openers.at(-1);
  if (!last || !openers.some(({ name }) => absent(name))) return undefined;
  const closers = strayClosers(text, field);
  const first =
    openers.find(({ start }) => closerBefore(text, start, closers) !== undefined) ??
    openers.find(({ isCommon }) => !isCommon);
  if (!first) return undefined;
  const closerAt = closerBefore(text, first.start, closers);
  const goesOn =
    closerAt === undefined
      ? goesOnWithoutCloser(text, first, last, absent)
      : goesOnAfterCloser(text, closerAt, first, last, absent);
  if (!goesOn || isQuotedAt(text, closerAt ?? first.start)) return undefined;
  // Of several fields that were swallowed, the first need not be a declared one.
  return openers.find(({ name, start }) => start >= first.start && absent(name))?.name;
}

function fieldAfter(member: RegExp, text: string, absent: AbsentField): string | undefined {
  const [, before = "", name, rest = ""] = member.exec(text) ?? [];
  const takes = name === undefined ? undefined : absent(name);
  if (!takes || leadsUpTo(before) || !(takes === "text" || isData(rest))) return undefined;
  return isQuotedAt(before + rest, before.length) ? undefined : name;
}

/** The absent field whose name and value have ended up, in a call's markup, at the end of the value of `field`. */
export function fieldInMarkup(text: string, field: string, absent: AbsentField): string | undefined {
  return fieldAfterTag(withPlainTags(text), field, absent) ?? fieldAfter(MEMBER_AFTER_TOKEN, text, absent);
}

/** The same in JSON or Python, as in `ls", "dryRun": true`. A piece of any source code may look like that. */
export function fieldInCode(text: string, absent: AbsentField): string | undefined {
  return fieldAfter(MEMBER_AFTER_QUOTE, text, absent);
}

/** `<invoke>` and `<function>` are ordinary XML too, and so is any element that the text itself has opened. */
function mayBeXml(head: string, callEnd: string, opener: string): boolean {
  const closed = /^<\/([^>]+)>/.exec(callEnd)?.[1];
  if (closed !== undefined && head.includes(`<${closed}`)) return true;
  return XML_TAG.test(opener) && opener.includes("invoke") && !callEnd.includes("_call");
}

/** Whether the value of `field` ends its own call, which it never opened, and goes on with another. */
export function opensSecondCall(sent: string, field: string): boolean {
  const text = withPlainTags(sent);
  const opener = ANY_CALL_OPENER.exec(text);
  if (!opener) return false;
  const head = text.slice(0, opener.index);
  const callEnd = (opener[0] === "[TOOL_CALLS]" ? /"\}$/ : END_OF_CALL).exec(head.slice(-LONGEST_CALL_END))?.[0] ?? "";
  const callEndAt = head.length - callEnd.length;
  const closerAt = closerBefore(text, callEndAt, strayClosers(head, field));
  if (closerAt === undefined && (callEnd === "" || mayBeXml(head, callEnd, opener[0]))) return false;
  const before = text.slice(0, closerAt ?? callEndAt);
  // The JSON formats end a call with `"}`. That quote does not start a string.
  const value = before.replace(/"[\s})\]]{1,8}$/, "");
  return !leadsUpTo(value) && !isQuotedAt(value + text.slice(before.length), value.length);
}
