import { LRUCache } from "lru-cache";
import { asObject, asString, type JsonObject } from "../../json/values.js";
import { MAX_BYTES, sizeOf } from "../../mender/limits.js";
import { asSentOverMcp } from "../../net/mcp-calls.js";
import type { Pipeline } from "../../pipeline/pipeline.js";
import { digest } from "../../pipeline/small-memory.js";
import { type Arrival, finishCall, type SentCall, settleCall } from "./answers.js";

const MAX_KEYS = 1024;
const MAX_EARLIER_CALLS_PER_KEY = 100;

const taskKey = (taskId: unknown): string => `task ${taskId}`;

function continuationKey(name: string, args: unknown, requestState: unknown): string {
  return digest([name, args ?? null, requestState ?? null]);
}

/** Calls whose answer comes under another request: tasks, and calls that wait for the user's input. */
export class SuspendedCalls {
  readonly #calls = new LRUCache<string, SentCall[]>({
    max: MAX_KEYS,
    maxSize: MAX_BYTES,
    sizeCalculation: (calls) => Math.min(sizeOf(calls.map(({ call }) => call)), MAX_BYTES),
  });

  constructor(private readonly pipeline: Pipeline) {}

  /** Takes the server's response to a call, and returns what the client is to get. */
  suspendOrFinish(call: SentCall, response: JsonObject, arrival: Arrival): JsonObject {
    const result = asObject(response.result);
    const task = result.resultType === "task" && result.task === undefined ? result : asObject(result.task);
    const taskId = asString(task.taskId);
    if (taskId === undefined && result.resultType !== "input_required")
      return finishCall(this.pipeline, call, response, arrival);
    const { name, arguments: args } = call.call;
    const key = taskId === undefined ? continuationKey(name, args, result.requestState) : taskKey(taskId);
    this.#calls.set(key, [...(this.#calls.get(key) ?? []).slice(-MAX_EARLIER_CALLS_PER_KEY), call]);
    this.countIfFailed(task);
    return response;
  }

  /** After `input_required` the client sends the same call again, unrepaired, under a new id. */
  continuedBy(name: string, { arguments: args, requestState, inputResponses }: JsonObject): SentCall | undefined {
    if (requestState === undefined && inputResponses === undefined) return undefined;
    return this.#take(continuationKey(name, asSentOverMcp(args), requestState));
  }

  finishTask(taskId: unknown, answer: JsonObject, arrival: Arrival): JsonObject {
    const call = this.#take(taskKey(taskId));
    return call ? finishCall(this.pipeline, call, answer, arrival) : answer;
  }

  /** A client that learns that a task has failed need not ask for its result, and the 1.x SDK does not. */
  countIfFailed({ taskId, status, statusMessage }: JsonObject): void {
    const call = status === "failed" ? this.#calls.get(taskKey(taskId))?.[0] : undefined;
    if (call) settleCall(this.pipeline, call, asString(statusMessage) ?? "the task failed");
  }

  #take(key: string): SentCall | undefined {
    const calls = this.#calls.get(key);
    if (calls?.length === 1) this.#calls.delete(key);
    return calls?.shift();
  }
}
