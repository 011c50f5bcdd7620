import { FRAME_OPENERS, FRAMES } from "../syntax/template-tokens.js";
import { showsArguments } from "./reading/envelopes.js";
import type { LeakFault } from "./scanning/call-sequence.js";
import type { ScanOptions } from "./scanning/scanner.js";

const SEARCHED_LENGTH = 2000;
/** A word that stands between marks, and not in a sentence. */
const LONE_WORD = /(?<=["'=>\]\n])(?:functions[.:])?([\w.-]+)(?![\w.-]| \w)/g;
const FIRST_KEY = /\{\s*["']([^"']+)["']/;

/** Whether markup that cannot run was a try at a call. Models also put a call's marker before a plain answer in JSON. */
export function isAttempt({ name, markup }: LeakFault, { isTool, isField, toolNames }: ScanOptions): boolean {
  const start = markup.slice(0, SEARCHED_LENGTH).trim();
  if ((name !== undefined && isTool(name)) || showsArguments(start) || FRAME_OPENERS.includes(start)) return true;
  if (Array.from(start.matchAll(LONE_WORD)).some(([, word = ""]) => toolNames.has(word))) return true;
  // Llama does so often enough that a key such as `message` proves nothing, even where a tool has it.
  const isLlamas = FRAMES.llama.openers.some((opener) => start.startsWith(opener));
  return !isLlamas && isField?.(FIRST_KEY.exec(start)?.[1] ?? "") === true;
}
