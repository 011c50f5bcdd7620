import { z } from "zod";
import { type McpOptions, mcpOptions } from "../adapters/mcp/options.js";
import { type ModelApiOptions, modelApiJsonOptions, modelApiOptions } from "../model-api/options.js";
import { adapterJsonOptions } from "../setup/options.js";

/** One config serves every command, and each takes the options that concern it. */
export type Config = McpOptions & Omit<ModelApiOptions, "model"> & { upstreams?: Record<string, string> | undefined };

const upstreams = z
  .record(z.string(), z.url({ protocol: /^https?$/, error: "expected an http:// or https:// address" }))
  .optional()
  .describe("The APIs that the gateway stands in front of, each under /NAME.");

export const jsonConfig = z.strictObject({ ...adapterJsonOptions, ...modelApiJsonOptions, upstreams });

export const moduleConfig = mcpOptions.extend({ ...modelApiOptions, upstreams });
