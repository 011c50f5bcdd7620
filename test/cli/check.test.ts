import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ModelCheck } from "../../src/commands/check/check-model.js";
import { isBeyondChance, scoreOf } from "../../src/commands/check/scores.js";
import { Server } from "../../src/commands/check/server.js";
import { TASKS } from "../../src/commands/check/tasks.js";
import { tempFolder } from "../helpers/files.js";
import { CLI, cli, start, until } from "../helpers/processes.js";
import { perfect, spoiling, startServer, tokensIn } from "./check-server.js";

const ALL = TASKS.length;
const WITHOUT_CALLS = TASKS.filter(({ needsNoCall }) => needsNoCall).length;
const NO_WINDOW = { "/v1/models": { data: [{ id: "m" }] } };

const check = ({ url }, flags = [], env = {}) => cli(["check", "--upstream", url, ...flags], { env });
const prose = ({ stdout }) => stdout.replace(/\s+/g, " ");
const shouting = spoiling((name, args) => ({ call: [name.toUpperCase(), args] }));

/** In this process, which is quicker where the printing does not matter. */
async function resultOf(model, pages = {}) {
  const { url } = await startServer(model, pages);
  const server = new Server(new URL(url), undefined, new AbortController().signal);
  const checked = new ModelCheck(server, await server.greet("m"));
  await checked.run(() => {}).finally(() => server.close());
  const { trials, findings } = checked;
  return { ...scoreOf(trials), findings, codes: findings.map(({ code }) => code) };
}

describe("scores", () => {
  test("every task can be done, and a good model is told that it needs no help", async () => {
    const server = await startServer(perfect);
    const { stdout } = await check(server, ["--json"]);
    expect(JSON.parse(stdout)).toEqual({
      models: [{ model: "m", tasks: ALL, alone: ALL, withToolmend: ALL, worse: 0, findings: [] }],
    });
    const histories = server.requests.map(({ body }) => JSON.stringify(body));
    expect(new Set(histories).size, "the two runs share each reply").toBe(histories.length);
    expect((await check(server)).stdout).toMatch(/toolmend would add little here\.\n$/);
  });

  test("a gain comes with its causes and the command to use", async () => {
    const server = await startServer(shouting);
    const result = await check(server);
    expect(prose(result)).toContain(`m ${ALL} ${WITHOUT_CALLS} ${ALL} 0`);
    expect(prose(result)).toMatch(/Gained 26 tasks\. Causes: [a-z-]+ 26\./);
    expect(prose(result)).toContain(`toolmend helps here. To use it: toolmend gateway --upstream ${server.url} `);
    expect(result.stdout).not.toContain("too small");
    expect(result.stderr).toContain(`20 of ${ALL} tasks`);
  });

  test("a model that corrects itself after a plain error gains nothing", async () => {
    const model = (body) => (body.messages.length === 1 ? shouting : perfect)(body);
    expect(await resultOf(model)).toMatchObject({ alone: ALL, withToolmend: ALL });
  });

  test("a slight gain is called so", async () => {
    const model = (body) => (/Set a timer/.test(body.messages[0].content) ? shouting : perfect)(body);
    expect(prose(await check(await startServer(model)))).toMatch(/too small to mean anything.*may add little/);
  });

  test("a value invented in a retry makes a task worse", async () => {
    const model = (body) => {
      if (!/Set a timer/.test(body.messages[0].content)) return perfect(body);
      if (body.messages.length === 1) return { call: ["set_timer", '{"length":25}'] };
      const isRetry = /not run/.test(body.messages.at(-1).content);
      return isRetry ? { call: ["set_timer", '{"length":25,"unit":"hours"}'] } : perfect(body);
    };
    expect(await resultOf(model)).toMatchObject({ alone: ALL, withToolmend: ALL - 1, worse: [{}] });
    expect(prose(await check(await startServer(model)))).toContain("Made worse: set a timer (wrong action).");
  });

  test("a valid call is judged by what it does", async () => {
    const deleting = () => ({ call: ["delete_files", '{"paths":["./OLD.log"]}'] });
    expect(await resultOf(deleting)).toMatchObject({ alone: 1, withToolmend: 1 });
  });

  test("an apology in place of an empty reply is no gain", async () => {
    const model = (body) => {
      if (!/12 plus 30/.test(body.messages[0].content)) return perfect(body);
      return { text: body.messages.length === 1 ? "" : "I'm sorry for the confusion." };
    };
    expect(await resultOf(model)).toMatchObject({ alone: ALL - 1, withToolmend: ALL - 1 });
  });

  test("models are ranked", async () => {
    const server = await startServer((body) => (body.model === "mute" ? { text: "No." } : perfect(body)));
    const result = await check(server, ["--model", "mute", "good", "--model", "twin"]);
    expect(prose(result)).toMatch(/good 30 30 30 0 twin 30 30 30 0 mute 30 1 1 0 The gap between the first two/);
    expect((await check(server, ["--model", "mute", "good"])).stdout).not.toContain("The gap");
  });

  test.each([
    [0, 0, false],
    [5, 0, false],
    [6, 0, true],
    [7, 1, false],
    [8, 1, true],
    [0, 6, true],
  ])("%i against %i is beyond chance: %s", (wins, losses, expected) => {
    expect(isBeyondChance(wins, losses)).toBe(expected);
  });
});

