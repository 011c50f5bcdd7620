import {
  asObject,
  asString,
  deepEqual,
  holdsRoundedNumber,
  isObject,
  type JsonObject,
  tryParseJson,
} from "../../json/values.js";
import type { CallWithTool } from "../../telemetry/store/call-queries.js";
import { type Exported, obstacle, rightCall } from "./export.js";

/** Mistral's chat templates demand an id of nine letters and digits. */
const CALL_ID = "call00001";

/** A wrong call and its right form, with the columns that say where they are from. */
interface Pair {
  chosen: unknown;
  rejected: unknown;
  origin: JsonObject;
}

/** The pair that a stored call gives, or why it gives none. */
function pairOf(stored: CallWithTool): Pair | string {
  const { call } = stored;
  const right = rightCall(stored);
  if (!right) return obstacle(stored) ?? "no right call is known";
  if (call.name === call.tool && deepEqual(right.arguments, call.arguments))
    return "the two calls differ only in a secret";
  const { id, callId, time, model, redacted } = call;
  return (
    obstacle(stored) ?? {
      chosen: right.arguments,
      rejected: call.arguments,
      origin: { source: right.source, id, callId, time: new Date(time).toISOString(), model, redacted },
    }
  );
}

function reply(toolCall: JsonObject): JsonObject[] {
  return [{ role: "assistant", content: "", tool_calls: [{ type: "function", ...toolCall }] }];
}

/** A pair as OpenAI's API spells calls. Arguments are text, so the wrong call is exactly what the model wrote. */
export function toPreference(stored: CallWithTool): Exported {
  const pair = pairOf(stored);
  if (typeof pair === "string") return pair;
  const { call, tool } = stored;
  const calling = (name: string, args: unknown): JsonObject[] =>
    reply({ function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) } });
  return {
    prompt: [],
    chosen: calling(call.tool, pair.chosen),
    rejected: calling(call.name, pair.rejected),
    tools: [{ type: "function", function: { name: call.tool, parameters: tool?.inputSchema } }],
    ...pair.origin,
  };
}

/** A pair as chat templates take it: with a prompt, a description of the tool, and arguments as objects. */
export function toTrl(stored: CallWithTool): Exported {
  const pair = pairOf(stored);
  if (typeof pair === "string") return pair;
  const { call, tool } = stored;
  const [chosen, rejected] = [pair.chosen, pair.rejected].map((args) =>
    typeof args === "string" ? tryParseJson(args) : args,
  );
  // A template writes the arguments out itself, so it cannot show a fault of their spelling.
  if (!isObject(chosen) || !isObject(rejected) || (call.name === call.tool && deepEqual(chosen, rejected)))
    return "the fault is in the JSON text, which only --format preference keeps";
  if (holdsRoundedNumber([chosen, rejected])) return "it holds a number too long to have been kept exactly";
  const parameters = { type: "object", properties: {}, ...asObject(tool?.inputSchema) } as JsonObject;
  const description = asString(parameters.description) || `The ${call.tool} tool.`;
  const calling = (name: string, args: JsonObject): JsonObject[] =>
    reply({ id: CALL_ID, function: { name, arguments: args } });
  return {
    // Neither the conversation nor the tool's own description is stored, so both are stand-ins.
    prompt: [{ role: "user", content: `Use the ${call.tool} tool.` }],
    chosen: calling(call.tool, chosen),
    rejected: calling(call.name, rejected),
    tools: [{ type: "function", function: { name: call.tool, description, parameters } }],
    ...pair.origin,
  };
}
