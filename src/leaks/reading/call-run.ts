import { anyToken, END_OF_PROSE, END_OF_TURN, FRAME_CLOSERS, FRAME_OPENERS } from "../../syntax/template-tokens.js";
import { LEAK_FORMATS } from "../formats/index.js";
import type { CallInText, LeakFormat } from "../types.js";
import { BrokenCall, type Cursor, NAME, RAN_OUT, sticky } from "./cursor.js";
import { showsArguments } from "./envelopes.js";

export interface LeakedCall extends CallInText {
  format: LeakFormat;
}

/** Calls that follow one another with only their frames between them. */
export interface CallRun {
  calls: LeakedCall[];
  /** Why one of them cannot be read. None of them may run then. */
  fault: BrokenCall | undefined;
}

const OPENER = sticky(anyToken(FRAME_OPENERS));
const CLOSER = sticky(anyToken(FRAME_CLOSERS));
const END_TOKEN = sticky(anyToken(END_OF_TURN));
/** A token that ends prose may also end the reasoning, so it is skipped only after the last call, never between two. */
const LAST_TOKEN = sticky(anyToken([...END_OF_TURN, ...END_OF_PROSE]));
const SEPARATOR = /[;,]/y;
const FENCE_START = /```(?:json|python|tool_code|tool_calls?|py|xml)?/iy;
const FENCE_END = /```/y;
/** After an opener, these are an attempt at a call. Words are prose about the opener. */
const ATTEMPT = sticky(String.raw`[{[]|<(?!/)|functions[.:]\w|${NAME}\s{0,16}[<{([]`);
/** After a call, these are what is left of one that was read wrongly. */
const DEBRIS = /["',:{}\]]/y;
const PARAGRAPH = /\n\n/g;
const RECOVERY_POINT = new RegExp(anyToken([...FRAME_CLOSERS, ...LEAK_FORMATS.flatMap(({ ends = [] }) => ends)]), "g");

/** What small models put round bare JSON. Ordinary data has these too, so they do not prove a call. */
export const PLAIN_WRAPPERS = ["<tools>", "<function>", "<function_call>", "<|im_start|>", "functools", "```"];
const PLAIN_WRAPPER = /<\/?(?:tools|function|function_call)>|<\|im_start\|>(?:assistant)?|functools/y;

export const MARKED_STARTS = [...FRAME_OPENERS, ...LEAK_FORMATS.flatMap(({ starts }) => starts)];

function readCalls(cursor: Cursor, frame: string | undefined): LeakedCall[] | undefined {
  const start = cursor.at;
  for (const format of LEAK_FORMATS) {
    const calls = format.read(cursor, frame);
    if (calls) return calls.map((call) => ({ markup: cursor.text.slice(start, cursor.at), ...call, format }));
    cursor.at = start;
  }
  return undefined;
}

export function skipEndTokens(cursor: Cursor): void {
  while (cursor.take(LAST_TOKEN));
}

/** Some models put a fence inside the frame. */
function readFramedCalls(cursor: Cursor, frame: string | undefined): LeakedCall[] | undefined {
  const isFenced = frame !== undefined && cursor.take(FENCE_START);
  cursor.isMarked = frame !== undefined;
  const found = readCalls(cursor, frame);
  if (found && isFenced) cursor.need(FENCE_END, "the end of its fence");
  cursor.isMarked ||= found !== undefined && cursor.peek(CLOSER) !== undefined;
  return cursor.isMarked ? found : undefined;
}

/** Reads calls and frames for as long as there are any. Throws `BrokenCall`. */
function readMarkedCalls(cursor: Cursor, calls: LeakedCall[], isMidSentence: boolean): void {
  let frame: string | undefined;
  let isCallDue = false;
  for (;;) {
    const opener = cursor.take(OPENER)?.[0];
    if (opener !== undefined) {
      frame = opener;
      isCallDue = true;
      continue;
    }
    if (calls.length > 0 && !isCallDue && cursor.take(CLOSER)) {
      frame = undefined;
      continue;
    }
    if (calls.length > 0 && (cursor.take(END_TOKEN) || (frame !== undefined && cursor.take(SEPARATOR)))) continue;
    const start = cursor.at;
    const found = readFramedCalls(cursor, frame);
    if (!found) {
      cursor.at = start;
      break;
    }
    for (const call of found) calls.push(call);
    isCallDue = false;
  }
  if (frame === undefined) return;
  const isAttempt = calls.length > 0 || (!isMidSentence && (cursor.isAtEnd || cursor.peek(ATTEMPT)));
  if (isCallDue && isAttempt) cursor.fail("what stands in its frame is not a call in a known form");
  if (!isCallDue && cursor.peek(DEBRIS)) cursor.fail("more than a call stands in its frame");
}

/** The run of marked calls at the cursor, which is left at its end. Undefined if the text there is none. */
export function readMarkedRun(cursor: Cursor, isMidSentence: boolean): CallRun | undefined {
  const run: CallRun = { calls: [], fault: undefined };
  for (;;) {
    const start = cursor.at;
    try {
      readMarkedCalls(cursor, run.calls, isMidSentence);
      if (run.fault) while (cursor.take(CLOSER) || cursor.take(END_TOKEN));
      return run.calls.length > 0 || run.fault ? run : undefined;
    } catch (thrown) {
      if (!(thrown instanceof BrokenCall)) throw thrown;
      // Without a template's marker, text that cannot be read may be data and no call at all.
      if (!cursor.isMarked && run.calls.length === 0 && !run.fault) {
        cursor.at = start;
        return undefined;
      }
      run.fault ??= thrown;
      if (!skipBrokenCall(cursor)) return run;
    }
  }
}

/** Moves past the end of a call that could not be read. Returns false where it has none. */
function skipBrokenCall(cursor: Cursor): boolean {
  const end = cursor.find(RECOVERY_POINT);
  // A new paragraph before any name shows that this was prose about a marker.
  const paragraph = cursor.name === undefined ? cursor.find(PARAGRAPH) : undefined;
  if (!end || (paragraph && paragraph.index < end.index)) {
    cursor.moveTo(paragraph?.index ?? cursor.text.length);
    return false;
  }
  cursor.moveTo(end.index + end[0].length);
  while (cursor.take(CLOSER));
  return true;
}

/** Data and examples may have a name with arguments too. A made-up tool shows only in one bare envelope of the usual form. */
function callsMadeUpTool(calls: readonly LeakedCall[], answer: string): boolean {
  const [{ arguments: args = "" } = {}] = calls;
  return calls.length === 1 && /^\s*\{/.test(answer) && showsArguments(answer) && /^\s*\{/.test(String(args));
}

/** The calls of an answer that is nothing but calls, fenced or not. */
export function readUnmarkedAnswer(cursor: Cursor): CallRun | undefined {
  const start = cursor.at;
  const calls: LeakedCall[] = [];
  let isFenced = false;
  try {
    for (;;) {
      if (cursor.take(PLAIN_WRAPPER) || cursor.take(END_TOKEN) || (calls.length > 0 && cursor.take(SEPARATOR)))
        continue;
      if (cursor.take(isFenced ? FENCE_END : FENCE_START)) {
        isFenced = !isFenced;
        continue;
      }
      const found = readCalls(cursor, undefined);
      if (!found) break;
      if (cursor.isMarked) return undefined;
      for (const call of found) calls.push(call);
    }
  } catch (thrown) {
    if (!(thrown instanceof BrokenCall)) throw thrown;
    const { name, isMarked, text } = cursor;
    const isUnclosed = thrown === RAN_OUT && !isMarked && name !== undefined && cursor.isTool(name);
    return isUnclosed && showsArguments(text.slice(start)) ? { calls, fault: thrown } : undefined;
  }
  skipEndTokens(cursor);
  if (isFenced || !cursor.isAtEnd) return undefined;
  const isCall = calls.some(({ name }) => cursor.isTool(name)) || callsMadeUpTool(calls, cursor.text.slice(start));
  return isCall ? { calls, fault: undefined } : undefined;
}
