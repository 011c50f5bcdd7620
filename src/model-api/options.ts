import { z } from "zod";
import { contextOption } from "../context/options.js";
import type { ContextOptions } from "../context/sizes.js";
import type { TextCalls } from "../leaks/options.js";
import { callback } from "../mender/options.js";
import type { AdapterOptions } from "../setup/options.js";
import { textCallsOption } from "../setup/options.js";
import { MAX_RETRIES } from "./limits.js";

export interface SaturationEvent {
  model: string;
  /** The upstream's host. */
  server: string;
  /** The prompt's size, cached tokens included. */
  tokens: number;
  window: number;
  /** `tokens / window`. */
  share: number;
  /** The client's own id for the conversation, if it sends one. */
  conversation: string | undefined;
}

export interface ModelApiOptions extends AdapterOptions {
  /** The name under which the model is counted. The default is the one in each request. */
  model?: string | undefined;
  /** How many hidden requests a faulty or failed reply may cost. The default is 1. */
  retries?: number | undefined;
  /** Which calls are recovered when a model leaks them as text. The default is `marked`. */
  textCalls?: TextCalls | undefined;
  /** The model's window, and the sizes past which a long history is shortened. */
  context?: ContextOptions | undefined;
  /** Called once for a conversation whose prompt passes 80% of the window. */
  onSaturation?: ((event: SaturationEvent) => void) | undefined;
}

/** What the gateway and `repairFetch` take besides the shared options. */
export const modelApiJsonOptions = {
  textCalls: textCallsOption,
  context: contextOption,
  retries: z
    .int()
    .min(0)
    .max(MAX_RETRIES)
    .optional()
    .describe("How many hidden requests a faulty or failed reply may cost at the gateway."),
};

export const modelApiOptions = { ...modelApiJsonOptions, onSaturation: callback.optional() };
