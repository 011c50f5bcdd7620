import type { IncomingHttpHeaders, IncomingMessage } from "node:http";

const HOP_BY_HOP = [
  "connection",
  "keep-alive",
  "proxy-authenticate",
  "proxy-authorization",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
];

/** The headers that a proxy passes on. */
export function endToEnd(headers: IncomingHttpHeaders, ...alsoWithout: string[]): IncomingHttpHeaders {
  const dropped = [...HOP_BY_HOP, ...(headers.connection ?? "").toLowerCase().split(/\s*,\s*/), ...alsoWithout];
  const kept: IncomingHttpHeaders = {};
  for (const name of Object.keys(headers)) if (!dropped.includes(name)) kept[name] = headers[name];
  return kept;
}

export function isEventStream(response: IncomingMessage): boolean {
  return response.headers["content-type"]?.toLowerCase().startsWith("text/event-stream") === true;
}

/** The path and the query of a request's target. The query keeps its `?`. */
export function splitQuery(target: string): [path: string, query: string] {
  const start = target.includes("?") ? target.indexOf("?") : target.length;
  return [target.slice(0, start), target.slice(start)];
}
