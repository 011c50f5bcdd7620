import { ownWords } from "../context/own-words.js";
import type { History } from "../history/types.js";
import { findLogs, type LogFile } from "./find-logs.js";
import { entriesInLogs } from "./sources.js";
import { TranscriptBuilder } from "./state/transcript-builder.js";

export interface LoggedTranscript {
  /** The newest conversation. It is empty when the log has none. */
  transcript: History;
  /** How many conversations the file holds, not counting those of subagents. */
  conversations: number;
  /** The file that was read. */
  path: string;
  /** How many of its lines cannot be read, and the place and reason of the first. */
  unreadable: { count: number; first: string } | undefined;
}

async function transcriptIn(file: LogFile): Promise<LoggedTranscript> {
  const transcript = new TranscriptBuilder(ownWords);
  let unreadable: LoggedTranscript["unreadable"];
  for await (const entries of entriesInLogs([file], { transcript })) {
    for (const entry of entries) {
      if (!("unreadable" in entry)) continue;
      unreadable ??= { count: 0, first: `${entry.source}: ${entry.unreadable}` };
      unreadable.count++;
    }
  }
  return { ...transcript.finish(), path: file.path, unreadable };
}

/** The conversation in any log that replay reads. `path` may be `-`, or a folder, which stands for its newest log that holds one. */
export async function readTranscript(path: string): Promise<LoggedTranscript> {
  const [newest, ...older] = findLogs([path])
    .sort((a, b) => a.changedAt - b.changedAt)
    .reverse();
  const first = await transcriptIn(newest as LogFile);
  for (const file of first.transcript.length === 0 ? older : []) {
    const logged = await transcriptIn(file);
    if (logged.transcript.length > 0) return logged;
  }
  return first;
}