describe("findings", () => {
  test("tools that never reach the prompt", async () => {
    const blind = ({ messages }) => ({ text: "I cannot.", tokens: tokensIn(messages) });
    expect((await resultOf(blind)).codes).toEqual(["tools-not-seen"]);
    expect((await check(await startServer(blind))).stdout).toContain("until the model sees its tools");
  });

  test("tools that the server refuses", async () => {
    const model = ({ tools }) => (tools ? { status: 400, error: "m does not support tools" } : { text: "ready" });
    expect((await resultOf(model)).findings).toEqual([
      { code: "tools-not-seen", message: expect.stringContaining("m does not support tools") },
    ]);
  });

  test.each([
    ["a model that sees its tools and calls none", () => ({ text: "I cannot." })],
    ["a server that counts no tokens", () => ({ text: "I cannot.", tokens: 0 })],
    ["a server that counts only uncached tokens", (body) => ({ ...perfect(body), tokens: 7 })],
    ["a server with a large window that it does not state", perfect],
  ])("none for %s", async (_name, model) => {
    expect((await resultOf(model, NO_WINDOW)).codes).toEqual([]);
  });

  test("calls in markup", async () => {
    const model = spoiling((name, args) => ({ text: `<tool_call>{"name":"${name}","arguments":${args}}</tool_call>` }));
    expect(await resultOf(model)).toMatchObject({ alone: WITHOUT_CALLS, withToolmend: ALL, codes: ["calls-as-text"] });
    expect((await check(await startServer(model))).stdout).not.toContain("--text-calls");
  });

  test("calls as bare JSON, which need a flag", async () => {
    const model = spoiling((name, args) => ({ text: `{"name":"${name}","arguments":${args}}` }));
    expect(await resultOf(model)).toMatchObject({ withToolmend: ALL, codes: ["calls-as-text"] });
    expect((await check(await startServer(model))).stdout).toMatch(/toolmend gateway \S+ \S+ --text-calls all/);
  });

  test.each([
    ["empty replies", { text: "" }],
    ["parse errors", { status: 500, error: "Failed to parse input at pos 12: <tool_call>" }],
  ])("%s", async (_name, reply) => {
    const model = (body) => (/\[toolmend]/.test(body.messages.at(-1).content) ? perfect : spoiling(() => reply))(body);
    expect(await resultOf(model)).toMatchObject({
      alone: WITHOUT_CALLS,
      withToolmend: ALL,
      codes: ["calls-swallowed"],
    });
  });

  test("a parse error for a broken call in the history is no swallowed call", async () => {
    const error = "Failed to parse tool call arguments as JSON: [json.exception.parse_error.101]";
    const cutOff = spoiling((name) => ({ call: [name, '{"pa'] }));
    const model = (body) => {
      if (body.messages.length === 1) return cutOff(body);
      const isBroken = body.messages[1].tool_calls?.[0].function.arguments === '{"pa';
      return isBroken ? { status: 500, error } : perfect(body);
    };
    expect(await resultOf(model)).toMatchObject({ alone: WITHOUT_CALLS, withToolmend: ALL, codes: [] });
  });

  test("a stream that drops calls, but not one that does so once", async () => {
    const dropping = (often) =>
      spoiling((name, args, { stream }) => (stream && often-- > 0 ? {} : { call: [name, args] }));
    expect((await resultOf(dropping(3))).codes).toEqual(["stream-drops-calls"]);
    expect((await resultOf(dropping(1))).codes).toEqual([]);
  });

  const isLong = ({ messages }) => tokensIn(messages) > 4096;
  test.each([
    ["in the list", perfect, { "/v1/models": { data: [{ id: "m", meta: { n_ctx: 4096 } }] } }],
    ["by Ollama", perfect, { ...NO_WINDOW, "/api/ps": { models: [{ name: "m:latest", context_length: 4096 }] } }],
    ["by a cut", (body) => ({ ...perfect(body), ...(isLong(body) && { tokens: 4096 }) }), NO_WINDOW],
    [
      "by a refusal",
      (body) =>
        isLong(body) ? { status: 400, error: "exceeds the available context size (4096 tokens)" } : perfect(body),
      NO_WINDOW,
    ],
  ])("a small window, told %s", async (_name, model, pages) => {
    expect((await resultOf(model, pages)).findings).toEqual([
      { code: "small-window", message: expect.stringContaining("4096") },
    ]);
  });
});

