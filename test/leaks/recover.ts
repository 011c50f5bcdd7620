// A model that says a text, behind `repairFetch`.
import { expect } from "vitest";
import { chunked, eventsIn, inMemory, textOf } from "../helpers/model.js";
import { render } from "../helpers/model-replies.js";
import { boolean, closed, integer, list, string } from "../helpers/schemas.js";

export const TOOLS = {
  run: closed({ command: string, "timeout?": integer, "dry_run?": boolean }),
  write_file: closed({ path: string, content: string }),
  status: closed({}),
  plan: closed({
    steps: list(closed({ title: string, "done?": boolean })),
    "tags?": list(string),
    "limits?": closed({ "depth?": integer, "label?": string }),
  }),
  query: closed({ "$filter?": string, "page[size]?": integer, "año?": integer, "-n?": boolean, "any?": {} }),
};

/** Gives `hear(reply)`, which tells what a Chat client gets. A reply with a `piece` is streamed. */
export function listener({ tools = TOOLS, prompt = {}, ...options } = {}) {
  let [reply, results] = [undefined, []];
  const isStreamed = () => reply.piece !== undefined;
  const { post } = inMemory(
    { dialect: "chat" },
    () => chunked([[render("chat", reply, isStreamed())].flat().join("")], isStreamed()),
    { textCalls: "all", retries: 0, onResult: ({ result }) => results.push(result), ...options },
  );
  return async (given) => {
    [reply, results] = [given, []];
    const body = await textOf(post({ tools, stream: isStreamed(), ...prompt }));
    const parts = isStreamed()
      ? eventsIn(body).map(({ choices }) => choices[0]?.delta ?? {})
      : [JSON.parse(body).choices[0].message];
    const joined = (key) => parts.map((part) => part[key] ?? "").join("");
    return {
      text: joined("content"),
      reasoning: joined("reasoning_content"),
      calls: parts
        .flatMap(({ tool_calls = [] }) => tool_calls)
        .map(({ function: { name, arguments: args } }) => ({ name, arguments: JSON.parse(args) })),
      rules: results.flatMap(({ repairs = [] }) => repairs.map(({ rule }) => rule)),
      /** With retries, the model would be asked again. */
      isRejected: results.some(({ outcome }) => outcome === "rejected"),
    };
  };
}

const hearWithDefaults = listener();

/** What becomes of a reply, which must be the same when it is streamed a character at a time. */
export async function recover(said, options = undefined) {
  const [hear, reply] = [
    options ? listener(options) : hearWithDefaults,
    typeof said === "string" ? { text: said } : said,
  ];
  const whole = await hear(reply);
  expect(await hear({ ...reply, piece: 1 })).toEqual(whole);
  return whole;
}
