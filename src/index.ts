export { createMender } from "./mender/mender.js";
export type { CustomRule } from "./mender/rules/custom-rule.js";
export type {
  MendContext,
  MendEvent,
  Mender,
  MenderOptions,
  MendResult,
  PerToolOptions,
  Problem,
  Repair,
  ToolCall,
  ToolDefinition,
} from "./mender/types.js";
