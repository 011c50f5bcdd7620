import { asObject, isContainer, type JsonObject } from "../../json/values.js";
import { MAX_BYTES, sizeOf } from "../../mender/limits.js";
import { checkOptions } from "../../mender/options.js";
import { isRequest, paramsOf } from "../../net/json-rpc.js";
import { Channel } from "./channel.js";
import { type McpOptions, mcpOptions } from "./options.js";
import { withMirrored } from "./param-headers.js";
import { setUp } from "./setup.js";

/** What the client transports of both SDK generations have in common. */
export interface Transport {
  start(): Promise<void>;
  send(message: never, options?: never): Promise<void>;
  close(): Promise<void>;
}

interface OpenTransport {
  send(message: unknown, options?: unknown): Promise<void>;
  onmessage?: ((message: unknown, extra?: unknown) => void) | undefined;
  onclose?: (() => void) | undefined;
}

function hasOwnJsonForm(value: unknown): boolean {
  return (
    isContainer(value) &&
    (typeof (value as JsonObject).toJSON === "function" || Object.values(value).some(hasOwnJsonForm))
  );
}

/** An application may pass a `Date` or a `URL`, which the server gets as a string. */
function asOnTheWire(message: unknown): unknown {
  const args = isRequest(message) && message.method === "tools/call" ? paramsOf(message).arguments : undefined;
  return sizeOf(args) <= MAX_BYTES && hasOwnJsonForm(args) ? JSON.parse(JSON.stringify(message)) : message;
}

/**
 * Wraps an MCP client's transport so that its tool calls are validated, repaired and counted.
 *
 * @example
 * await client.connect(withRepair(transport, { model: "deepseek-v4-pro" }));
 */
export function withRepair<Wrapped extends Transport>(transport: Wrapped, options: McpOptions = {}): Wrapped {
  checkOptions(mcpOptions, options, "withRepair");
  if (typeof transport?.send !== "function")
    throw new TypeError("withRepair: expected a transport, such as a StdioClientTransport");
  const inner = transport as unknown as OpenTransport;
  const setup = setUp(options);
  let loginError: Error | undefined;
  const channel = new Channel(setup, async (request) => {
    try {
      await inner.send(request);
    } catch (error) {
      if (error instanceof Error && error.constructor.name === "UnauthorizedError") loginError = error;
      throw error;
    }
  });

  const outer: OpenTransport = {
    onmessage: inner.onmessage,
    onclose: inner.onclose,
    send: (message, sendOptions) =>
      new Promise((resolve, reject) => {
        const [wireForm, loginErrorBefore] = [asOnTheWire(message), loginError];
        channel.fromClient(wireForm, ({ send, headers, answer }) => {
          if (answer) queueMicrotask(() => outer.onmessage?.(answer));
          if (send === undefined) return resolve();
          const fail = (error: unknown): void => {
            if (isRequest(send)) channel.interceptor.abandon(send.id);
            reject(error);
          };
          // Our own request has opened the user's login. A second one would overwrite its code verifier.
          if (loginError !== loginErrorBefore) return fail(loginError);
          const given = asObject(sendOptions);
          // The client derived these headers from the arguments before they reached us.
          const matching = headers?.length
            ? { ...given, headers: withMirrored(asObject(given.headers), headers) }
            : sendOptions;
          (async () => inner.send(send === wireForm ? message : send, matching))().then(resolve, fail);
        });
      }),
  };
  inner.onmessage = (message, extra) => {
    const forClient = channel.fromServer(message);
    if (forClient !== undefined) outer.onmessage?.(forClient, extra);
  };
  inner.onclose = () => {
    channel.close();
    setup.recorder.flush();
    outer.onclose?.();
  };

  // A `Proxy`, because the 2.x client inspects a transport's class and fields to decide how to negotiate.
  return new Proxy(transport, {
    get(target, key) {
      if (Object.hasOwn(outer, key)) return Reflect.get(outer, key);
      const value: unknown = Reflect.get(target, key);
      return typeof value === "function" && key !== "constructor" && !Object.hasOwn(target, key)
        ? value.bind(target)
        : value;
    },
    set: (target, key, value) => Reflect.set(Object.hasOwn(outer, key) ? outer : target, key, value),
  });
}
