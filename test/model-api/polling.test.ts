import { describe, expect, test } from "vitest";
import { setUp } from "../helpers/model.js";
import { call } from "../helpers/model-requests.js";
import { closed, string } from "../helpers/schemas.js";

const tools = { bash: closed({ command: string }), job: closed({ id: string }), wait_for_job: closed({ id: string }) };
const bash = (command) => call("bash", { command });
const JOB = call("job", { id: "7" });
const repeated = (sent, result) => [1, 2, 3, 4].map((n) => ({ ...sent, result: result(n), isError: true }));

describe.each(["chat", "messages"])("%s", (dialect) => {
  async function isToldToStop(history) {
    const { ask, requests } = await setUp({ dialect }, [{ text: "Waiting." }]);
    await ask({ tools, history });
    return requests[0].text.includes("will not help");
  }

  test.each([
    ["the result changes", bash("gh pr checks 12"), (n) => `Exit code 8\n${n} of 9 passed`],
    ["the command sleeps", bash("sleep 5 && curl 127.0.0.1"), () => "Exit code 7\nConnection refused"],
    ["the command waits", bash("kubectl wait pod/a"), () => "Error: timed out"],
    ["the tool waits", call("wait_for_job", { id: "7" }), () => "Error: timed out"],
    ["the result is pending", bash("gh pr checks 12"), () => "Exit code 8\nbuild pending"],
    ["the result is not ready", JOB, () => "Error: the report is not ready"],
    ["the result says when to come back", JOB, () => "Error: busy, try again in 5 s"],
    ["the job runs", JOB, () => '{"status": "running"}'],
  ])("a model is polling if %s", async (_, sent, result) => {
    expect(await isToldToStop(repeated(sent, result))).toBe(false);
  });

  test.each([
    ["a file is named after waiting", bash("node wait.js"), () => "Error: no such file"],
    ["the call to a waiting tool is faulty", call("wait_for_job", {}), () => "Error: id is missing"],
  ])("it is in a loop though %s", async (_, sent, result) => {
    expect(await isToldToStop(repeated(sent, result))).toBe(true);
  });

  test.runIf(dialect === "messages")("timings and ids are no change, and a poll is no part of a cycle", async () => {
    const timed = (n) => `10:00:0${n} request 0a1b2c3${n}\n1 failed in 0.${n}s`;
    expect(await isToldToStop(repeated(bash("npm test"), timed))).toBe(true);
    const missing = repeated(bash("cat out.txt"), () => "No such file");
    const cycle = repeated(JOB, (n) => `${n}0%`).flatMap((poll, index) => [poll, missing[index]]);
    expect(await isToldToStop(cycle)).toBe(false);
  });
});

test("`refuseAfter` never refuses a poll", async () => {
  const poll = bash("sleep 5; gh pr checks 12");
  const { ask } = await setUp({ dialect: "messages" }, [{ calls: [poll] }], { loops: { refuseAfter: 3 }, retries: 0 });
  expect((await ask({ tools, history: repeated(poll, () => "Exit code 8") })).calls).toHaveLength(1);
});
