import { describe, expect, test } from "vitest";
import { FORMS, setUp, textOf } from "../helpers/model.js";
import { chatChunk, toJson, verbatim } from "../helpers/model-replies.js";
import { call, HOPELESS, REPAIRABLE, VALID } from "../helpers/model-requests.js";

// Both round to one double.
const [ID, NEIGHBOUR] = ["12345678901234567891", "12345678901234567892"];
const lookup = (id, tags = ',"tags":["a"]') => call("lookup", `{"id":${id}${tags}}`);
const idsIn = (text) => [...new Set(text.match(/\d{20}/g))];
const replyWith = (...calls) => ({ calls, piece: 99 });

describe.each(FORMS)("$dialect, stream $stream", (way) => {
  test("beside a repaired call", async () => {
    const { post, requests } = await setUp(way, [replyWith(lookup(ID), REPAIRABLE, lookup(NEIGHBOUR))]);
    expect([idsIn(await textOf(post())), requests.length]).toEqual([[ID, NEIGHBOUR], 1]);
  });

  test("in a repaired call", async () => {
    const { post, requests } = await setUp(way, [replyWith(lookup(ID, ',"tags":"a"'))]);
    const text = await textOf(post());
    expect([idsIn(text), requests.length]).toEqual([[ID], 1]);
    expect(text.replaceAll("\\", "")).toContain('"tags":["a"]');
  });

  test("a repair that would lose them is not made", async () => {
    const rules = [
      { name: "list-it", repair: ({ value }) => (typeof value === "number" ? { value: [String(value)] } : undefined) },
    ];
    const { post, requests } = await setUp(way, [replyWith(lookup(1, `,"tags":${ID}`))], { rules });
    expect([idsIn(await textOf(post())), requests.length]).toEqual([[ID], 2]);
  });

  test("in the hidden turn, from which the model copies them", async () => {
    const { post, requests } = await setUp(way, [replyWith(lookup(ID), HOPELESS), replyWith(VALID)]);
    await textOf(post({ extra: { seed: verbatim(NEIGHBOUR) } }));
    expect(idsIn(requests[1].text).sort()).toEqual([ID, NEIGHBOUR]);
    expect(requests[1].text).toContain(`"seed":${NEIGHBOUR}`);
  });

  test("a retry's call does not take the digits of the failed one", async () => {
    const { post } = await setUp(way, [replyWith(lookup(ID), HOPELESS), replyWith(lookup(NEIGHBOUR))]);
    expect(idsIn(await textOf(post()))).toEqual([NEIGHBOUR]);
  });

  test("a call does not take the digits of a withheld one", async () => {
    const { post } = await setUp(way, [replyWith(lookup(NEIGHBOUR), call("nothing", `{"id":${ID}}`))], {
      mode: "strict",
      retries: 0,
    });
    expect(idsIn(await textOf(post()))).toEqual([NEIGHBOUR]);
  });

  test("in a request that is edited", async () => {
    const { post, requests } = await setUp(way, [{}]);
    const history = Array(3).fill({ ...VALID, result: "no such file", isError: true });
    await textOf(post({ history, extra: { seed: verbatim(ID) } }));
    expect(requests[0].text).toMatch(new RegExp(`same call.*"seed":${ID}`));
  });
});

test.each([false, true])("in Chat arguments that come as an object, stream %s", async (stream) => {
  const tool_calls = [lookup(ID), REPAIRABLE].map(({ name, args }, index) => ({
    index,
    id: `c${index}`,
    function: { name, arguments: verbatim(args) },
  }));
  const reply = stream ? [chatChunk({ tool_calls }, "tool_calls")] : toJson({ choices: [{ message: { tool_calls } }] });
  expect(idsIn(await textOf((await setUp({ stream }, [reply])).post()))).toEqual([ID]);
});
