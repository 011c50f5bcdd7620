import { z } from "zod";
import { type McpOptions, mcpOptions } from "../adapters/mcp/options.js";
import { type ModelApiOptions, modelApiJsonOptions, modelApiOptions } from "../model-api/options.js";
import { adapterJsonOptions } from "../setup/options.js";

/** One config serves every command, and each takes the options that concern it. */
export type Config = McpOptions & Omit<ModelApiOptions, "model">;

export const jsonConfig = z.strictObject({ ...adapterJsonOptions, ...modelApiJsonOptions });

export const moduleConfig = mcpOptions.extend(modelApiOptions);
