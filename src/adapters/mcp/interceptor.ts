import { randomUUID } from "node:crypto";
import { asObject, asString, canonicalJson, isObject, type JsonObject, objectsIn } from "../../json/values.js";
import { guarded } from "../../mender/warnings.js";
import {
  CLIENT_INFO_KEY,
  cancelledId,
  type Id,
  isRequest,
  isResponse,
  isStateless,
  metaOf,
  paramsOf,
  RELATED_TASK_KEY,
  type Request,
  type Response,
  SERVER_INFO_KEY,
} from "../../net/json-rpc.js";
import { asSentOverMcp, readHostMeta } from "../../net/mcp-calls.js";
import type { Verdict } from "../../pipeline/verdict.js";
import { errorText } from "../../text/display.js";
import { finishCall, refusalResponse, settleCall } from "./answers.js";
import { argumentTextFinder } from "./argument-text.js";
import type { Ask, Decider, Decision } from "./dispatch.js";
import { judgeOverMcp } from "./judge.js";
import { mirroredHeaders } from "./param-headers.js";
import type { Session } from "./session.js";
import type { Arrival, McpPipeline, SentCall } from "./types.js";

const MAX_AWAITED = 10_000;
const WATCHED_METHODS = new Set([
  "initialize",
  "server/discover",
  "tools/list",
  "tasks/get",
  "tasks/list",
  "tasks/result",
]);

/** Decides what becomes of each message between one client and one server. It does no I/O of its own. */
export class Interceptor implements Decider {
  readonly #awaited = new Map<Id, Request | SentCall>();
  readonly #model: () => string | undefined;

  constructor(
    private readonly pipeline: McpPipeline,
    readonly session: Session,
  ) {
    const { model } = pipeline.options;
    const fixed = (typeof model === "string" && model) || process.env.TOOLMEND_MODEL;
    const ask = guarded("the model function", typeof model === "function" ? model : undefined, pipeline.settings.warn);
    this.#model = () => ask?.() || fixed;
  }

  get fetches(): number {
    return this.session.catalog.fetches;
  }

  /** `fetchesAtArrival` is `fetches` as it was when the message came. A tool list fetched since is not fetched again. */
  fromClient(message: unknown, ask: Ask, fetchesAtArrival: number): Decision | Promise<Decision> {
    try {
      const { catalog } = this.session;
      if (!isRequest(message)) {
        this.abandon(cancelledId(message));
        return { send: message };
      }
      const { name, arguments: args } = paramsOf(message);
      if (message.method !== "tools/call" || typeof name !== "string") {
        if (WATCHED_METHODS.has(message.method)) this.#await(message.id, message);
        return { send: message };
      }
      const resumed = isContinuation(message)
        ? this.#resume(continuationKey(name, asSentOverMcp(args), paramsOf(message).requestState))
        : undefined;
      if (resumed) return this.#forward(message, resumed);

      const verdict = judgeOverMcp(catalog.get(name), name, args, this.pipeline.options.mode);
      const mayBeStale =
        verdict.action === "refuse" || (verdict.action === "send" ? !catalog.get(name) : !catalog.isFresh(name));
      if (!mayBeStale || catalog.fetches > fetchesAtArrival || !catalog.mayFetch)
        return this.#act(message, name, verdict);
      return catalog
        .refresh((cursor) => this.#fetchPage(message, cursor, ask))
        .then(() => this.fromClient(message, ask, fetchesAtArrival));
    } catch (error) {
      this.pipeline.settings.warn(`a message goes on unchecked: ${errorText(error)}`, "interceptor");
      return { send: message };
    }
  }

  /** Returns the very same object when nothing changed. */
  fromServer(message: unknown, arrival: Arrival): unknown {
    try {
      if (isResponse(message)) return this.#onResponse(message, arrival);
      if (!isObject(message)) return message;
      if (message.method === "notifications/tools/list_changed") this.session.catalog.forget();
      if (message.method === "notifications/tasks/status") this.#countIfFailed(paramsOf(message));
    } catch (error) {
      this.pipeline.settings.warn(`a message goes on unchecked: ${errorText(error)}`, "interceptor");
    }
    return message;
  }

  /** No answer to this request is coming. */
  abandon(id: Id | undefined): void {
    if (id !== undefined) this.#awaited.delete(id);
  }

  #await(id: Id, waiter: Request | SentCall): void {
    if (this.#awaited.size >= MAX_AWAITED) this.abandon(this.#awaited.keys().next().value);
    this.#awaited.set(id, waiter);
  }

  /** Copies the call's `_meta`, since a server chooses its protocol revision by the first request that it sees. */
  async #fetchPage(call: Request, cursor: string | undefined, ask: Ask): Promise<JsonObject | undefined> {
    const { progressToken: _token, [RELATED_TASK_KEY]: _task, ..._meta } = metaOf(call);
    const params = { ...(cursor !== undefined && { cursor }), ...(Object.keys(_meta).length > 0 && { _meta }) };
    const result = (await ask({ jsonrpc: "2.0", id: `toolmend:${randomUUID()}`, method: "tools/list", params }))
      ?.result;
    this.#learnServerName(asObject(result));
    return isObject(result) ? result : undefined;
  }

