import { describe, expect, test } from "vitest";
import { LEAK_FORMATS } from "../../src/leaks/formats/index.js";
import { CLAUDE_MARK } from "../../src/syntax/template-tokens.js";
import { recover } from "./recover.js";
import { FORMATS, M3 } from "./writers.js";

const called = (name, args = {}) => ({ name, arguments: args });
const LS = called("run", { command: "ls" });
const LS_5 = called("run", { command: "ls", timeout: 5 });
const STATUS = called("status");
const PLAN = called("plan", {
  steps: [{ title: "7", done: true }, { title: "b, c" }],
  tags: [],
  limits: { depth: 2, label: "true" },
});
const FILE = called("write_file", { path: "007", content: '  <a href="x">&amp;</a>\n\n\tC:\\new {"k": [1]}\n' });

test("every format has a writer", () => {
  expect(new Set(FORMATS.map(({ rule }) => rule))).toEqual(new Set(LEAK_FORMATS.map(({ name }) => name)));
});

describe.each(FORMATS)("$format, as its template writes it", ({ write, rule, isUnmarked }) => {
  const written = (call) => write(call.name, call.arguments);

  test.each([LS_5, STATUS, PLAN, FILE])("a call to $name comes back exactly, under its rule", async (call) => {
    expect(await recover(written(call))).toMatchObject({ calls: [call], text: "", rules: [`recover-${rule}-call`] });
  });

  test("calls keep their order and their repeats", async () => {
    expect((await recover([LS, STATUS, LS].map(written).join("\n"))).calls).toEqual([LS, STATUS, LS]);
  });

  test("only a marked call is taken by default, or after prose", async () => {
    const expected = isUnmarked ? [] : [LS];
    expect((await recover(written(LS), { textCalls: undefined })).calls).toEqual(expected);
    for (const prose of ["Let me look.", "Let me look:\n\n", "我来看看。"])
      expect(await recover(prose + written(LS))).toMatchObject({
        calls: expected,
        text: isUnmarked ? prose + written(LS) : prose,
      });
  });

  test("its rule can be switched off", async () => {
    const options = { disable: [`recover-${rule}-call`] };
    expect(await recover(written(LS), options)).toMatchObject({ calls: [], text: written(LS) });
  });
});

const ENVELOPE = '{"name": "run", "arguments": {"command": "ls"}}';
const ARGS = '{"command": "ls"}';
const m3 = (text) => text.replaceAll("<", `${M3}<`);
const dsml = (mark, quote = '"') =>
  `<${mark}invoke name="run"><${mark}parameter name="command" string="true">ls</${mark}parameter></${mark}invoke>`.replaceAll(
    '"',
    quote,
  );
/** The model is asked again. */
const UNREADABLE = "unreadable";

