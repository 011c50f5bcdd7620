export { type FetchOptions, repairFetch } from "../adapters/fetch/repair-fetch.js";
export type { SaturationEvent } from "../model-api/options.js";
export type { LoopEvent } from "../pipeline/options.js";
