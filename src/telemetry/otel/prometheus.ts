import type { IncomingMessage, ServerResponse } from "node:http";
import { PrometheusExporter } from "@opentelemetry/exporter-prometheus";
import type { Warn } from "../../mender/warnings.js";
import { Metrics } from "./metrics.js";

/** Has this process count for Prometheus from now on, and gives the handler that answers a scrape. */
export async function startPrometheus(
  warn: Warn,
): Promise<(request: IncomingMessage, response: ServerResponse) => void> {
  const exporter = new PrometheusExporter({ preventServerStart: true, withoutScopeInfo: true });
  await Metrics.startWith(exporter, warn);
  return (request, response) => exporter.getMetricsRequestHandler(request, response);
}
