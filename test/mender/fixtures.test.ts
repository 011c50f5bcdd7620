import { expect, test } from "vitest";
import { createMender } from "../../src/index.js";
import { readLines } from "../helpers/files.js";

test.each(readLines("fixtures/field.jsonl"))("$id", ({ tools, options, call, expect: right, or: acceptable }) => {
  const mender = createMender({ tools, ...options });
  const result = mender.mend(call);
  const verdict =
    result.outcome === "repaired"
      ? { outcome: "repaired", name: result.name, arguments: result.arguments }
      : { outcome: result.outcome };
  expect([right, acceptable]).toContainEqual(verdict);
  if (result.outcome !== "repaired") return;
  expect(result.note).not.toMatch(/error|invalid|fail/i);
  expect(mender.mend(result).outcome).toBe("valid");
});
