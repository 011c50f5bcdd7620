import { asString, isObject, tryParseJson } from "../json/values.js";

/** Hermes Agent puts this round what comes from an MCP server or the web. */
const WARNING_FRAME = /^<untrusted_tool_result [^>]*>\n.*\n\n/;

export function withoutFrame(text: string): string {
  const start = WARNING_FRAME.exec(text)?.[0];
  return start ? text.slice(start.length, text.lastIndexOf("\n</")) : text;
}

/** The line of a result that may be a JSON object. An agent may add notes below it. */
export function wrapperIn(text: string): string | undefined {
  if (!text.startsWith('{"')) return undefined;
  const end = text.indexOf("\n");
  return end === -1 ? text : text.slice(0, end);
}

/** What a result says in plain lines, if it comes as a JSON object with an `output` or an `error`. */
export function unwrapResult(result: string): { text: string; isError: boolean } | undefined {
  const text = withoutFrame(result);
  const wrapper = wrapperIn(text);
  const fields = wrapper === undefined ? undefined : tryParseJson(wrapper);
  if (!isObject(fields)) return undefined;
  const [error, output, code] = [asString(fields.error), asString(fields.output), fields.exit_code];
  const hasBadExit = typeof code === "number" && code !== 0;
  if (!error && (output === undefined || typeof code !== "number")) return undefined;
  const lines = [error, output, hasBadExit && code > 0 && `Exit code: ${code}`, text.slice(wrapper?.length).trim()];
  return { text: lines.filter(Boolean).join("\n"), isError: Boolean(error) || hasBadExit };
}