  #act(request: Request, name: string, judged: Verdict): Decision {
    const { pipeline, session } = this;
    const sent = paramsOf(request).arguments;
    const meta = metaOf(request);
    const host = readHostMeta(meta);
    const client = asString(asObject(meta[CLIENT_INFO_KEY]).name);
    const conversation = session.conversation(host.conversation ?? client);
    const call = { name, arguments: asSentOverMcp(sent), id: host.callId ?? String(request.id) };
    const admitted = pipeline.admit({ call, tool: session.catalog.get(name), verdict: judged }, conversation, {
      model: host.model ?? this.#model(),
      server: pipeline.options.server ?? session.serverName,
      client: client ?? session.clientName,
      overMcp: true,
      sentText: argumentTextFinder(request),
    });
    const { action, result } = admitted.verdict;
    if (action === "refuse" && result.outcome === "rejected")
      return { answer: refusalResponse(request, pipeline.refuse(admitted, result).text) };
    conversation.accepted(name);
    return this.#forward(request, admitted);
  }

  #forward(request: Request, call: SentCall): Decision {
    this.#await(request.id, call);
    if (call.verdict.action !== "repair") return { send: request };
    const send = { ...request, params: { ...paramsOf(request), arguments: call.exchange.arguments } };
    return {
      send,
      headers: isStateless(request) ? mirroredHeaders(call.tool?.definition.inputSchema, call.exchange.arguments) : [],
    };
  }

  #onResponse(response: Response, arrival: Arrival): JsonObject {
    const waiter = this.#awaited.get(response.id);
    if (!waiter) return response;
    this.#awaited.delete(response.id);
    const result = asObject(response.result);
    if (!("method" in waiter)) return this.#onCallResponse(waiter, response, arrival);

    const params = paramsOf(waiter);
    this.#learnServerName(result);
    if (waiter.method === "initialize") this.session.clientName = asString(asObject(params.clientInfo).name);
    if (waiter.method === "tools/list" && Array.isArray(result.tools)) {
      this.session.catalog.learn([result], params.cursor === undefined && result.nextCursor === undefined);
    }
    // A failed request about a task says nothing of the task, which may still be running.
    if (waiter.method === "tasks/result" && !arrival.isTransportError)
      return this.#finishTask(params.taskId, response, arrival);
    if (waiter.method === "tasks/list") for (const task of objectsIn(result.tasks)) this.#countIfFailed(task);
    if (waiter.method !== "tasks/get") return response;
    if (result.result === undefined && result.error === undefined) {
      this.#countIfFailed(result);
      return response;
    }
    // In the stateless revision a task's answer sits inside `tasks/get`.
    const finished = this.#finishTask(params.taskId, result, arrival);
    return finished === result ? response : { ...response, result: finished };
  }

  #onCallResponse(call: SentCall, response: Response, arrival: Arrival): JsonObject {
    const result = asObject(response.result);
    const task = result.resultType === "task" && result.task === undefined ? result : asObject(result.task);
    const taskId = asString(task.taskId);
    if (taskId === undefined && result.resultType !== "input_required")
      return finishCall(this.pipeline, call, response, arrival);
    const key =
      taskId === undefined
        ? continuationKey(call.call.name, call.call.arguments, result.requestState)
        : taskKey(taskId);
    this.session.suspended.set(key, [...(this.session.suspended.get(key) ?? []).slice(-100), call]);
    this.#countIfFailed(task);
    return response;
  }

  #finishTask(taskId: unknown, answer: JsonObject, arrival: Arrival): JsonObject {
    const call = this.#resume(taskKey(taskId));
    return call ? finishCall(this.pipeline, call, answer, arrival) : answer;
  }

  /** A client that learns that a task has failed need not ask for its result, and the 1.x SDK does not. */
  #countIfFailed({ taskId, status, statusMessage }: JsonObject): void {
    const call = status === "failed" ? this.session.suspended.get(taskKey(taskId))?.[0] : undefined;
    if (call) settleCall(this.pipeline, call, asString(statusMessage) ?? "the task failed");
  }

  #resume(key: string): SentCall | undefined {
    const calls = this.session.suspended.get(key);
    if (calls?.length === 1) this.session.suspended.delete(key);
    return calls?.shift();
  }

  #learnServerName(result: JsonObject): void {
    const info = asObject(result.serverInfo ?? asObject(result._meta)[SERVER_INFO_KEY]);
    this.session.serverName = asString(info.name) ?? this.session.serverName;
  }
}

/** After `input_required` the client sends the same call again, unrepaired, under a new id. */
function isContinuation(request: Request): boolean {
  const { requestState, inputResponses } = paramsOf(request);
  return requestState !== undefined || inputResponses !== undefined;
}

function continuationKey(name: string, args: unknown, requestState: unknown): string {
  return canonicalJson([name, args ?? null, requestState ?? null]);
}

function taskKey(taskId: unknown): string {
  return `task ${taskId}`;
}
