import { agentOfClient, agentShownBy, sessionIn } from "../agents/index.js";
import { sizesOf } from "../context/sizes.js";
import type { Dialect, ModelRequest } from "../dialects/types.js";
import type { JsonObject } from "../json/values.js";
import { isObject, tryParseJson } from "../json/values.js";
import type { Warn } from "../mender/warnings.js";
import { splitQuery } from "../net/headers.js";
import { Pacer } from "../pipeline/pacer.js";
import type { Watcher } from "../pipeline/pipeline.js";
import type { CallRecorder } from "../pipeline/recording.js";
import { RequestReview } from "../pipeline/request-review.js";
import { USUAL_MINOR_FAULTS } from "../pipeline/verdict.js";
import { openPipeline } from "../setup/open-pipeline.js";
import { storeFile } from "../telemetry/store/database.js";
import { ToolListKeeper } from "../telemetry/store/tool-lists.js";
import { errorText } from "../text/display.js";
import type { Arrival } from "./arrival.js";
import { clientNamedIn } from "./client-name.js";
import { Exchange } from "./exchange.js";
import type { ModelApiOptions } from "./options.js";
import type { PendingRequest } from "./pending-request.js";
import { KnownServers } from "./pending-request.js";
import type { Prompt } from "./prompt-meter.js";
import { PromptMeter } from "./prompt-meter.js";
import type { Terms } from "./remedies/types.js";
import type { ReviewListener } from "./reply-review.js";
import { isForClaude, RequestEditor } from "./request-edits.js";
import type { Delivery, IncomingRequest, Send, UpstreamReply } from "./transport.js";
import { asBuffer } from "./transport.js";
import { isSuccess, Upstream } from "./upstream.js";

/** Sends a request upstream, and says what the client is to get. Rejects if the upstream cannot be reached. */
export type ModelExchange = <Reply extends UpstreamReply>(send: Send<Reply>) => Promise<Delivery<Reply>>;

type MeasuredRequest = PendingRequest & { prompt: Prompt };

const ANY_HTTP_CLIENT = { minor: USUAL_MINOR_FAULTS, keepsDigits: true };

/** A function of its own, since a closure keeps alive whatever the closures beside it use. */
function parserOf(body: Uint8Array): () => unknown {
  return () => tryParseJson(asBuffer(body).toString());
}

function termsOf(dialect: Dialect, body: JsonObject, request: ModelRequest): Terms {
  const last = request.history.at(-1);
  return {
    mayCall: request.mayCall && request.tools.length > 0,
    requiresCall: dialect.failures.requiresCall(body),
    maySendTwice: dialect.failures.maySendTwice(body),
    isPrefilled: last?.role === "assistant" && last.calls.length === 0,
    isForClaude: isForClaude(request),
  };
}

/** All that the gateway and `repairFetch` do, apart from moving bytes. */
export class ModelApi {
  readonly #warn: Warn;
  readonly #recorder: CallRecorder;
  readonly #requests: RequestReview;
  readonly #editor: RequestEditor;
  readonly #prompts: PromptMeter;
  readonly #servers = new KnownServers();
  readonly #toolLists: ToolListKeeper | undefined;

  constructor(private readonly options: ModelApiOptions & Watcher) {
    const pipeline = openPipeline(options);
    const sizes = sizesOf(options.context);
    this.#warn = pipeline.settings.warn;
    this.#recorder = pipeline.recorder;
    this.#requests = new RequestReview(pipeline, ANY_HTTP_CLIENT, options.textCalls ?? "marked");
    this.#editor = new RequestEditor(sizes, pipeline.isObserving, this.#warn);
    this.#prompts = new PromptMeter(this.#recorder, sizes, options.onSaturation, this.#warn);
    if (options.store === "calls") this.#toolLists = new ToolListKeeper(storeFile(options.home), this.#warn);
  }

  /** Writes what is still to be counted. */
  async close(): Promise<void> {
    await this.#prompts.close();
    await this.#recorder.close();
  }

  /** Undefined for a request that we cannot read. It goes on as it is, and so does its reply. */
  async begin(dialect: Dialect, incoming: IncomingRequest): Promise<ModelExchange | undefined> {
    try {
      const request = await this.#read(dialect, incoming);
      if (request) return (send) => this.#exchange(request, incoming, send);
      this.#warn(`a request is compressed or not in the form of ${dialect.name}, and goes on unchecked`);
    } catch (error) {
      this.#warn(`a request goes on unchecked: ${errorText(error)}`, "request");
    }
    return undefined;
  }

  async #read(
    dialect: Dialect,
    { origin: upstream, path, body: bytes, header }: IncomingRequest,
  ): Promise<MeasuredRequest | undefined> {
    const pacer = new Pacer();
    const text = asBuffer(bytes).toString();
    const body = tryParseJson(text);
    const request = isObject(body) && dialect.readRequest(body, splitQuery(path)[0]);
    if (!request) return undefined;
    const { model = request.model, server: host = upstream.replace(/^.*\/\//, "") } = this.options;
    const client = agentShownBy(header) ?? clientNamedIn(header("user-agent")) ?? this.options.startedAgent;
    const origin = { withoutNotes: true, model, server: host, client };
    const session = sessionIn(header);
    const fieldsOfNewCall = dialect.fieldsOfNewCall?.(model ?? "");
    const source = { fieldsOfNewCall, reread: parserOf(bytes), session };
    const { edits, turns } = await this.#requests.begin(request, origin, source, pacer);
    const agent = agentOfClient(client);
    if (agent) this.#toolLists?.keep(agent, request.tools, turns.asked.offer.toolbox);

    const server = this.#servers.of(upstream, dialect, request.model);
    const terms = termsOf(dialect, body, request);
    if (pacer.isDue) await pacer.pause();
    const edited = this.#editor.edit({ dialect, text, body, request }, edits, server.fixes);
    const sent = edited === undefined ? bytes : Buffer.from(edited);
    return {
      dialect,
      path,
      body: sent,
      model: request.model,
      isStreamed: request.isStreamed,
      turns,
      terms,
      server,
      mayFix: this.#editor.mayFix(request),
      sentAt: performance.now(),
      retriesLeft: this.options.retries ?? 1,
      prompt: this.#prompts.describe(dialect, sent, request, session),
    };
  }

  async #exchange<Reply extends UpstreamReply>(
    request: MeasuredRequest,
    incoming: IncomingRequest,
    send: Send<Reply>,
  ): Promise<Delivery<Reply>> {
    const reply = await send({ method: "POST", path: incoming.path, body: request.body });
    const upstream = new Upstream(request.dialect, incoming, send);
    const { origin, conversation } = request.turns.asked;
    const countFailure: ReviewListener["countFailure"] = (failure) => {
      const { model, server, promptTokens } = origin;
      const failed = { ...failure, model, server, promptTokens, turn: conversation.turn };
      this.#recorder.recordFailedReply(failed);
      this.options.onFailedReply?.(failed);
    };
    const asked = { prompt: request.prompt, origin, upstream, server: request.server, countFailure };
    if (isSuccess(reply)) this.#prompts.prepare(asked);
    const listener = { countFailure, measurePrompt: (arrival: Arrival) => this.#prompts.measure(arrival, asked) };
    return new Exchange(this.options, request, upstream, listener, this.#warn).deliver(reply);
  }
}
