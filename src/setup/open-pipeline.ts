import { Settings } from "../mender/settings.js";
import type { Watcher } from "../pipeline/pipeline.js";
import { Pipeline } from "../pipeline/pipeline.js";
import { Recorder } from "../telemetry/recorder.js";
import type { AdapterOptions } from "./options.js";

/** A pipeline that counts to the store and to OpenTelemetry. */
export function openPipeline<Options extends AdapterOptions>(options: Options & Watcher): Pipeline<Options> {
  const settings = new Settings(options);
  return new Pipeline(options, settings, new Recorder(options, settings.warn, options));
}
