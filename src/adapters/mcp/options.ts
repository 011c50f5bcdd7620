import { z } from "zod";
import { callback } from "../../mender/options.js";
import { adapterOptions } from "../../setup/options.js";

export const mcpOptions = z.strictObject({
  ...adapterOptions,
  model: z.union([z.string(), callback], "expected a string or a function").optional(),
});
