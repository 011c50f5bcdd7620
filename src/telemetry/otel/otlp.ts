import { OTLPMetricExporter as JsonExporter } from "@opentelemetry/exporter-metrics-otlp-http";
import { OTLPMetricExporter as ProtobufExporter } from "@opentelemetry/exporter-metrics-otlp-proto";
import { type MetricReader, PeriodicExportingMetricReader } from "@opentelemetry/sdk-metrics";

/** Sends the metrics to the collector that the `OTEL_*` variables name. */
export function otlpReader(report: (error: unknown) => void): MetricReader {
  const { env } = process;
  const named = env.OTEL_EXPORTER_OTLP_METRICS_PROTOCOL || env.OTEL_EXPORTER_OTLP_PROTOCOL;
  const protocol = named?.trim().toLowerCase() || "http/protobuf";
  if (protocol !== "http/protobuf" && protocol !== "http/json")
    throw new Error(`${protocol} is not supported; use http/protobuf or http/json`);
  const exporter = protocol === "http/json" ? new JsonExporter() : new ProtobufExporter();
  const send = exporter.export.bind(exporter);
  // The SDK reports a failed export only to its global diagnostics, which are silent by default.
  exporter.export = (metrics, done) =>
    send(metrics, (result) => {
      if (result.error) report(result.error);
      done(result);
    });
  const interval = Number(env.OTEL_METRIC_EXPORT_INTERVAL) || 60_000;
  const timeout = Math.min(interval, Number(env.OTEL_METRIC_EXPORT_TIMEOUT) || 30_000);
  return new PeriodicExportingMetricReader({ exporter, exportIntervalMillis: interval, exportTimeoutMillis: timeout });
}
