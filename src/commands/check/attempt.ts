import { openaiChatDialect } from "../../dialects/openai-chat/dialect.js";
import type { JsonObject } from "../../json/values.js";
import { findLeak } from "../../leaks/find-leak.js";
import type { LeakPolicy } from "../../leaks/scanning/scanner.js";
import { isParseError } from "../../model-api/remedies/unparsed.js";
import { isUnparsable } from "../../pipeline/argument-text.js";
import type { Answer, Chat, Failed, Spoken } from "./chat.js";
import type { Task } from "./tasks.js";
import { definitionsOf } from "./tools.js";
import { Workplace } from "./workplace.js";

/** An agent tells the model of an invalid call and lets it try again, so a task has this many replies to spare. */
const SPARE_REPLIES = 2;

export type Ending =
  | "done"
  | "wrong action"
  | "wrong answer"
  | "needless call"
  | "no call"
  | "call as text"
  | "invalid calls"
  | "too many steps"
  | "empty reply"
  | "unparsed call"
  | "refused history"
  | "cut off"
  | "server error";

export interface Attempt {
  ending: Ending;
  /** One for each reply. */
  answers: Answer[];
}

export function firstRequest({ prompt, kit }: Task): JsonObject {
  return { messages: [{ role: "user", content: prompt }], tools: definitionsOf(kit) };
}

/** The narrowest policy that finds calls in a reply's text, if it has such calls in place of real ones. */
export function leakIn(answer: Answer | undefined, { kit }: Task): LeakPolicy | undefined {
  if (!answer?.turn || answer.turn.calls.length > 0) return undefined;
  const toolNames = new Set(Object.keys(kit));
  const isTool = (name: string): boolean => toolNames.has(name);
  return (["marked", "all"] as const).find((policy) => findLeak(answer, { policy, toolNames, isTool }));
}

function endingInWords(spoken: Spoken, task: Task, hasCalled: boolean, workplace: Workplace): Ending {
  if (leakIn(spoken, task)) return "call as text";
  if (task.answer?.test(spoken.text)) return "done";
  if (spoken.turn.stop === "cut-off") return "cut off";
  if (spoken.text.trim() === "") return "empty reply";
  if (workplace.hasInvalidCall) return "invalid calls";
  return task.answer && (hasCalled || task.needsNoCall) ? "wrong answer" : "no call";
}

function endingInError(error: Failed, answers: readonly Answer[]): Ending {
  if (!isParseError(error)) return "server error";
  // llama.cpp complains of a past call that was cut off in the words that others have for a new one.
  return answers.some(({ turn }) => turn?.calls.some(isUnparsable)) ? "refused history" : "unparsed call";
}

/** Has the model work on a task until its outcome is known. */
export async function attempt(task: Task, chat: Chat): Promise<Attempt> {
  const workplace = new Workplace(task);
  const answers: Answer[] = [];
  const end = (ending: Ending): Attempt => ({ ending, answers });
  let request = firstRequest(task);
  while (answers.length < (task.steps ?? 1) + SPARE_REPLIES) {
    const answer = await chat.ask(request);
    answers.push(answer);
    if (!answer.turn) return end(endingInError(answer, answers));
    if (answer.turn.calls.length === 0) return end(endingInWords(answer, task, answers.length > 1, workplace));

    const calls = answer.turn.calls.map((call, index) => ({
      ...call,
      id: call.id || `call${answers.length}_${index}`,
    }));
    const results = calls.map((call) => workplace.answer(call));
    if (workplace.hasWrongAction) return end("wrong action");
    if (task.needsNoCall) return end("needless call");
    if (task.actions && workplace.hasAllActions) return end("done");
    request = openaiChatDialect.withFailedTurn(request, answer.turn, calls, results);
  }
  return end(workplace.hasInvalidCall ? "invalid calls" : "too many steps");
}
