import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { MeterProvider, type MetricReader } from "@opentelemetry/sdk-metrics";

const COUNTERS = {
  "toolmend.calls": "Tool calls, by outcome.",
  "toolmend.repairs": "Repaired calls, by rule.",
  "toolmend.problems": "Calls that could not be repaired, by problem code.",
  "toolmend.results": "Answers from tools; error.type is set for failures.",
  "toolmend.failures": "Calls that failed or were refused, by cause.",
  "toolmend.loops": "Failure loops.",
  "toolmend.failed_replies": "Requests to a model that brought no usable reply, by cause.",
  "toolmend.retries": "Hidden requests that asked the model again.",
  "toolmend.retry.tokens": "The prompt and output tokens of those requests.",
};

const HISTOGRAMS = {
  "toolmend.prompt.tokens": {
    description: "The size of each prompt, cached tokens included.",
    unit: "{token}",
    advice: { explicitBucketBoundaries: [8, 16, 32, 64, 128, 256, 512, 1024].map((thousands) => thousands * 1000) },
  },
  "toolmend.prompt.saturation": {
    description: "The share of the model's window that each prompt fills.",
    unit: "1",
    advice: { explicitBucketBoundaries: [0.1, 0.2, 0.4, 0.6, 0.8, 0.9, 1] },
  },
};

export type Instrument = keyof typeof COUNTERS | keyof typeof HISTOGRAMS;

export interface MetricExport {
  add(instrument: Instrument, attributes: Record<string, string>, amount: number): void;
  flush(): Promise<void>;
}

/** Starts a provider of our own, so that an application's global one is left alone. */
export function startExport(readers: MetricReader[], report: (error: unknown) => void): MetricExport {
  const provider = new MeterProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ "service.name": "toolmend", "service.instance.id": crypto.randomUUID() }))
      .merge(detectResources({ detectors: [envDetector] })),
    readers,
  });
  const meter = provider.getMeter("toolmend");
  const counters = new Map(
    Object.entries(COUNTERS).map(([name, description]) => [
      name,
      meter.createCounter(name, {
        description,
        unit: name.endsWith("tokens") ? "{token}" : name.endsWith("replies") ? "{reply}" : "{call}",
      }),
    ]),
  );
  const histograms = new Map(
    Object.entries(HISTOGRAMS).map(([name, options]) => [name, meter.createHistogram(name, options)]),
  );
  return {
    add(instrument, attributes, amount) {
      counters.get(instrument)?.add(amount, attributes);
      histograms.get(instrument)?.record(amount, attributes);
    },
    flush: () => provider.forceFlush().catch(report),
  };
}
