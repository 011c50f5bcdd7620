import { watchedFetch } from "../../adapters/fetch/repair-fetch.js";
import { asObject, canonicalJson, tryParseJson } from "../../json/values.js";
import type { TextCalls } from "../../leaks/options.js";
import { causeNames } from "../../mender/causes.js";
import type { Attempt } from "./attempt.js";
import { attempt, leakIn } from "./attempt.js";
import type { Chat, Fetch } from "./chat.js";
import type { Task } from "./tasks.js";

/** One task, alone and with toolmend. */
export interface Trial {
  task: Task;
  alone: Attempt;
  helped: Attempt;
  /** The rules, problems and failed replies that toolmend met. */
  causes: Set<string>;
  textCalls: TextCalls;
}

/** `replay` gives each reply that `record` got once more, for the same history. So chance cannot pass for a gain. */
function sharedReplies(send: Fetch): { record: Fetch; replay: Fetch } {
  const replies = new Map<string, Response>();
  const historyIn = (init?: RequestInit): string => canonicalJson(asObject(tryParseJson(String(init?.body))).messages);
  return {
    async record(input, init) {
      const response = await send(input, init);
      replies.set(historyIn(init), response.clone());
      return response;
    },
    async replay(input, init) {
      const reply = replies.get(historyIn(init));
      replies.delete(historyIn(init));
      return reply ?? send(input, init);
    },
  };
}

/** `textCalls` becomes `all` for a model that turns out to need it. */
export async function runTrial(task: Task, chat: Chat, textCallsSoFar: TextCalls = "marked"): Promise<Trial> {
  const { record, replay } = sharedReplies(chat.send);
  const alone = await attempt(task, chat.through(record));
  const textCalls = leakIn(alone.answers.at(-1), task) === "all" ? "all" : textCallsSoFar;
  const causes = new Set<string>();
  const mending = watchedFetch({
    fetch: replay,
    textCalls,
    store: "off",
    isPrivate: true,
    onWarning() {},
    onResult({ result }) {
      for (const name of causeNames(result)) causes.add(name);
    },
    onFailedReply: ({ cause }) => void causes.add(cause),
  });
  return { task, alone, helped: await attempt(task, chat.through(mending)), causes, textCalls };
}
