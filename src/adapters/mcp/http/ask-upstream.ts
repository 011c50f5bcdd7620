import type { IncomingHttpHeaders } from "node:http";
import { text } from "node:stream/consumers";
import type { JsonObject } from "../../../json/values.js";
import { tryParseJson } from "../../../json/values.js";
import { EventSplitter } from "../../../net/event-splitter.js";
import { isEventStream } from "../../../net/headers.js";
import { isResponse, type Request } from "../../../net/json-rpc.js";
import { sendToEndpoint } from "../../../net/upstream.js";

/** Longer than a call waits for the tool list, since a late list still serves the next call. */
const OWN_REQUEST_TIMEOUT = 30_000;

/** Sends a request of our own with the credentials and session of the client's call. */
export async function askUpstream(
  url: URL,
  callHeaders: IncomingHttpHeaders,
  request: Request,
): Promise<JsonObject | undefined> {
  const headers = Object.fromEntries(
    Object.entries(callHeaders).filter(
      ([name]) => !/^(?:mcp-name|mcp-param-.*|last-event-id|idempotency-key)$/.test(name),
    ),
  );
  if (headers["mcp-method"]) headers["mcp-method"] = request.method;
  const response = await sendToEndpoint(
    url,
    "POST",
    headers,
    Buffer.from(JSON.stringify(request)),
    AbortSignal.timeout(OWN_REQUEST_TIMEOUT),
  );
  const ours = (json: string): JsonObject | undefined => {
    const message = tryParseJson(json);
    return isResponse(message) && message.id === request.id ? message : undefined;
  };
  if (!isEventStream(response)) return ours(await text(response));
  return new Promise((resolve) => {
    const splitter = new EventSplitter();
    const onChunk = (chunk: Buffer): void => {
      const answer = splitter
        .push(chunk)
        .map(({ data = "" }) => ours(data))
        .find(Boolean);
      if (answer) resolve(answer);
    };
    response
      .on("data", onChunk)
      .on("error", () => {})
      .on("close", () => resolve(undefined));
  });
}
