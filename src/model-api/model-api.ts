import { agentOfClient, sessionIn } from "../agents/index.js";
import { sizesOf } from "../context/sizes.js";
import type { Dialect } from "../dialects/types.js";
import { isObject, tryParseJson } from "../json/values.js";
import type { Warn } from "../mender/warnings.js";
import { splitQuery } from "../net/headers.js";
import type { Watcher } from "../pipeline/pipeline.js";
import type { CallRecorder } from "../pipeline/recording.js";
import { RequestReview } from "../pipeline/request-review.js";
import { USUAL_MINOR_FAULTS } from "../pipeline/verdict.js";
import { openPipeline } from "../setup/open-pipeline.js";
import { storeFile } from "../telemetry/store/database.js";
import { ToolListKeeper } from "../telemetry/store/tool-lists.js";
import { errorText } from "../text/display.js";
import type { ModelApiOptions } from "./options.js";
import type { PendingRequest } from "./reply-review.js";
import { ReplyReview } from "./reply-review.js";
import { RequestEditor } from "./request-edits.js";
import type { Prompt } from "./saturation.js";
import { SaturationMeter } from "./saturation.js";
import { StreamRelay } from "./stream-relay.js";
import type { Delivery, IncomingRequest, Send, UpstreamReply } from "./transport.js";
import { asBuffer } from "./transport.js";
import { formOf, isSuccess, Upstream } from "./upstream.js";
import { relayWhole } from "./whole-relay.js";

/** Sends a request upstream, and says what the client is to get. Rejects if the upstream cannot be reached. */
export type ModelExchange = <Reply extends UpstreamReply>(send: Send<Reply>) => Promise<Delivery<Reply>>;

type MeasuredRequest = PendingRequest & { prompt: Prompt | undefined };

const ANY_HTTP_CLIENT = { minor: USUAL_MINOR_FAULTS, keepsDigits: true };

/** A function of its own, since a closure keeps alive whatever the closures beside it use. */
function parserOf(body: Uint8Array): () => unknown {
  return () => tryParseJson(asBuffer(body).toString());
}

/** All that the gateway and `repairFetch` do, apart from moving bytes. */
export class ModelApi {
  readonly #warn: Warn;
  readonly #recorder: CallRecorder;
  readonly #requests: RequestReview;
  readonly #editor: RequestEditor;
  readonly #saturation: SaturationMeter;
  readonly #toolLists: ToolListKeeper | undefined;

  constructor(private readonly options: ModelApiOptions & Watcher) {
    const pipeline = openPipeline(options);
    const sizes = sizesOf(options.context);
    this.#warn = pipeline.settings.warn;
    this.#recorder = pipeline.recorder;
    this.#requests = new RequestReview(pipeline, ANY_HTTP_CLIENT, options.textCalls ?? "marked");
    this.#editor = new RequestEditor(sizes, pipeline.isObserving, this.#warn);
    this.#saturation = new SaturationMeter(this.#recorder, sizes, options.onSaturation, this.#warn);
    if (options.store === "calls") this.#toolLists = new ToolListKeeper(storeFile(options.home), this.#warn);
  }

  /** Writes what is still to be counted. */
  async close(): Promise<void> {
    await this.#saturation.close();
    await this.#recorder.close();
  }

  /** Undefined for a request that we cannot read. It goes on as it is, and so does its reply. */
  begin(dialect: Dialect, incoming: IncomingRequest): ModelExchange | undefined {
    try {
      const request = this.#read(dialect, incoming);
      if (request) return (send) => this.#exchange(request, incoming, send);
      this.#warn(`a request is compressed or not in the form of ${dialect.name}, and goes on unchecked`);
    } catch (error) {
      this.#warn(`a request goes on unchecked: ${errorText(error)}`, "request");
    }
    return undefined;
  }

  #read(
    dialect: Dialect,
    { origin: upstream, path, body: bytes, header }: IncomingRequest,
  ): MeasuredRequest | undefined {
    const text = asBuffer(bytes).toString();
    const body = tryParseJson(text);
    const request = isObject(body) && dialect.readRequest(body, splitQuery(path)[0]);
    if (!request) return undefined;
    const { model = request.model, server = upstream.replace(/^.*\/\//, "") } = this.options;
    const client = /^[\w.-]{1,40}/.exec(header("user-agent") ?? "")?.[0];
    const origin = { withoutNotes: true, model, server, client };
    const { edits, turns } = this.#requests.begin(request, origin, {
      fieldsOfNewCall: dialect.fieldsOfNewCall?.(model ?? ""),
      reread: parserOf(bytes),
      session: sessionIn(header),
    });
    const agent = agentOfClient(client);
    if (agent) this.#toolLists?.keep(agent, request.tools, turns.asked.offer.toolbox);

    const edited = this.#editor.edit({ dialect, text, body, request }, edits);
    const sent = edited === undefined ? bytes : Buffer.from(edited);
    const prompt = this.#saturation.describe(dialect, sent, request, sessionIn(header));
    return {
      dialect,
      body: sent,
      turns,
      prompt,
      isStreamed: request.isStreamed,
    };
  }

  async #exchange<Reply extends UpstreamReply>(
    request: MeasuredRequest,
    incoming: IncomingRequest,
    send: Send<Reply>,
  ): Promise<Delivery<Reply>> {
    const reply = await send({ method: "POST", path: incoming.path, body: request.body });
    if (!isSuccess(reply)) return { reply };
    const form = formOf(reply, request.dialect, request.isStreamed);
    if (!form) {
      const fault = reply.isCompressed
        ? "is compressed although we asked for none"
        : `of the type ${reply.contentType} cannot be read here`;
      this.#warn(`a reply ${fault}, and goes on unchecked`, "reply type");
      return { reply };
    }
    const upstream = new Upstream(request.dialect, incoming, send);
    const measurePrompt = this.#saturation.begin(request.prompt, request.turns.asked.origin, upstream);
    const review = new ReplyReview(this.options, request, upstream, measurePrompt);
    return {
      reply,
      writeBody: (sink) =>
        form === "stream"
          ? new StreamRelay(sink, review, this.#warn).relay(reply.read())
          : relayWhole(reply.read(), sink, review, this.#warn),
    };
  }
}
