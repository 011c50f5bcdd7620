// What the puppet says, for each cue in its prompt.
const [OPEN, CLOSE] = ["<tool_call>", "</tool_call>"];
// A token of its own, since llama.cpp aborts if one token holds both its trigger and text that its grammar forbids.
const NAME = '\n{"name": "';

const call = (name, args) => [OPEN, NAME, `${name}", "arguments": ${args}}\n`, CLOSE];
const xml = (name, key, value) => `<function=${name}>\n<parameter=${key}>\n${value}\n</parameter>\n</function>\n`;
const NO_TASK = { cue: "<|im_start|>", rank: 1, says: ["I see no task."] };
const afterHiddenMessage = (rank, says) => ["was not run", "[toolmend]"].map((cue) => ({ cue, rank, says }));

export const cueFor = (name) => `@@${name}@@`;

const TRAILING_COMMA = call("read", '{"path": "a.md",}');
const REPLIES = {
  valid: call("read", '{"path": "a.md"}'),
  number: call("read", '{"path": "a.md", "limit": "5"}'),
  key: call("read", '{"file_path": "a.md"}'),
  link: ["Reading.\n", ...call("read", '{"path": "[a.md](http://a.md)"}')],
  missing: call("read", '{"limit": 5}'),
  name: call("Read", '{"path": "a.md"}'),
  comma: TRAILING_COMMA,
  quotes: call("read", "{'path': 'a.md'}"),
  newline: call("read", '{"path": "a.md", "note": "x\ny"}'),
  xml: [OPEN, `\n${xml("read", "path", "a.md")}`, CLOSE],
  leak: [xml("read", "path", "a.md"), CLOSE],
  unclosed: [OPEN, "\n<function=read>\n<parameter=path>\na.md\n</function>\n", CLOSE],
  empty: [],
  prose: Array.from({ length: 40 }, (_, at) => ` word${at};`),
};

/** One faulty reply for each cue, and a good call once the model is asked again. The stubborn one never learns. */
export const FAULTS_SCRIPT = [
  NO_TASK,
  ...Object.entries(REPLIES).map(([name, says]) => ({ cue: cueFor(name), rank: 2, says })),
  ...afterHiddenMessage(3, call("read", '{"path": "retried.md"}')),
  { cue: cueFor("stubborn"), rank: 4, says: TRAILING_COMMA },
];

/** The files that an agent has made once it has finished its task. */
export const STEPS = ["first", "second"];

/**
 * A task for an agent with this shell tool. The model leaks its first call as text. It loses the second, to a trailing
 * comma or by saying nothing, and gets it right when it is asked again. Each command prints the next cue.
 */
export function taskScript([tool, key], task, hasGrammar) {
  const command = (step) => `touch ${step} && printf @@%s@@ ${step}`;
  const second = (end) => call(tool, `{"${key}": "${command("second")}"${end}}`);
  return [
    NO_TASK,
    { cue: task, rank: 2, says: [xml(tool, key, command("first")), CLOSE] },
    { cue: cueFor("first"), rank: 3, says: hasGrammar ? [] : second(",") },
    ...afterHiddenMessage(4, second("")),
    { cue: cueFor("second"), rank: 5, says: ["All done."] },
  ];
}
