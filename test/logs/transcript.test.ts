import { join } from "node:path";
import { expect, test } from "vitest";
import { ownWords } from "../../src/context/own-words.js";
import { readTranscript } from "../../src/logs/transcript.js";
import { SAMPLE_LOGS } from "../cli/sample-logs.js";
import { tempFile, tempFolder, toLines } from "../helpers/files.js";
import { AGENTS, addOpencodeSession, START, writeLog } from "./agent-logs.js";

const ASKED = "Fix the <b>login</b> page.\n\n  Never touch `db/`.  ";
const textsIn = async (records) =>
  (await readTranscript(tempFile("log", toLines(records)))).transcript.map(({ text }) => text);

test.each(Object.keys(AGENTS))(
  "%s: the user's own words, the replies, and each call with its result",
  async (agent) => {
    const steps = [
      { user: ASKED },
      { name: "one", args: { n: 1 } },
      { name: "two", args: { n: 2 }, error: "no such file" },
      { text: "One file is missing." },
      { user: "Go on." },
    ];
    const called = (name, text, isError) => ({
      role: "assistant",
      calls: [{ name, result: { text: expect.stringContaining(text), isError } }],
    });
    expect(await readTranscript(writeLog(tempFolder(), agent, steps))).toMatchObject({
      conversations: 1,
      unreadable: undefined,
      transcript: [
        { role: "user", text: ASKED },
        called("one", "It is done.", false),
        called("two", "no such file", true),
        { role: "assistant", text: "One file is missing.", calls: [] },
        { role: "user", text: "Go on." },
      ],
    });
  },
);

test.each(Object.entries(SAMPLE_LOGS).filter(([name]) => name !== "fine-tuning"))(
  "%s gives each call once",
  async (_, { text }) => {
    const { transcript } = await readTranscript(tempFile("log", text));
    expect(transcript.flatMap((entry) => entry.calls ?? [])).toHaveLength(3);
  },
);

test("of opencode's sessions it is the newest that a person had, read while opencode runs", async () => {
  const path = join(tempFolder(), "opencode.db");
  const running = addOpencodeSession(path, [{ user: "old" }], START);
  running.exec("PRAGMA journal_mode = WAL");
  const long = Array.from({ length: 120 }, (_, index) => ({ user: `new ${index}` }));
  addOpencodeSession(path, long, START + 1e6);
  addOpencodeSession(path, [{ user: "for a subagent" }], START + 2e6, "parent");
  const { transcript, conversations } = await readTranscript(path);
  running.close();
  expect(transcript.map(({ text }) => text)).toEqual(long.map(({ user }) => user));
  expect(conversations).toBe(2);
});

test("of a log of requests it is the last with tools, and its response", async () => {
  const request = (...texts) => ({
    model: "m",
    tools: [],
    messages: texts.map((content, index) => ({ role: index % 2 ? "assistant" : "user", content })),
  });
  const response = (content) => ({ choices: [{ message: { role: "assistant", content } }] });
  const title = { ...request("Give this a title"), tools: undefined };
  const records = [request("other"), request("a"), response("b"), request("a", "b", "c"), response("d"), title];
  expect(await textsIn(records)).toEqual(["a", "b", "c", "d"]);
  expect((await readTranscript(tempFile("log", toLines(records)))).conversations).toBe(2);
});

test("what the user took back is left out, and so are subagents", async () => {
  const user = (content) => ({ role: "user", content });
  const piLine = (id, parentId) => ({ type: "message", id, parentId, message: user(id) });
  expect(await textsIn([piLine("a"), piLine("wrong", "a"), piLine("b", "a")])).toEqual(["a", "b"]);

  const claudeLine = (uuid, more) => ({ type: "user", sessionId: "s", uuid, message: user(uuid), ...more });
  const queued = { type: "attachment", sessionId: "s", attachment: { type: "queued_command", prompt: "c" } };
  const aside = claudeLine("aside", { isSidechain: true });
  const [wrong, right] = ["wrong", "b"].map((uuid) => claudeLine(uuid, { parentUuid: "a" }));
  expect(await textsIn([claudeLine("a"), wrong, right, aside, right, queued])).toEqual(["a", "b", "c"]);
  expect(await textsIn([aside])).toEqual(["aside"]);

  const geminiLine = (id) => ({ type: "user", id, content: id });
  const rewind = { $rewindTo: "wrong" };
  expect(await textsIn([geminiLine("a"), geminiLine("wrong"), rewind, geminiLine("b")])).toEqual(["a", "b"]);

  const codexLine = (text) => ({ type: "response_item", payload: user([{ text }]) });
  const rollback = { type: "event_msg", payload: { type: "thread_rolled_back", num_turns: 1 } };
  expect(await textsIn([codexLine("a"), codexLine("wrong"), rollback, codexLine("b")])).toEqual(["a", "b"]);
});

test.each([
  ["<system-reminder>x</system-reminder>\nDo it.\n<system-reminder>y</system-reminder>", "Do it."],
  ["Why does <system-reminder>x</system-reminder> appear?", "Why does <system-reminder>x</system-reminder> appear?"],
  ["<task>Do it.</task>", "<task>Do it.</task>"],
  ["<command-name>/review</command-name>\n<command-args>the diff</command-args>", "/review the diff"],
  ["# AGENTS.md instructions for /app\n\nBe brief.", ""],
  [[{ text: "Read @a" }, { text: "\n--- Content from referenced files ---" }, { text: "secret" }], "Read @a"],
])("the user's words in %j", (content, words) => {
  expect(ownWords(content)).toBe(words);
});
