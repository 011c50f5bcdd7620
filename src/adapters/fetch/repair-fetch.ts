import { z } from "zod";
import { dialectAt } from "../../dialects/index.js";
import { callback, checkOptions } from "../../mender/options.js";
import { ModelApi } from "../../model-api/model-api.js";
import type { ModelApiOptions } from "../../model-api/options.js";
import { modelApiOptions } from "../../model-api/options.js";
import type { Sink, UpstreamReply } from "../../model-api/transport.js";
import { asBuffer } from "../../model-api/transport.js";
import type { Watcher } from "../../pipeline/pipeline.js";
import { adapterOptions } from "../../setup/options.js";

type Fetch = typeof globalThis.fetch;

export interface FetchOptions extends ModelApiOptions {
  /** What sends the requests. The default is the global `fetch`. */
  fetch?: Fetch | undefined;
}

const fetchOptions = z.strictObject({ ...adapterOptions, ...modelApiOptions, fetch: callback.optional() });

/** A request whose body can be read here and still be sent, more than once. */
async function repeatable(
  input: Parameters<Fetch>[0],
  init: RequestInit = {},
): Promise<{ init: RequestInit; body: Uint8Array }> {
  if (typeof init.body === "string" && !(input instanceof Request)) return { init, body: Buffer.from(init.body) };
  const request = new Request(input instanceof Request && !init.body ? input.clone() : input, init);
  const body = new Uint8Array(await request.arrayBuffer());
  return {
    init: {
      ...init,
      method: request.method,
      headers: request.headers,
      body,
      signal: init.signal ?? (input instanceof Request ? input.signal : null),
    },
    body,
  };
}

function withBody(init: RequestInit, body: Uint8Array | undefined, withoutHeaders: string[] = []): RequestInit {
  const headers = new Headers(init.headers);
  for (const name of ["content-length", ...withoutHeaders]) headers.delete(name);
  return { ...init, headers, body: body ? asBuffer(body).toString() : null };
}

function asReply(response: Response, cancelled: AbortSignal): UpstreamReply & { response: Response } {
  return {
    response,
    status: response.status,
    contentType: response.headers.get("content-type") ?? undefined,
    // `fetch` has unpacked it.
    isCompressed: false,
    // Through a pipe, since only so can a read that is waiting for the upstream be ended.
    read: () => (response.body ?? new Blob([]).stream()).pipeThrough(new TransformStream(), { signal: cancelled }),
    discard: async () => response.body?.cancel(),
  };
}

/** A response like the upstream's, whose body is what `fill` writes. `onCancel` is called if the client drops it. */
function relayed(
  response: Response,
  savedAs: string | undefined,
  fill: (sink: Sink) => Promise<void>,
  onCancel: () => void,
  signal: RequestInit["signal"],
): Response {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const writer = writable.getWriter();
  let written: Promise<unknown> | undefined;
  writer.closed.catch(onCancel);
  const sink: Sink = {
    write(bytes) {
      if (bytes.length > 0 && !signal?.aborted) written = writer.write(bytes).catch(() => {});
    },
    drained: () => written,
  };
  fill(sink)
    // During a retry the first reply has been read to its end, so nothing else would fail.
    .then(() => signal?.throwIfAborted())
    .then(
      () => writer.close(),
      async (error: unknown) => {
        await written;
        await writer.abort(error);
      },
    )
    .catch(() => {});
  const { url, redirected } = response;
  const { status, statusText } = savedAs ? { status: 200, statusText: "OK" } : response;
  const headers = new Headers(response.headers);
  headers.delete("content-length");
  if (savedAs) headers.set("content-type", savedAs);
  return Object.defineProperties(new Response(readable, { status, statusText, headers }), {
    url: { value: url },
    redirected: { value: redirected },
  });
}

/**
 * A `fetch` that repairs the tool calls in a model's replies. Other requests pass through as they are.
 *
 * @example
 * const client = new OpenAI({ fetch: repairFetch() });
 */
export function repairFetch(options: FetchOptions = {}): Fetch {
  checkOptions(fetchOptions, options, "repairFetch");
  return watchedFetch(options);
}

/** `repairFetch`, with the options that only the command line sets. */
export function watchedFetch(options: FetchOptions & Watcher): Fetch {
  // Taken now, so that the result can itself be made the global one.
  const send = options.fetch ?? globalThis.fetch;
  const api = new ModelApi(options);
  return async (input, given) => {
    const address = input instanceof Request ? input.url : String(input);
    const method = given?.method ?? (input instanceof Request ? input.method : "GET");
    const url = method.toUpperCase() === "POST" && URL.canParse(address) ? new URL(address) : undefined;
    const dialect = url && dialectAt(url.pathname);
    if (!url || !dialect) return send(input, given);

    const { init, body } = await repeatable(input, given);
    const headers = new Headers(init.headers);
    const header = (name: string): string | undefined => headers.get(name) ?? undefined;
    const cancelled = new AbortController();
    const signal = init.signal ? AbortSignal.any([init.signal, cancelled.signal]) : cancelled.signal;
    const exchange = await api.begin(dialect, {
      origin: url.origin,
      path: url.pathname + url.search,
      body,
      header,
      signal,
    });
    if (!exchange) return send(input, init);

    const { reply, savedAs, writeBody } = await exchange(async ({ method, path, body: sent, own }) => {
      const response = await (own
        ? send(url.origin + path, {
            ...withBody(init, sent, own.withoutHeaders),
            method,
            signal: own.signal,
            redirect: "manual",
          })
        : send(input, sent === body ? init : withBody(init, sent)));
      return asReply(response, cancelled.signal);
    });
    return writeBody
      ? relayed(reply.response, savedAs, writeBody, () => cancelled.abort(), init.signal)
      : reply.response;
  };
}
