import { z } from "zod";
import { asArray, asObject } from "../json/values.js";
import { nameList } from "../text/display.js";
import { RULE_NAMES } from "./rules/index.js";
import { RISKS } from "./safety/risk.js";
import { didYouMean, nearestNames } from "./wording/did-you-mean.js";

const perToolEntry = z.strictObject({
  risk: z
    .enum(RISKS)
    .optional()
    .describe("What a wrong call could do, in place of what the tool's annotations and name say."),
  relations: z
    .array(z.strictObject({ when: z.string(), fill: z.record(z.string(), z.json()) }))
    .optional()
    .describe("When the field `when` is sent, add the fields of `fill` that are missing."),
  paths: z.array(z.string()).optional().describe("Names of path fields, beyond those known by name."),
  aliases: z.record(z.string(), z.string()).optional().describe("From the key that models send to the declared key."),
  valueAliases: z
    .record(z.string(), z.record(z.string(), z.json()))
    .optional()
    .describe("By field name, from the value that models send to the one that the tool takes."),
  forbiddenText: z
    .record(z.string(), z.array(z.string().min(1, "expected text that is not empty")))
    .optional()
    .describe("By field name, text that refuses the call if the field holds it."),
  placeholders: z
    .record(z.string(), z.array(z.json()))
    .optional()
    .describe("Legal values that mean: leave the field out."),
  drop: z.array(z.string()).optional().describe("Undeclared keys that may be discarded."),
});

export const callback = z.custom((value) => typeof value === "function", "expected a function");

/** The repair options that a JSON config can give. Custom rules and callbacks need code. */
export const ruleOptions = {
  perTool: z.record(z.string(), perToolEntry).optional().describe('By tool name; "*" applies to every tool.'),
  disable: z.array(z.enum(RULE_NAMES)).optional().describe("Built-in rules to switch off."),
};

const customRule = z.object({
  name: z
    .string()
    .regex(/^[a-z][a-z\d]*(?:-[a-z\d]+)*$/, "expected a kebab-case name, such as split-tags")
    .refine((name) => !RULE_NAMES.includes(name), "a built-in rule has this name; choose another"),
  advice: z.string().optional(),
  repair: callback,
});

export const repairOptions = {
  ...ruleOptions,
  rules: z.array(customRule).optional(),
  onResult: callback.optional(),
  onWarning: callback.optional(),
};

/** The keys that the object at `path` may have. */
function keysAt(schema: z.ZodType, path: PropertyKey[]): string[] {
  let node = asObject(z.toJSONSchema(schema, { unrepresentable: "any" }));
  for (const key of path) {
    node = asObject(asObject(node.properties)[String(key)] ?? node.items ?? node.additionalProperties);
    node = asObject(asArray(node.anyOf).find((option) => asObject(option).properties) ?? node);
  }
  return Object.keys(asObject(node.properties));
}

function hintAt(given: string, known: string[]): string {
  return didYouMean(nearestNames(given, known, 1)) || `expected one of ${nameList(known)}`;
}

function explain(issue: z.core.$ZodIssue, schema: z.ZodType, outerPath: PropertyKey[] = []): string {
  const path = [...outerPath, ...issue.path];
  if (issue.code === "invalid_union") {
    const inner = issue.errors.flat().find((nested) => nested.path.length > 0 || nested.code === "unrecognized_keys");
    if (inner) return explain(inner, schema, path);
  }
  if (issue.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    return `${z.core.toDotPath([...path, key])}: unknown key; ${hintAt(key, keysAt(schema, path))}`;
  }
  let fix = issue.message.replace(/^Invalid input: /, "");
  if (issue.code === "invalid_value") {
    fix = `${JSON.stringify(issue.input)} is not known; ${hintAt(String(issue.input), issue.values.map(String))}`;
  }
  return path.length > 0 ? `${z.core.toDotPath(path)}: ${fix}` : fix;
}

/** Throws one line that names the first bad key and its fix. */
export function checkOptions(schema: z.ZodType, options: unknown, source: string): void {
  const issue = schema.safeParse(options, { reportInput: true }).error?.issues[0];
  if (issue) throw new TypeError(`${source}: ${explain(issue, schema)}`);
}
