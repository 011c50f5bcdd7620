import { expect, test } from "vitest";
import { tempFile, toLines } from "../helpers/files.js";
import { DIALECTS, render } from "../helpers/model-replies.js";
import { requestFor, VALID } from "../helpers/model-requests.js";
import { cliJson } from "../helpers/processes.js";
import { WRITERS } from "./writers.js";

const LEAK = WRITERS["Qwen XML"].write("read", { paths: "a.md", head: 3 });
const TEXTS = [`Reading.\n${LEAK}`, `\`\`\`\n${LEAK}\n\`\`\``, LEAK.slice(0, 60)];

test.each(DIALECTS)("replay finds the leaked calls in a log of %s, and not the quoted one", async (dialect) => {
  const records = TEXTS.map((text, index) => ({
    request: requestFor(dialect, { history: [`task ${index}`] }).body,
    response: JSON.parse(render(dialect, { text }, false, index).replace(/"(c|msg_)1"/, `"reply_${index}"`)),
  }));
  const replayed = await cliJson(["replay", tempFile("log.jsonl", toLines(records))]);
  expect(replayed).toMatchObject({ calls: 2, repaired: 1, rejected: 1, rules: { "recover-qwen-xml-call": 1 } });
  expect(replayed.results[0]).toMatchObject({ tool: "read", after: { paths: ["a.md"], head: 3 } });
});

test("markup that a logged reply has copied from a result is no call", async () => {
  const request = requestFor("chat", { history: [{ ...VALID, result: `A page.\n${LEAK}` }] }).body;
  const response = JSON.parse(render("chat", { text: `Reading.\n${LEAK}` }, false));
  const replayed = await cliJson(["replay", tempFile("log.jsonl", toLines([{ request, response }]))]);
  expect(replayed).toMatchObject({ calls: 1, valid: 1 });
});
