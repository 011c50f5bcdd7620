import { toNodeHandler } from "@modelcontextprotocol/node";
import { CreateMessageRequestSchema, ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { describe, expect, test, vi } from "vitest";
import { connect, echoed, SDKS, serve, texts } from "../helpers/mcp.js";
import { referenceServer, testServer, until } from "../helpers/processes.js";
import { pairs } from "../helpers/store.js";
import { createServer } from "../servers/modern.mjs";

const modernServer = async (wire) =>
  wire === "stdio" ? testServer("modern") : (await serve(toNodeHandler(createMcpHandler(createServer)))).url;
const ROUTES = ["wrapper", "proxy"].flatMap((shell) => ["stdio", "http"].map((wire) => ({ shell, wire })));

describe.each(ROUTES)("the $shell over $wire", ({ shell, wire }) => {
  test.each(Object.keys(SDKS))(
    "repairs, refuses and reports progress for a %s client that never lists",
    async (sdk) => {
      const { client, call, close } = await connect(await modernServer(wire), { shell, sdk });
      const doubled = await call("double", { count: "21" });
      expect(doubled.structuredContent).toEqual({ twice: 42 });
      expect(texts(doubled)).toEqual(["42", expect.stringContaining("without quotes")]);
      // Listing makes the client check output schemas, and shows that our own request has not fixed the wrong era.
      await client.listTools();
      expect(client.getProtocolEra?.() ?? "legacy").toBe(sdk === "2.x stateless" ? "modern" : "legacy");
      expect((await call("double", { count: "21" })).structuredContent).toEqual({ twice: 42 });
      expect(await call("double", {})).toMatchObject({
        isError: true,
        content: [{ text: expect.stringContaining("required but missing") }],
      });

      const onprogress = vi.fn(() => call("release", {}));
      const waiting = { name: "wait", arguments: { count: "1" } };
      await (sdk === "1.x"
        ? client.callTool(waiting, undefined, { onprogress })
        : client.callTool(waiting, { onprogress }));
      expect(onprogress).toHaveBeenCalledOnce();
      await onprogress.mock.results[0].value;
      await close();
      expect(pairs({ tool: "double" })).toMatchObject([
        { calls: 3, repaired: 2, rejected: 1, servers: ["modern"], clients: ["test-client"] },
      ]);
    },
  );

  test("in the stateless revision headers follow a repair, input_required counts once, and cancelling works", async () => {
    const prepare = (client) =>
      client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { sure: true } }));
    const { client, call, close } = await connect(await modernServer(wire), {
      shell,
      sdk: "2.x stateless",
      capabilities: { elicitation: { form: {} } },
      prepare,
    });
    await client.listTools();
    expect(echoed(await call("route", { region_name: "Zürich", shard: " 7" }))).toEqual({
      regionName: "Zürich",
      shard: 7,
    });
    expect(echoed(await call("route", { regionName: "north", shard: "" }))).toEqual({ regionName: "north" });
    expect(texts(await call("confirm", { count: "1" }))).toEqual([
      '{"count":1}',
      expect.stringContaining("without quotes"),
    ]);

    const before = echoed(await call("cancellations", {}));
    const cancellation = new AbortController();
    await expect(
      client.callTool(
        { name: "wait", arguments: { count: "1" } },
        { signal: cancellation.signal, onprogress: () => cancellation.abort() },
      ),
    ).rejects.toThrow();
    await until(async () => echoed(await call("cancellations", {})) > before);
    await close();
    expect(pairs({ tool: "route" })).toMatchObject([{ calls: 2 }]);
    expect(pairs({ tool: "confirm" })).toMatchObject([{ calls: 1, repairedSucceeded: 1 }]);
  });
});

describe.each(["wrapper", "proxy"])("the %s with a 1.x server", (shell) => {
  test("a negotiating client falls back to the handshake", async () => {
    const { call } = await connect(testServer("classic"), { shell, sdk: "2.x stateless" });
    expect(echoed(await call("echo", { count: "1" }))).toEqual({ count: 1 });
  });

  test("server-to-client requests pass, and a task's result gets the note", async () => {
    const prepare = (client) => {
      client.setRequestHandler(CreateMessageRequestSchema, ({ params }) => ({
        model: "m",
        role: "assistant",
        content: { type: "text", text: `max ${params.maxTokens}` },
      }));
      client.setRequestHandler(ElicitRequestSchema, () => ({ action: "decline" }));
    };
    const { client, call, close } = await connect(referenceServer("everything"), {
      shell,
      capabilities: { sampling: {}, elicitation: {} },
      prepare,
    });
    await client.listTools();
    expect(texts(await call("trigger-sampling-request", { prompt: "hi", maxTokens: "7" }))[0]).toContain("max 7");

    const lastEvent = async (args) => {
      const events = [];
      const call = { name: "simulate-research-query", arguments: args };
      for await (const event of client.experimental.tasks.callToolStream(call, undefined, { task: { ttl: 60_000 } }))
        events.push(event);
      return events.at(-1);
    };
    expect(texts((await lastEvent({ topic: ["moss"] })).result).at(-1)).toContain("`topic`");
    expect((await lastEvent({})).error.message).toContain("required but missing");
    await close();
    expect(pairs({ tool: "simulate-research-query" })).toMatchObject([{ calls: 2, repairedSucceeded: 1, rejected: 1 }]);
  });
});
