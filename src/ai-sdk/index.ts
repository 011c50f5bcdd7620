export { repairMiddleware } from "../adapters/ai-sdk/middleware.js";
export type { MiddlewareOptions } from "../adapters/ai-sdk/types.js";
export type { LoopEvent } from "../pipeline/options.js";
