import { z } from "zod";
import { callback } from "../../mender/options.js";
import type { Watcher } from "../../pipeline/pipeline.js";
import { type AdapterOptions, adapterOptions } from "../../setup/options.js";

export interface McpOptions extends AdapterOptions {
  /** The model's name, or a function that gives it for each call. A name in the call's `_meta` comes first. */
  model?: string | (() => string | undefined) | undefined;
}

export type ProxyOptions = McpOptions & Watcher;

export const mcpOptions = z.strictObject({
  ...adapterOptions,
  model: z.union([z.string(), callback], "expected a string or a function").optional(),
});
