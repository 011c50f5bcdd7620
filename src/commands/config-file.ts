import { z } from "zod";
import { mcpOptions } from "../adapters/mcp/options.js";
import type { McpOptions } from "../adapters/mcp/types.js";
import type { ModelApiOptions } from "../model-api/options.js";
import { modelApiJsonOptions, modelApiOptions } from "../model-api/options.js";
import { adapterJsonOptions } from "../setup/options.js";

/** One config serves every command, and each takes the options that concern it. */
export type Config = McpOptions & Omit<ModelApiOptions, "model">;

export const jsonConfig = z.strictObject({ ...adapterJsonOptions, ...modelApiJsonOptions });

export const moduleConfig = mcpOptions.extend(modelApiOptions);
