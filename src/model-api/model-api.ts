import { agentOfClient, sessionIn } from "../agents/index.js";
import type { ContextSizes } from "../context/sizes.js";
import { sizesOf } from "../context/sizes.js";
import { geminiDialect } from "../dialects/gemini/dialect.js";
import type { Dialect } from "../dialects/types.js";
import type { Pipeline, Watcher } from "../pipeline/pipeline.js";
import { openPipeline } from "../setup/open-pipeline.js";
import { rewriteJson } from "../syntax/rewrite.js";
import { storeFile } from "../telemetry/store/database.js";
import { ToolListKeeper } from "../telemetry/store/tool-lists.js";
import { errorText } from "../text/display.js";
import { editContext } from "./context-edits.js";
import { HistoryReview } from "./history-review.js";
import { Toolboxes } from "./offered-tools.js";
import type { ModelApiOptions } from "./options.js";
import { parseBody } from "./read-reply.js";
import { ReleasedCalls } from "./released-calls.js";
import type { PendingRequest } from "./reply-review.js";
import { ReplyReview } from "./reply-review.js";
import type { Prompt } from "./saturation.js";
import { SaturationMeter } from "./saturation.js";
import { StreamRelay } from "./stream-relay.js";
import type { Sink, Upstream, UpstreamReply } from "./transport.js";
import { asBuffer, isEventReply } from "./transport.js";
import { relayWhole } from "./whole-relay.js";

export interface IncomingRequest {
  dialect: Dialect;
  path: string;
  body: Uint8Array;
  /** The upstream's host. */
  host: string;
  header(name: string): string | undefined;
}

/** A request that we can read, on its way to the model. */
export interface ModelExchange {
  /** What to send upstream: the very bytes that came, unless they had to change. */
  body: Uint8Array;
  /** Passes a successful reply on to the client. Rejects only if the upstream's body does. */
  relay(reply: UpstreamReply, sink: Sink, upstream: Upstream): Promise<void>;
}

type MeasuredRequest = PendingRequest & { prompt: Prompt | undefined };

/** All that the gateway and `repairFetch` do, apart from moving bytes. */
export class ModelApi {
  readonly pipeline: Pipeline<ModelApiOptions>;
  readonly #toolboxes: Toolboxes;
  readonly #toolLists: ToolListKeeper | undefined;
  readonly #released = new ReleasedCalls();
  readonly #sizes: ContextSizes;
  readonly #saturation: SaturationMeter;

  constructor(options: ModelApiOptions & Watcher) {
    this.pipeline = openPipeline(options);
    this.#toolboxes = new Toolboxes(this.pipeline.tools);
    if (options.store === "calls")
      this.#toolLists = new ToolListKeeper(storeFile(options.home), this.pipeline.settings.warn);
    this.#sizes = sizesOf(options.context);
    this.#saturation = new SaturationMeter(this.pipeline, this.#sizes);
  }

  /** Writes what is still to be counted. */
  async close(): Promise<void> {
    await this.#saturation.close();
    await this.pipeline.recorder.close();
  }

  warn(message: string, topic?: string): void {
    this.pipeline.settings.warn(message, topic);
  }

  /** Undefined for a request that we cannot read. It goes on as it is, and so does its reply. */
  begin(incoming: IncomingRequest): ModelExchange | undefined {
    try {
      const pending = this.#read(incoming);
      if (pending) return this.#exchangeFor(pending);
      this.warn(`a request is compressed or not in the form of ${incoming.dialect.name}, and goes on unchecked`);
    } catch (error) {
      this.warn(`a request goes on unchecked: ${errorText(error)}`, "request");
    }
    return undefined;
  }

  #read({ dialect, path, body, host, header }: IncomingRequest): MeasuredRequest | undefined {
    const { pipeline } = this;
    const text = asBuffer(body).toString();
    const parsed = parseBody(text);
    const request = parsed && dialect.readRequest(parsed, path);
    if (!request) return undefined;
    const { model, isStreamed, isKeptByServer, maxOutputTokens, mayCall, chosenTools, hasHiddenTools } = request;
    const offered = { toolbox: this.#toolboxes.for(request.tools), hasHiddenTools };
    const client = /^[\w.-]{1,40}/.exec(header("user-agent") ?? "")?.[0];
    const agent = agentOfClient(client);
    if (agent) this.#toolLists?.keep(agent, request.tools, offered.toolbox);
    const { textCalls = "marked" } = pipeline.options;
    const history = new HistoryReview(pipeline, this.#released, dialect, offered, request);
    const shortening = editContext(pipeline, this.#sizes, { dialect, body: parsed, request });
    const isEdited = history.isEdited || shortening?.isEdited;
    const sent = isEdited ? Buffer.from(rewriteJson(text, parsed, shortening?.moves)) : body;
    return {
      ...offered,
      dialect,
      body: sent,
      conversation: history.conversation,
      origin: {
        withoutNotes: true,
        model: pipeline.options.model ?? model,
        server: pipeline.options.server ?? host,
        client,
      },
      prompt: this.#saturation.describe(dialect, sent, request, sessionIn(header)),
      isStreamed,
      isKeptByServer,
      maxOutputTokens,
      chosenTools,
      leakPolicy: textCalls === "off" || !mayCall || isKeptByServer || offered.toolbox.isEmpty ? undefined : textCalls,
    };
  }

  #exchangeFor(request: MeasuredRequest): ModelExchange {
    const { pipeline } = this;
    const { warn } = pipeline.settings;
    return {
      body: request.body,
      relay: async (reply, sink, { askAgain, modelList }) => {
        const measurePrompt = this.#saturation.begin(request.prompt, request.origin, modelList);
        const review = new ReplyReview(pipeline, this.#released, request, askAgain, measurePrompt);
        if (isEventReply(reply, request.isStreamed))
          return new StreamRelay(sink, review, warn, pipeline.isObserving).relay(reply.body);
        // Gemini without `alt=sse` streams one long JSON list, which must not be held up.
        const isReadable =
          !(request.isStreamed && request.dialect === geminiDialect) && /json/i.test(reply.contentType ?? "json");
        if (isReadable) return relayWhole(reply.body, sink, review, warn);
        warn(`a reply of the type ${reply.contentType} cannot be read here, and goes on unchecked`, "reply type");
        for await (const chunk of reply.body) {
          sink.write(chunk);
          await sink.drained();
        }
      },
    };
  }
}
