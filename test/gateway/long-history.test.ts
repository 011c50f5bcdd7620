import { expect, test } from "vitest";
import { openaiChatDialect } from "../../src/dialects/openai-chat/dialect.js";
import { ModelApi } from "../../src/model-api/model-api.js";
import { requestFor } from "../helpers/model-requests.js";

test("other work goes on while a long history is read, and every edit is still made", async () => {
  const { path, body } = requestFor("chat");
  const steps = Array.from({ length: 5000 }, (_, index) => [
    {
      role: "assistant",
      tool_calls: [{ id: `c${index}`, function: { name: "read", arguments: `{paths: '${index}'}` } }],
    },
    { role: "tool", tool_call_id: `c${index}`, content: "Done." },
  ]);
  const bytes = Buffer.from(JSON.stringify({ ...body, messages: steps.flat() }));
  let turns = 0;
  const otherWork = setInterval(() => turns++, 1);
  const incoming = { origin: "http://127.0.0.1", path, body: bytes, header() {}, signal: new AbortController().signal };
  const exchange = await new ModelApi({ store: "off" }).begin(openaiChatDialect, incoming);
  clearInterval(otherWork);
  expect(turns).toBeGreaterThan(1);

  let sent = "";
  await exchange(async (request) => {
    sent = String(request.body);
    return { status: 401 };
  });
  const calls = JSON.parse(sent).messages.flatMap((message) => message.tool_calls ?? []);
  expect(calls.map((call) => call.function.arguments)).toEqual(steps.map((_, index) => `{"paths":["${index}"]}`));
});
