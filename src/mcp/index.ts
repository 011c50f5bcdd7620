export type { McpOptions } from "../adapters/mcp/options.js";
export { withRepair } from "../adapters/mcp/with-repair.js";
export type { LoopEvent } from "../pipeline/options.js";
