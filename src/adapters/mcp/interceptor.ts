import { randomUUID } from "node:crypto";
import { asObject, asString, isObject, type JsonObject, objectsIn } from "../../json/values.js";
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
import { type Arrival, refusalResponse, type SentCall } from "./answers.js";
import { argumentTextFinder } from "./argument-text.js";
import type { Ask, Decider, Decision } from "./dispatch.js";
import { judgeOverMcp } from "./judge.js";
import { mirroredHeaders } from "./param-headers.js";
import type { Session } from "./session.js";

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

  constructor(readonly session: Session) {}

  get fetches(): number {
    return this.session.catalog.fetches;
  }

  /** `fetchesAtArrival` is `fetches` as it was when the message came. A tool list fetched since is not fetched again. */
  fromClient(message: unknown, ask: Ask, fetchesAtArrival: number): Decision | Promise<Decision> {
    try {
      const { catalog, suspended, setup } = this.session;
      if (!isRequest(message)) {
        this.abandon(cancelledId(message));
        return { send: message };
      }
      const { name, arguments: args } = paramsOf(message);
      if (message.method !== "tools/call" || typeof name !== "string") {
        if (WATCHED_METHODS.has(message.method)) this.#await(message.id, message);
        return { send: message };
      }
      const resumed = suspended.continuedBy(name, paramsOf(message));
      if (resumed) return this.#forward(message, resumed);

      const verdict = judgeOverMcp(catalog.get(name), name, args, setup.options.mode);
      const mayBeStale =
        verdict.action === "refuse" || (verdict.action === "send" ? !catalog.get(name) : !catalog.isFresh(name));
      if (!mayBeStale || catalog.fetches > fetchesAtArrival || !catalog.mayFetch)
        return this.#act(message, name, verdict);
      return catalog
        .refresh((cursor) => this.#fetchPage(message, cursor, ask))
        .then(() => this.fromClient(message, ask, fetchesAtArrival));
    } catch (error) {
      this.#warnOf(error);
      return { send: message };
    }
  }

  /** Returns the very same object when nothing changed. */
  fromServer(message: unknown, arrival: Arrival): unknown {
    try {
      if (isResponse(message)) return this.#onResponse(message, arrival);
      if (!isObject(message)) return message;
      if (message.method === "notifications/tools/list_changed") this.session.catalog.forget();
      if (message.method === "notifications/tasks/status") this.session.suspended.countIfFailed(paramsOf(message));
    } catch (error) {
      this.#warnOf(error);
    }
    return message;
  }

  /** No answer to this request is coming. */
  abandon(id: Id | undefined): void {
    if (id !== undefined) this.#awaited.delete(id);
  }

  #warnOf(error: unknown): void {
    this.session.setup.warn(`a message goes on unchecked: ${errorText(error)}`, "interceptor");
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
    const { session } = this;
    const { pipeline, options, defaultModel } = session.setup;
    const sent = paramsOf(request).arguments;
    const meta = metaOf(request);
    const host = readHostMeta(meta);
    const client = asString(asObject(meta[CLIENT_INFO_KEY]).name);
    const conversation = session.conversation(host.conversation ?? client);
    const call = { name, arguments: asSentOverMcp(sent), id: host.callId ?? String(request.id) };
    const admitted = pipeline.admit({ call, tool: session.catalog.get(name), verdict: judged }, conversation, {
      model: host.model ?? defaultModel(),
      server: options.server ?? session.serverName,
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
    const { suspended } = this.session;
    if (!("method" in waiter)) return suspended.suspendOrFinish(waiter, response, arrival);

    const params = paramsOf(waiter);
    const result = asObject(response.result);
    this.#learnServerName(result);
    if (waiter.method === "initialize") this.session.clientName = asString(asObject(params.clientInfo).name);
    if (waiter.method === "tools/list" && Array.isArray(result.tools)) {
      this.session.catalog.learn([result], params.cursor === undefined && result.nextCursor === undefined);
    }
    // A failed request about a task says nothing of the task, which may still be running.
    if (waiter.method === "tasks/result" && !arrival.isTransportError)
      return suspended.finishTask(params.taskId, response, arrival);
    if (waiter.method === "tasks/list") for (const task of objectsIn(result.tasks)) suspended.countIfFailed(task);
    if (waiter.method !== "tasks/get") return response;
    if (result.result === undefined && result.error === undefined) {
      suspended.countIfFailed(result);
      return response;
    }
    // In the stateless revision a task's answer sits inside `tasks/get`.
    const finished = suspended.finishTask(params.taskId, result, arrival);
    return finished === result ? response : { ...response, result: finished };
  }

  #learnServerName(result: JsonObject): void {
    const info = asObject(result.serverInfo ?? asObject(result._meta)[SERVER_INFO_KEY]);
    this.session.serverName = asString(info.name) ?? this.session.serverName;
  }
}
