import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

test("the tool lists of OpenAI's and Anthropic's SDKs compile as `tools`", () => {
  const options = [
    "--ignoreConfig",
    "--noEmit",
    "--strict",
    "--skipLibCheck",
    "--module",
    "nodenext",
    "--types",
    "node",
  ];
  const tsc = spawnSync(process.execPath, [
    "node_modules/typescript/bin/tsc",
    ...options,
    "test/mender/vendor-tools.ts",
  ]);
  expect(`${tsc.stdout}${tsc.stderr}`).toBe("");
  expect(tsc.status).toBe(0);
});
