import { z } from "zod";
import { TEXT_CALLS } from "../leaks/options.js";
import { callback, repairOptions, ruleOptions } from "../mender/options.js";
import type { PipelineOptions } from "../pipeline/options.js";
import { MODES } from "../pipeline/options.js";
import { storeOptions } from "../telemetry/options.js";
import type { StoreOptions } from "../telemetry/types.js";

/** The options that every way in takes. */
export interface AdapterOptions extends PipelineOptions, StoreOptions {}

/** The shared options that are no functions, and so can stand in a config file. */
export const adapterJsonOptions = {
  $schema: z.string().optional(),
  server: z.string().optional().describe("The name under which the server is counted."),
  mode: z.enum(MODES).optional().describe("What becomes of invalid calls."),
  loops: z
    .union(
      [z.boolean(), z.strictObject({ refuseAfter: z.int().min(1).optional() })],
      "expected false or { refuseAfter: number }",
    )
    .optional()
    .describe("False switches loop detection off; refuseAfter stops sending a call that has failed that often."),
  reminders: z.boolean().optional().describe("False switches off the signature after a second refusal in a row."),
  shortenNotes: z.boolean().optional().describe("False keeps a repeated note at its full length."),
  model: z.string().optional().describe("The name under which the model is counted."),
  ...ruleOptions,
  ...storeOptions,
};

export const adapterOptions = { ...adapterJsonOptions, ...repairOptions, onLoop: callback.optional() };

export const textCallsOption = z
  .enum(TEXT_CALLS)
  .optional()
  .describe("Which calls are recovered when a model leaks them as text.");