/** For each format: what is wrong with it, the text, and the calls that it comes to. */
const DAMAGED = {
  hermes: [
    ["no opener", `${ENVELOPE}\n</tool_call>`, LS],
    ["no closer", `<tool_call>${ENVELOPE}`, LS],
    ["no last brace", `<tool_call>${ENVELOPE.slice(0, -1)}</tool_call>`, LS],
    ["a spare brace", `<tool_call>${ENVELOPE}}</tool_call>`, LS],
    ["a fence in the frame", `<tool_call>\n\`\`\`json\n${ENVELOPE}\n\`\`\`\n</tool_call>`, LS],
    ["an end of turn", `<tool_call>${ENVELOPE}</tool_call><|im_end|>\n`, LS],
    ["no arguments", '<tool_call>{"name": "status"}</tool_call>', STATUS],
    ["a garbled name", `<tool_call>${ENVELOPE.replace("run", "functions.Run")}</tool_call>`, LS],
    ["arguments as a string", `<tool_call>{"arguments": ${JSON.stringify(ARGS)}, "name": "run"}</tool_call>`, LS],
    [
      "Python's literals",
      "<tool_call>{'name': 'run', 'arguments': {'command': \"it's\", 'dry_run': True}}</tool_call>",
      called("run", { command: "it's", dry_run: true }),
    ],
    ["neither brace nor closer", `<tool_call>${ENVELOPE.slice(0, -1)}`, UNREADABLE],
    ["nothing but the opener", "Let me look.\n<tool_call>\n", UNREADABLE],
    ["bare keys", '<tool_call>{name: "run", arguments: {command: "ls"}}</tool_call>', UNREADABLE],
    ["a value beside the arguments", `<tool_call>${ENVELOPE.slice(0, -1)}, "dry_run": true}</tool_call>`, UNREADABLE],
    ["a value after the envelope", `<tool_call>${ENVELOPE}, "dry_run": true}</tool_call>`, UNREADABLE],
    ["one key twice", `<tool_call>${ENVELOPE.replace('"ls"', '"ls", "command": "rm"')}</tool_call>`, UNREADABLE],
    ["one key twice alike", `<tool_call>${ENVELOPE.replace('"ls"', '"ls", "command": "ls"')}</tool_call>`, LS],
    ["no name", `<tool_call>${ARGS}</tool_call>`, UNREADABLE],
    ["a second call that is broken", `<tool_call>${ENVELOPE}</tool_call><tool_call>{"name"</tool_call>`, UNREADABLE],
  ],
  "qwen-xml": [
    ["no opener", "<function=run>\n<parameter=command>\nls\n</parameter>\n</function>\n</tool_call>", LS],
    ["no </function>", "<tool_call><function=run><parameter=command>ls</parameter></tool_call>", LS],
    ["no value closed", "<function=run>\n<parameter=command>\nls\n<parameter=timeout>\n5\n</function>", LS_5],
    ["the last value open", "<function=run><parameter=timeout>5</parameter><parameter=command>\nls\n</function>", LS_5],
    ["only the frame closed", "<tool_call>\n<function=run>\n<parameter=command>\nls\n</tool_call>", LS],
    ["CRLF", "<function=run>\r\n<parameter=command>\r\nls\r\n</parameter>\r\n</function>\r\n", LS],
    [
      "an empty option",
      "<function=run><parameter=command>ls</parameter><parameter=timeout>\n</parameter></function>",
      LS,
    ],
    ["None", "<function=run><parameter=command>ls</parameter><parameter=timeout>None</parameter></function>", LS],
    [
      "one number for a list of strings",
      "<function=plan><parameter=steps>[]</parameter><parameter=tags>1.10</parameter></function>",
      called("plan", { steps: [], tags: ["1.10"] }),
    ],
    [
      "odd keys",
      "<function=query><parameter=$filter>1</parameter><parameter=page[size]>2</parameter></function>",
      called("query", { $filter: "1", "page[size]": 2 }),
    ],
    ["a value of either type", "<function=query><parameter=any>7</parameter></function>", UNREADABLE],
    ["a closer named after the key", "<function=run><parameter=command>ls</command>\n</function>", UNREADABLE],
    ["a doubled closer", "<function=run><parameter=command>ls</parameter></parameter></function>", UNREADABLE],
    ["a value open", "<function=run><parameter=command>ls\n<parameter=timeout>5</parameter></function>", UNREADABLE],
    ["no end", "<function=run><parameter=command>rm -r out</parameter>", UNREADABLE],
  ],
  glm: [
    ["no <arg_value>", "<tool_call>run<arg_key>command</arg_key>ls</arg_value></tool_call>", LS],
    ["no <arg_value>, in lines", "<tool_call>run\n<arg_key>command</arg_key>\nls</arg_value>\n</tool_call>", LS],
    ["a stray closer", "<tool_call>run</arg_value><arg_key>command</arg_key><arg_value>ls</arg_value></tool_call>", LS],
    ["no opener", "run<arg_key>command</arg_key><arg_value>ls</arg_value></tool_call>", LS],
    ["a key glued to the name", "<tool_call>runcommand</arg_key><arg_value>ls</arg_value></tool_call>", UNREADABLE],
    [
      "a value that swallows a key",
      "<tool_call>run<arg_key>command</arg_key><arg_value>ls timeout</arg_key><arg_value>5</arg_value></tool_call>",
      UNREADABLE,
    ],
    ["no closer", "<tool_call>run<arg_key>command</arg_key><arg_value>ls</arg_value>", UNREADABLE],
  ],
  deepseek: [
    ["ASCII bars", `<|tool▁calls▁begin|><|tool▁call▁begin|>run<|tool▁sep|>${ARGS}<|tool▁call▁end|>`, LS],
    ["no fence", `<｜tool▁call▁begin｜>function<｜tool▁sep｜>run\n${ARGS}<｜tool▁call▁end｜><｜end▁of▁sentence｜>`, LS],
    ["no openers", `function<｜tool▁sep｜>run\n\`\`\`json\n${ARGS}\n\`\`\`<｜tool▁call▁end｜>`, LS],
    ["open JSON", `<｜tool▁call▁begin｜>run<｜tool▁sep｜>{"command": "ls<｜tool▁call▁end｜>`, UNREADABLE],
  ],
  dsml: [
    ...["｜｜DSML｜｜", "|DSML|", "||DSML||", "‖DSML‖", "｜｜DSML｜｜ "].map((mark) => [
      `the mark ${mark}`,
      dsml(mark),
      LS,
    ]),
    ["curly quotes", dsml("｜DSML｜", "”"), LS],
    ["marks lost from the closers", dsml("｜DSML｜").replaceAll("</｜DSML｜", "</"), LS],
    ["a tag that closes itself", '<｜DSML｜tool_calls><｜DSML｜invoke name="status"/></｜DSML｜tool_calls>', STATUS],
    [
      "plain tags in a value",
      dsml("｜DSML｜").replace(">ls<", '>echo <parameter name="a">b</parameter> c<'),
      called("run", { command: 'echo <parameter name="a">b</parameter> c' }),
    ],
    [
      "marks lost between two values",
      dsml("｜DSML｜").replace(">ls<", '>ls</parameter><parameter name="timeout">5<'),
      UNREADABLE,
    ],
  ],
  kimi: [
    ["no prefix", `<|tool_call_begin|>run:3<|tool_call_argument_begin|>${ARGS}<|tool_call_end|>`, LS],
    ["no openers", `functions.run:call_1<|tool_call_argument_begin|>${ARGS}<|tool_call_end|>`, LS],
    ["no token for the arguments", `<|tool_call_begin|> functions.run:0 ${ARGS} <|tool_call_end|>`, LS],
    ["no tokens", `functions.run:0${ARGS}`, LS],
    [
      "an id with no name",
      `<|tool_call_begin|>call_01<|tool_call_argument_begin|>${ARGS}<|tool_call_end|>`,
      UNREADABLE,
    ],
  ],
  "kimi-k3": [
    [
      "the end of the message",
      '<|open|>tools<|sep|><|open|>call tool="status" index="1"<|sep|><|close|>call<|sep|><|close|>tools<|sep|><|close|>message<|sep|><|end_of_msg|>',
      STATUS,
    ],
    ["no end", '<|open|>call tool="run"<|sep|><|open|>argument key="command"<|sep|>ls', UNREADABLE],
  ],
  invoke: [
    ["every < lost", `function_calls>\n${dsml("").replaceAll("<", "")}\n/function_calls>`, LS],
    ["a namespace", `<${CLAUDE_MARK}function_calls>${dsml(CLAUDE_MARK)}</${CLAUDE_MARK}function_calls>`, LS],
    ["DeepSeek's closers", `${dsml("").replaceAll("</", "</｜｜DSML｜｜")}</｜｜DSML｜｜tool_calls>`, LS],
    ["an end of turn", `<minimax:tool_call>${dsml("")}</minimax:tool_call>[e~[`, LS],
    ["a near name", dsml("").replace("run", "runs"), UNREADABLE],
    [
      "a closer named after the key",
      '<invoke name="run"><parameter name="command">ls</command><parameter name="timeout">5</parameter></invoke>',
      UNREADABLE,
    ],
  ],
  minimax: [
    ["a key like an option", m3('<invoke name="query"><-n>true</-n></invoke>'), called("query", { "-n": true })],
    [
      "no marks",
      '<tool_call><invoke name="plan"><steps><item><title>1</title></item></steps><tags><item>a</item></tags></invoke></tool_call>',
      called("plan", { steps: [{ title: "1" }], tags: ["a"] }),
    ],
    [
      "no marks, and XML as text",
      '<invoke name="run"><command><item>a</item></command></invoke>',
      called("run", { command: "<item>a</item>" }),
    ],
    ["no marks, and either reading", '<invoke name="query"><any><item>a</item></any></invoke>', UNREADABLE],
    ["elements for a string", m3('<invoke name="run"><command><a>b</a><c>d</c></command></invoke>'), UNREADABLE],
    ["the wrong closer", m3('<invoke name="run"><command>ls</timeout></invoke>'), UNREADABLE],
  ],
  mistral: [
    ["no [ARGS]", `[TOOL_CALLS]run${ARGS}</s>`, LS],
    ["no [TOOL_CALLS]", `run[ARGS]${ARGS}`, LS],
    ["neither", `run${ARGS}`, LS],
    ["an id", `[TOOL_CALLS]run[CALL_ID]a1B2c3D4e[ARGS]${ARGS}`, LS],
    ["an open list", `[TOOL_CALLS] [${ENVELOPE}`, UNREADABLE],
  ],
  llama: [
    ["= for >", `<function=run=${ARGS}</function>`, LS],
    ["a quoted number", '<|python_tag|>{"name": "run", "parameters": {"command": "ls", "timeout": "5"}}', LS_5],
    ["no closer", `<function=run>${ARGS}<|eot_id|>`, LS],
  ],
  pythonic: [
    ["escaped underscores", '[write\\_file(path="a", content="b")]', called("write_file", { path: "a", content: "b" })],
    ["three quotes", 'run(command="""a "b"\nc""")', called("run", { command: 'a "b"\nc' })],
    ["a raw string", "run(command=r'\\d\\n')", called("run", { command: "\\d\\n" })],
    ["a key with an accent", "[query(año=2)]", called("query", { año: 2 })],
    ["a positional value", '<|tool_call_start|>[run("ls")]<|tool_call_end|>', UNREADABLE],
    ["an expression", '<|tool_call_start|>[run(command="ls", timeout=60 * 5)]<|tool_call_end|>', UNREADABLE],
    ["a variable", "<function_calls>run(command=line)</function_calls>", UNREADABLE],
    ["an unclear escape", '<function_calls>run(command="grep \\bx")</function_calls>', UNREADABLE],
  ],
  gemma: [
    ["no opener", 'call:run{command:<|"|>ls<|"|>}<tool_call|>', LS],
    ["no closer", '<|tool_call>call:run{command:<|"|>ls<|"|>}', LS],
    ["no opening quote", '<|tool_call>call:run{command:ls<|"|>,timeout:5}<tool_call|>', LS_5],
    ["no closing quote", '<|tool_call>call:run{timeout:5,command:<|"|>ls}<tool_call|><|tool_response>', LS_5],
    ["plain quotes", `<|tool_call>call:run${ARGS}<tool_call|>`, LS],
    ["no closing quote before a key", '<|tool_call>call:run{command:<|"|>ls,timeout:5}<tool_call|>', UNREADABLE],
    ["a backslash in plain quotes", '<|tool_call>call:run{command:"dir C:\\new"}<tool_call|>', UNREADABLE],
  ],
  harmony: [
    [
      "the analysis channel",
      `<|start|>assistant<|channel|>analysis to=functions.run code<|message|>${ARGS}<|call|>`,
      LS,
    ],
    ["the channel twice", `<|channel|>commentary to=functions.run<|channel|>commentary<|message|>${ARGS}`, LS],
    ["no tokens", `assistantcommentary to=functions.run json${ARGS}`, LS],
    ["no tokens and no spaces", `commentary to=functions.runjson${ARGS}`, LS],
    ["no channel", `to=functions.run ${ARGS}`, LS],
    ["no JSON", "<|channel|>commentary to=functions.run<|message|>ls<|call|>", UNREADABLE],
  ],
  json: [
    ["a fence", `\`\`\`JSON\n${ENVELOPE}\n\`\`\`\n`, LS],
    ["Phi's word", `functools[${ENVELOPE}]<|end|>`, LS],
    ["Granite's tag", `<function_call> ${ENVELOPE}\n<function_call> ${ENVELOPE}`, LS, LS],
    ["stray tokens", `<|im_start|>\n${ENVELOPE.replace("arguments", "params")}\n<|im_end|>`, LS],
    ["OpenAI's form", `{"tool_calls": [{"id": "1", "type": "function", "function": ${ENVELOPE}}]}`, LS],
  ],
};

describe.each(Object.entries(DAMAGED))("%s, damaged", (rule, rows) => {
  test.each(rows)("%s", async (_, text, ...calls) => {
    const heard = await recover(text);
    if (calls[0] === UNREADABLE) expect(heard).toMatchObject({ calls: [], text, isRejected: true });
    else expect([heard.calls, heard.text, heard.rules[0]]).toEqual([calls, "", `recover-${rule}-call`]);
  });
});
