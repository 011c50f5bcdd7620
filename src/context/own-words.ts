import { WORDINGS } from "../agents/index.js";
import { asString, objectsIn } from "../json/values.js";

const TAG = WORDINGS.injectedTag.source;
const LEADING_BLOCK = new RegExp(`^\\s*<(${TAG})(?: [^>]*)?>[^]*?</\\1>\\s*`);
const CLOSING_TAG = new RegExp(`^</(${TAG})>\\s*$`);

function withoutTrailingBlock(text: string): string {
  const tag = CLOSING_TAG.exec(text.slice(text.lastIndexOf("</")))?.[1];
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
  if (WORDINGS.injectedText.test(text) || WORDINGS.mediaCaption.test(text)) return "";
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
  const end = texts.findIndex((text) => WORDINGS.filesFollow.test(text));
  return (end === -1 ? texts : texts.slice(0, end))
    .map(withoutInjections)
    .filter((text) => text.trim() !== "")
    .join("\n");
}
