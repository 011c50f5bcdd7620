import { loadedModelsPath, modelListPath } from "../dialects/model-list.js";
import type { Dialect } from "../dialects/types.js";
import { tryParseJson } from "../json/values.js";
import { splitQuery } from "../net/headers.js";
import { parseExactly } from "../syntax/exact-json.js";
import type { Arrival } from "./arrival.js";
import { StreamReading, wholeArrival } from "./arrival.js";
import { MAX_HELD_BYTES } from "./limits.js";
import type { IncomingRequest, Send, UpstreamReply } from "./transport.js";
import { asBuffer } from "./transport.js";

/** With the client's key for it, the server would give its first answer again. */
const IDEMPOTENCY_KEY = "idempotency-key";

export function isSuccess({ status }: UpstreamReply): boolean {
  return status >= 200 && status < 204;
}

/** Whether an error may be about the request or the model's call. For the others, clients have their own policy. */
export function isWorthReading({ status, isCompressed }: UpstreamReply): boolean {
  return [400, 413, 422, 424, 500].includes(status) && !isCompressed;
}

/** How a reply's body is to be read. Undefined if we cannot. */
export function formOf(
  { contentType, isCompressed }: UpstreamReply,
  { framing, alsoStreamsJson }: Dialect,
  isStreamed: boolean,
): "stream" | "whole" | undefined {
  if (isCompressed) return undefined;
  // Some servers name no content type.
  if (contentType === undefined) return isStreamed ? "stream" : "whole";
  if (contentType.toLowerCase().startsWith(framing.contentType)) return "stream";
  if (!/json/i.test(contentType) || (isStreamed && alsoStreamsJson)) return undefined;
  return isStreamed && framing.isJson ? "stream" : "whole";
}

async function* withinLimit(reply: UpstreamReply): AsyncGenerator<Buffer> {
  let length = 0;
  for await (const chunk of reply.read()) {
    length += chunk.length;
    if (length > MAX_HELD_BYTES) throw new Error("the reply is too large");
    yield asBuffer(chunk);
  }
}

async function readText(reply: UpstreamReply): Promise<string> {
  const chunks: Buffer[] = [];
  for await (const chunk of withinLimit(reply)) chunks.push(chunk);
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** Our own requests to the upstream that a client's request went to. They carry the client's credentials. */
export class Upstream<Reply extends UpstreamReply = UpstreamReply> {
  constructor(
    private readonly dialect: Dialect,
    private readonly incoming: Pick<IncomingRequest, "origin" | "path" | "signal">,
    private readonly send: Send<Reply>,
  ) {}

  /** Tells its list of models from that of other upstreams. */
  get listAddress(): string {
    return this.incoming.origin + splitQuery(this.incoming.path)[0].replace(this.dialect.endpoint, "");
  }

  get #listPath(): string {
    return modelListPath(this.dialect, ...splitQuery(this.incoming.path));
  }

  listModels(signal: AbortSignal): Promise<unknown> {
    return this.#get(this.#listPath, signal);
  }

  /** Ollama's list of the models in memory, which alone tells the windows that they run with. */
  listLoadedModels(signal: AbortSignal): Promise<unknown> {
    return this.#get(loadedModelsPath(this.dialect, splitQuery(this.incoming.path)[0]), signal);
  }

  async #get(path: string, signal: AbortSignal): Promise<unknown> {
    const own = { withoutHeaders: [IDEMPOTENCY_KEY, "content-type", "accept"], signal };
    const reply = await this.send({ method: "GET", path, body: undefined, own });
    return isSuccess(reply) ? tryParseJson(await readText(reply)) : void (await reply.discard());
  }

  get hasClientLeft(): boolean {
    return this.incoming.signal.aborted;
  }

  /** Sends a request of ours in place of the client's. It ends when the client leaves. */
  post(body: Uint8Array, path: string, deadline?: AbortSignal): Promise<Reply> {
    const signal = deadline ? AbortSignal.any([this.incoming.signal, deadline]) : this.incoming.signal;
    signal.throwIfAborted();
    return this.send({ method: "POST", path, body, own: { withoutHeaders: [IDEMPOTENCY_KEY], signal } });
  }

  /** Asks for a reply that the client does not see. Undefined if nothing came that we can read. */
  async ask(
    request: { text: string; path: string; isStreamed: boolean },
    deadline: AbortSignal,
  ): Promise<Arrival | undefined> {
    try {
      const reply = await this.post(Buffer.from(request.text), request.path, deadline);
      const form = isSuccess(reply)
        ? formOf(reply, this.dialect, request.isStreamed)
        : isWorthReading(reply) && "whole";
      if (!form) return void (await reply.discard());
      if (form === "stream") return await this.#readStream(reply);
      const body = parseExactly(await readText(reply));
      return body && wholeArrival(this.dialect, body, isSuccess(reply) ? undefined : reply.status);
    } catch {
      // The first reply is handed over instead, which is what the client would have got without us.
      return undefined;
    }
  }

  async #readStream(reply: UpstreamReply): Promise<Arrival> {
    const [splitter, reading] = [this.dialect.framing.splitter(), new StreamReading(this.dialect)];
    for await (const chunk of withinLimit(reply))
      if (splitter.push(chunk).some((event) => reading.read(event).role === "end")) break;
    for (const event of splitter.end?.() ?? []) reading.read(event);
    return reading.arrival(false);
  }
}
