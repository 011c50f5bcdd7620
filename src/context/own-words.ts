import { isToolMediaCaption } from "../dialects/fields.js";
import { asString, objectsIn } from "../json/values.js";

/** Agents put these in a user's message, before or after what the user wrote. */
const INJECTED_TAGS = [
  "system-reminder",
  "environment_context",
  "user_instructions",
  "session_context",
  "hook_context",
  "state_snapshot",
  "turn_aborted",
  "skill",
  "task-notification",
  "subagent_notification",
  "ide_opened_file",
  "ide_selection",
  "local-command-caveat",
  "local-command-stdout",
  "local-command-stderr",
  "bash-stdout",
  "bash-stderr",
];
const LEADING_BLOCK = new RegExp(`^\\s*<(${INJECTED_TAGS.join("|")})(?: [^>]*)?>[^]*?</\\1>\\s*`);
const INJECTED_TEXT = /^(?:# AGENTS\.md instructions(?: for |\r?\n)|\[Request interrupted by user[^\]]*\]$)/;
/** Gemini CLI and Qwen Code follow this line with the files that the user named. */
const FILES_FOLLOW = "--- Content from referenced files ---";

function withoutTrailingBlock(text: string): string {
  const tag = INJECTED_TAGS.find((name) => text.trimEnd().endsWith(`</${name}>`));
  const start = tag ? text.lastIndexOf(`\n<${tag}>`) : -1;
  return start === -1 ? text : text.slice(0, start).trimEnd();
}

/** Applies an edit until it changes nothing. */
function repeated(edit: (text: string) => string, text: string): string {
  let [before, rest] = [text, edit(text)];
  while (rest !== before) [before, rest] = [rest, edit(rest)];
  return rest;
}

function textInTag(text: string, tag: string): string {
  const [start, end] = [text.indexOf(`<${tag}>`), text.lastIndexOf(`</${tag}>`)];
  return start === -1 || end < start ? "" : text.slice(start + tag.length + 2, end);
}

function withoutInjections(text: string): string {
  if (INJECTED_TEXT.test(text) || isToolMediaCaption(text)) return "";
  const rest = repeated(
    withoutTrailingBlock,
    repeated((left) => left.replace(LEADING_BLOCK, ""), text),
  );
  const command = /^<command-(?:name|message)>/.test(rest) && textInTag(rest, "command-name");
  return command ? `${command} ${textInTag(rest, "command-args")}`.trim() : rest;
}

/** What a person wrote in a user message, whose content is a string or a list of parts. */
export function ownWords(content: unknown): string {
  const texts = typeof content === "string" ? [content] : objectsIn(content).map(({ text }) => asString(text) ?? "");
  const end = texts.findIndex((text) => text.trim() === FILES_FOLLOW);
  return (end === -1 ? texts : texts.slice(0, end))
    .map(withoutInjections)
    .filter((text) => text.trim() !== "")
    .join("\n");
}
