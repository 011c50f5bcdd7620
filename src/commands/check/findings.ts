import { randomUUID } from "node:crypto";
import { readModelList } from "../../dialects/model-list.js";
import { isOverflow } from "../../model-api/remedies/overflow.js";
import { plural } from "../../text/display.js";
import { firstRequest } from "./attempt.js";
import type { Answer } from "./chat.js";
import type { Greeted, Server } from "./server.js";
import { GREETING } from "./server.js";
import { definitionsOf, FILES } from "./tools.js";
import type { Trial } from "./trial.js";

/** A fault of the set-up. Its message says what was seen, and the cure. */
export interface Finding {
  code: "tools-not-seen" | "calls-as-text" | "calls-swallowed" | "stream-drops-calls" | "small-window";
  message: string;
}

/** A coding agent's instructions and tools fill most of this before any work begins. */
const SMALLEST_USEFUL_WINDOW = 16_000;
/** A lower count for a long prompt is a server's way of counting, and no window. */
const SMALLEST_REAL_WINDOW = 500;
const STREAMED_TRIES = 3;

const hasCall = (answer: Answer | undefined): boolean => Boolean(answer?.turn?.calls.length);

/** Those that the tasks themselves have shown. */
export function findingsInTrials(trials: Trial[]): Finding[] {
  const findings: Finding[] = [];
  const leaked = trials.filter(({ alone }) => alone.ending === "call as text");
  if (leaked.length > 0) {
    const flag = trials.at(-1)?.textCalls === "all" ? " with --text-calls all" : "";
    findings.push({
      code: "calls-as-text",
      message: `In ${plural(leaked.length, "task")} a call came as text, which no agent runs. Give the server the tool parser or chat template of this model, or have toolmend recover such calls${flag}.`,
    });
  }
  const swallowed = trials.filter(({ alone }) => ["empty reply", "unparsed call"].includes(alone.ending));
  if (swallowed.length > 0)
    findings.push({
      code: "calls-swallowed",
      message: `In ${plural(swallowed.length, "task")} the reply was empty or a parse error, as when the server drops a call that it cannot read. toolmend recovers such a call or asks again. A server that holds the model to a grammar, such as llama.cpp, loses fewer.`,
    });
  return findings;
}

export async function findUnseenTools({ chat, greeting }: Greeted, trials: Trial[]): Promise<Finding | undefined> {
  // Some servers leave cached tokens out of their count, so a call outweighs it.
  if (trials.some(({ alone }) => alone.answers.some(hasCall) || alone.ending === "call as text")) return undefined;
  const answer = await chat.ask({ ...GREETING, tools: definitionsOf(FILES) });
  const cure =
    "toolmend cannot help with that. Use a model whose chat template has tools, and start llama.cpp with --jinja, or vLLM with --enable-auto-tool-choice and a --tool-call-parser.";
  if (!answer.turn) {
    const isRefusal =
      /tool|function/i.test(answer.complaint) && trials.every(({ alone }) => alone.ending === "server error");
    const message = `The server refuses a request that has tools: "${answer.complaint}". ${cure}`;
    return isRefusal ? { code: "tools-not-seen", message } : undefined;
  }
  const [without, withTools] = [greeting.promptTokens, answer.promptTokens];
  if (!without || !withTools || withTools > without) return undefined;
  return {
    code: "tools-not-seen",
    message: `The prompt has ${without} tokens without tools and ${withTools} with them, so the model never sees them. ${cure}`,
  };
}

/** Asks again, with a stream, for replies that had a call without one. A single miss may be chance. */
export async function findDroppingStream({ chat }: Greeted, trials: Trial[]): Promise<Finding | undefined> {
  const called = trials.filter(({ alone }) => hasCall(alone.answers[0])).slice(0, STREAMED_TRIES);
  let dropped = 0;
  for (const { task } of called) if (!hasCall(await chat.ask({ ...firstRequest(task), stream: true }))) dropped++;
  if (dropped <= called.length / 2) return undefined;
  return {
    code: "stream-drops-calls",
    message: `${dropped} of ${plural(called.length, "call")} that came in a whole reply did not come in a streamed one. Switch streaming off in your client, or update the server.`,
  };
}

async function statedWindow(server: Server, model: string): Promise<number | undefined> {
  const windowAt = async (path: string): Promise<number | undefined> => readModelList(await server.get(path))(model);
  // Ollama tells only of the models that it has loaded.
  return (await windowAt("models")) ?? windowAt("../api/ps");
}

/** Sends more words than a small window holds. They start anew each time, so that no cache can shrink their count. */
async function signOfSmallWindow({ chat, greeting }: Greeted): Promise<string | undefined> {
  const content = `${randomUUID()}${" and so on".repeat(SMALLEST_USEFUL_WINDOW / 3)}\n${GREETING.messages[0]?.content}`;
  const answer = await chat.ask({ messages: [{ role: "user", content }] });
  const sent = `a prompt of about ${SMALLEST_USEFUL_WINDOW} tokens`;
  if (!answer.turn) return isOverflow(answer) ? `The server refuses ${sent}: "${answer.complaint}".` : undefined;
  const kept = answer.promptTokens ?? 0;
  const wasCut =
    kept > Math.max(SMALLEST_REAL_WINDOW, greeting.promptTokens ?? 0) && kept < 0.8 * SMALLEST_USEFUL_WINDOW;
  return wasCut ? `The server kept ${kept} of ${sent}.` : undefined;
}

export async function findSmallWindow(server: Server, greeted: Greeted): Promise<Finding | undefined> {
  const window = await statedWindow(server, greeted.model);
  if (window && window >= SMALLEST_USEFUL_WINDOW) return undefined;
  const sign = window ? `The window is ${window} tokens.` : await signOfSmallWindow(greeted);
  if (!sign) return undefined;
  return {
    code: "small-window",
    message: `${sign} A coding agent needs more, and some servers drop the oldest messages in silence. If the model allows it, start Ollama with OLLAMA_CONTEXT_LENGTH=32768, llama.cpp with -c 32768, or vLLM with --max-model-len 32768.`,
  };
}
