import type { MetricReader } from "@opentelemetry/sdk-metrics";
import type { Warn } from "../../mender/warnings.js";
import { errorText } from "../../text/display.js";
import type { Instrument, MetricExport } from "./otel-sdk.js";

export type Attributes = Record<string, string>;

const MAX_WAITING = 50_000;

function isSwitchedOn(env: NodeJS.ProcessEnv): boolean {
  if (env.OTEL_SDK_DISABLED?.trim().toLowerCase() === "true") return false;
  const exporters = env.OTEL_METRICS_EXPORTER?.trim().toLowerCase();
  if (exporters) return exporters.split(",").some((name) => name.trim() === "otlp");
  return Boolean(env.OTEL_EXPORTER_OTLP_METRICS_ENDPOINT || env.OTEL_EXPORTER_OTLP_ENDPOINT);
}

let shared: Metrics | undefined;

/** The process's OpenTelemetry counters. The SDK is loaded only when something is to read them. */
export class Metrics {
  readonly #loaded: Promise<void>;
  #export: MetricExport | undefined;
  #waiting: [Instrument, Attributes, number][] | undefined = [];
  #hasNews = false;

  static fromEnvironment(warn: Warn): Metrics | undefined {
    if (shared?.reader) return shared;
    if (!isSwitchedOn(process.env)) return undefined;
    shared ??= new Metrics(warn);
    return shared;
  }

  /** Counts for this reader too, whatever the environment says. It has to come before the first recorder. */
  static startWith(reader: MetricReader, warn: Warn): Promise<void> {
    shared = new Metrics(warn, reader);
    return shared.#loaded;
  }

  private constructor(
    warn: Warn,
    private readonly reader?: MetricReader,
  ) {
    const report = (error: unknown): void => warn(`cannot export OpenTelemetry metrics: ${errorText(error)}`, "otel");
    const otlp = isSwitchedOn(process.env)
      ? import("./otlp.js").then(({ otlpReader }) => otlpReader(report)).catch(report)
      : undefined;
    this.#loaded = Promise.all([import("./otel-sdk.js"), otlp])
      .then(([{ startExport }, pushing]) => {
        this.#export = startExport(
          [reader, pushing].flatMap((one) => one ?? []),
          report,
        );
        for (const waiting of this.#waiting ?? []) this.#export.add(...waiting);
      })
      .catch(report)
      .finally(() => {
        this.#waiting = undefined;
      });
    process.on("beforeExit", () => void this.flush());
  }

  add(instrument: Instrument, attributes: Attributes, amount = 1): void {
    this.#hasNews = true;
    if (this.#export) this.#export.add(instrument, attributes, amount);
    else if (this.#waiting && this.#waiting.length < MAX_WAITING) this.#waiting.push([instrument, attributes, amount]);
  }

  async flush(): Promise<void> {
    if (!this.#hasNews) return;
    this.#hasNews = false;
    await this.#loaded;
    await this.#export?.flush();
  }
}
