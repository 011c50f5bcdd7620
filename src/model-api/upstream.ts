import { modelListPath } from "../dialects/model-list.js";
import type { Dialect, ModelReply } from "../dialects/types.js";
import { tryParseJson } from "../json/values.js";
import { splitQuery } from "../net/headers.js";
import { parseExactly } from "../syntax/exact-json.js";
import { MAX_HELD_BYTES } from "./limits.js";
import type { IncomingRequest, Send, UpstreamReply } from "./transport.js";
import { asBuffer } from "./transport.js";

/** With the client's key for it, the server would give its first answer again. */
const IDEMPOTENCY_KEY = "idempotency-key";

export function isSuccess({ status }: UpstreamReply): boolean {
  return status >= 200 && status < 204;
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
export class Upstream {
  constructor(
    private readonly dialect: Dialect,
    private readonly incoming: Pick<IncomingRequest, "origin" | "path" | "signal">,
    private readonly send: Send,
  ) {}

  /** Tells its list of models from that of other upstreams. */
  get listAddress(): string {
    return this.incoming.origin + splitQuery(this.#listPath)[0];
  }

  get #listPath(): string {
    return modelListPath(this.dialect, ...splitQuery(this.incoming.path));
  }

  async listModels(signal: AbortSignal): Promise<unknown> {
    const own = { withoutHeaders: [IDEMPOTENCY_KEY, "content-type", "accept"], signal };
    const reply = await this.send({ method: "GET", path: this.#listPath, body: undefined, own });
    return isSuccess(reply) ? tryParseJson(await readText(reply)) : void (await reply.discard());
  }

  /** Asks for a reply that the client does not see. Undefined if none came that we can read. */
  async ask(body: string, isStreamed: boolean, deadline: AbortSignal): Promise<ModelReply | undefined> {
    const own = { withoutHeaders: [IDEMPOTENCY_KEY], signal: AbortSignal.any([this.incoming.signal, deadline]) };
    try {
      own.signal.throwIfAborted();
      const reply = await this.send({ method: "POST", path: this.incoming.path, body: Buffer.from(body), own });
      const form = isSuccess(reply) && formOf(reply, this.dialect, isStreamed);
      if (!form) return void (await reply.discard());
      if (form === "stream") return await this.#readStream(reply);
      const parsed = parseExactly(await readText(reply));
      return parsed && this.dialect.readReply(parsed);
    } catch {
      // The first reply is handed over instead, which is what the client would have got without us.
      return undefined;
    }
  }

  async #readStream(reply: UpstreamReply): Promise<ModelReply> {
    const [splitter, stream] = [this.dialect.framing.splitter(), this.dialect.openStream()];
    for await (const chunk of withinLimit(reply))
      if (splitter.push(chunk).some((event) => stream.read(event).role === "end")) break;
    for (const event of splitter.end?.() ?? []) stream.read(event);
    return stream.reply();
  }
}
