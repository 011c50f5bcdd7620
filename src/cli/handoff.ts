import { handoffDocument } from "../context/handoff.js";
import { readTranscript } from "../logs/transcript.js";
import { maskSecrets } from "../telemetry/redaction/redaction.js";
import { plural, printable } from "../text/display.js";
import { log } from "./io/log.js";
import { write } from "./io/output.js";

/** Keeps line breaks and tabs, and shows as an escape whatever else could steer a terminal. */
function printableLines(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\n\t]+/g, printable);
}

export async function handoff(file: string): Promise<void> {
  const { transcript, conversations, path, unreadable } = await readTranscript(file);
  const faults = unreadable && `${plural(unreadable.count, "line")} cannot be read, the first at ${unreadable.first}`;
  if (transcript.length === 0) throw new Error(`${path} holds no conversation${faults ? `: ${faults}` : ""}`);
  if (faults) log(faults);
  if (path !== file && file !== "-") log(`this is the newest log there that holds a conversation: ${path}`);
  if (conversations > 1) log(`the log holds ${conversations} conversations, and this is the newest`);
  await write(`${printableLines(handoffDocument(transcript, maskSecrets))}\n`);
}