describe("errors", () => {
  async function expectLine(running, pattern) {
    const { code, stdout, stderr } = await running;
    expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
    expect(stderr).toMatch(/^toolmend: [^\n]+\n$/);
    expect(stderr).toMatch(pattern);
    return stderr;
  }

  test("a dead server", async () => {
    const server = await startServer(perfect);
    server.stop();
    await expectLine(check(server), /cannot reach .*ECONNREFUSED/);
  });

  test("a missing or wrong key, which is not printed", async () => {
    const server = await startServer((_body, { headers }) => ({ status: 401, error: `bad: ${headers.authorization}` }));
    await expectLine(check(server), /wants a key.*--key-env/);
    expect(await expectLine(check(server, ["--key-env", "K"], { K: "s3cret" }), /refused the key/)).not.toMatch(
      "s3cret",
    );
    expect(await expectLine(check(server, ["--key-env", "s3cret"]), /--key-env/)).not.toMatch("s3cret");
    await expectLine(check(server, ["--key-env", "K"], { K: "a\nb" }), /K holds a character/);
    await expectLine(check({ url: server.url.replace("//", "//me:pw@") }), /not in this address/);
  });

  test("an unknown model, before any task is run", async () => {
    const server = await startServer((body) =>
      body.model === "m" ? perfect(body) : { status: 404, error: "not found" },
    );
    await expectLine(check(server, ["--model", "m", "typo"]), /no model typo .*it lists m/);
    expect(server.requests).toHaveLength(2);
  });

  test("a model that will not load is not called unknown", async () => {
    const server = await startServer(() => ({ status: 500, error: "out of memory" }));
    await expectLine(check(server, ["--model", "other"]), /gave no .* for the model other \(500: out of memory\)/);
  });

  test("several models, or none", async () => {
    const listing = (...ids) => startServer(perfect, { "/v1/models": { data: ids.map((id) => ({ id })) } });
    await expectLine(check(await listing("a", "b\x1b[2J")), /--model: a, b\\u001b/);
    await expectLine(check(await listing()), /lists no models/);
  });

  test("an address that gives no replies", async () => {
    await expectLine(check(await startServer(() => ({ status: 200, error: "hello" }))), /no Chat Completions reply/);
  });

  test("a busy server is waited for, but not for ever", async () => {
    const busy = { status: 429, error: "slow down", headers: { "retry-after": "0" } };
    let count = 0;
    expect(await resultOf((body) => (count++ % 5 === 0 ? busy : perfect(body)))).toMatchObject({ alone: ALL });
    await expectLine(check(await startServer(() => busy)), /stays busy.*slow down/);
  });

  test("a server that dies in a hidden retry spoils no score", async () => {
    const server = await startServer((body) => {
      if (/not run/.test(body.messages.at(-1).content)) server.stop();
      const isFirst = body.messages.length === 1 && /Set a timer/.test(body.messages[0].content);
      return isFirst ? { call: ["set_timer", "{}"] } : perfect(body);
    });
    const { code, stdout, stderr } = await check(server, ["--json"]);
    expect(JSON.parse(stdout).models).toMatchObject([{ tasks: 11, alone: 11, withToolmend: 11, worse: 0 }]);
    expect([code, stderr.trim().split("\n").at(-1)]).toEqual([1, expect.stringContaining("cannot reach")]);
  });
});

test("Ctrl-C prints what is known", async () => {
  let isStuck = false;
  const server = await startServer((body) => {
    isStuck = body.messages[0].content === TASKS[3].prompt;
    return isStuck ? new Promise(() => {}) : perfect(body);
  });
  const { child, closed } = start([process.execPath, CLI, "check", "--upstream", server.url]);
  await until(() => isStuck);
  child.kill("SIGINT");
  const result = await closed;
  expect(prose(result)).toContain(`m 3 3 3 0 m Stopped after 3 of ${ALL} tasks.`);
  expect(result.code).toBe(130);
});

test("only the named key is sent, and nothing is counted", async () => {
  const [server, collector, home] = [await startServer(shouting), await startServer(perfect), tempFolder()];
  const env = { OPENAI_API_KEY: "other", K: "mine", TOOLMEND_HOME: home, OTEL_EXPORTER_OTLP_ENDPOINT: collector.url };
  const keysSent = () => [...new Set(server.requests.splice(0).map(({ headers }) => headers.authorization))];
  await check(server, [], { ...env, OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" });
  expect(keysSent()).toEqual([undefined]);
  await check(server, ["--key-env", "K"], env);
  expect(keysSent()).toEqual(["Bearer mine"]);
  expect([readdirSync(home), collector.requests]).toEqual([[], []]);
});

test("a setting that the model refuses is left out", async () => {
  const model = (body) => {
    const refused = ["temperature", "max_tokens"].find((name) => name in body);
    return refused ? { status: 400, error: `Unsupported parameter: '${refused}'` } : perfect(body);
  };
  expect(await resultOf(model)).toMatchObject({ alone: ALL });
});

test.each(["", "/", "/v1/", "/v1/chat/completions"])("the address may end in '%s'", async (path) => {
  const server = await startServer(perfect);
  await check({ url: server.url.replace("/v1", path) });
  expect([...new Set(server.requests.map(({ path }) => path))]).toEqual(["/v1/chat/completions"]);
});
