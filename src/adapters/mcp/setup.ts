import { guarded, type Warn } from "../../mender/warnings.js";
import type { Pipeline } from "../../pipeline/pipeline.js";
import type { CallRecorder } from "../../pipeline/recording.js";
import { openPipeline } from "../../setup/open-pipeline.js";
import type { McpOptions, ProxyOptions } from "./options.js";

/** What all sessions of one proxy, or of one wrapped transport, share. */
export interface McpSetup {
  readonly options: McpOptions;
  readonly pipeline: Pipeline;
  readonly recorder: CallRecorder;
  readonly warn: Warn;
  /** The model to count a call under when its `_meta` names none. */
  defaultModel(): string | undefined;
}

export function setUp(options: ProxyOptions): McpSetup {
  const pipeline = openPipeline(options);
  const { recorder, settings } = pipeline;
  const { model } = options;
  const fixed = (typeof model === "string" && model) || process.env.TOOLMEND_MODEL;
  const ask = guarded("the model function", typeof model === "function" ? model : undefined, settings.warn);
  return { options, pipeline, recorder, warn: settings.warn, defaultModel: () => ask?.() || fixed };
}
