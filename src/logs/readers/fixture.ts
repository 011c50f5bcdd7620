import { z } from "zod";
import type { JsonObject } from "../../json/values.js";
import { asString, isObject } from "../../json/values.js";
import { checkOptions, ruleOptions } from "../../mender/options.js";
import type { RepairOptions } from "../../mender/types.js";
import { errorText } from "../../text/display.js";
import { offeredTools } from "../state/definitions.js";
import type { LogState } from "../state/log-state.js";
import type { Expectation } from "../state/types.js";

const expectation = z.object({ outcome: z.enum(["valid", "repaired", "rejected"]) }).optional();
const fixtureSchema = z.object({
  options: z.strictObject(ruleOptions).optional(),
  expect: expectation,
  or: expectation,
});

/** Our own fixtures: `{ tools, call, options?, expect?, or? }`. */
export function readFixture(record: JsonObject, log: LogState): boolean {
  if (!isObject(record.call) || typeof record.call.name !== "string") return false;
  let unusable: string | undefined;
  try {
    checkOptions(fixtureSchema, record, "bad fixture");
  } catch (error) {
    unusable = errorText(error);
  }
  const expected = [record.expect, record.or].filter(isObject) as unknown as Expectation[];
  log.call(
    {
      name: record.call.name,
      arguments: record.call.arguments,
      id: asString(record.id),
      model: asString(record.model),
      truncated: record.truncated === true,
      redacted: record.redacted === true,
      offered: offeredTools(record.tools),
      options: record.options as RepairOptions | undefined,
      ...(expected.length > 0 && { expected }),
      unusable,
    },
    "never",
  );
  return true;
}
