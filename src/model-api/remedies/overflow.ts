import type { ServerError } from "../../dialects/failure-form.js";

const TOO_LONG =
  /exceed_context_size|context.length.exceeded|maximum context length|(?:prompt|input) (?:is )?too long|exceeds? .{0,40}(?:context|maximum number of tokens)|(?:context|model.s) (?:window|length|size).{0,40}exceed|(?:greater|longer) than .{0,30}(?:context|maximum model) length|context (?:length of only|the overflows)/i;
/** Where servers name the window in that complaint. */
const WINDOW =
  /(?:context (?:length|size|window)|model length|tokens allowed)(?: is| of| of only)? \(?(\d{3,})|> (\d{3,}) maximum/i;
const READ_LENGTH = 1000;

/** Whether the server has refused a prompt for its size. */
export function isOverflow({ words }: ServerError): boolean {
  return TOO_LONG.test(words.slice(0, READ_LENGTH));
}

export function windowNamedIn({ window, words }: ServerError): number | undefined {
  const [, after, before] = WINDOW.exec(words.slice(0, READ_LENGTH)) ?? [];
  return window || Number(after ?? before) || undefined;
}
