// The markup that chat templates put round tool calls. Leaked calls are found by it, and rules strip it from values.

export interface Frame {
  readonly openers: readonly string[];
  readonly closers: readonly string[];
}

/** Servers and terminals turn DeepSeek's wide bars into plain ones. */
function deepseekToken(name: string): string[] {
  return [`<｜${name}｜>`, `<|${name}|>`, `<|${name.replaceAll("▁", "_")}|>`];
}

/** Each way in which a DSML tag begins, after its `<` or `</`. */
export const DSML_MARKS = ["｜DSML｜", "｜｜DSML｜｜", "|DSML|", "||DSML||", "‖DSML‖"].flatMap((mark) => [
  mark,
  `${mark} `,
]);

/** Claude's tags may have this namespace. */
export const CLAUDE_MARK = "antml:";

/** MiniMax M3 writes this before each tag. */
export const MINIMAX_MARK = "]<]minimax[>[";

function tags(...names: string[]): Frame {
  return { openers: names.map((name) => `<${name}>`), closers: names.map((name) => `</${name}>`) };
}

/** What stands round one call, or round all the calls of a reply. */
export const FRAMES = {
  hermes: tags("tool_call", "seed:tool_call"),
  invoke: tags("function_calls", "tool_calls", "minimax:tool_call", `${CLAUDE_MARK}function_calls`),
  dsml: tags(...DSML_MARKS.flatMap((mark) => ["tool_calls", "function_calls", "calls"].map((name) => mark + name))),
  minimax: { openers: [`${MINIMAX_MARK}<tool_call>`], closers: [`${MINIMAX_MARK}</tool_call>`] },
  deepseek: {
    openers: ["tool▁calls▁begin", "tool▁call▁begin"].flatMap(deepseekToken),
    closers: ["tool▁calls▁end", "tool▁call▁end"].flatMap(deepseekToken),
  },
  kimi: {
    openers: [
      "<|tool_calls_section_begin|>",
      "<|tool_call_section_begin|>",
      "<|tool_call_begin|>",
      "<|open|>tools<|sep|>",
    ],
    closers: ["<|tool_calls_section_end|>", "<|tool_call_section_end|>", "<|tool_call_end|>", "<|close|>tools<|sep|>"],
  },
  mistral: { openers: ["[TOOL_CALLS]"], closers: [] },
  llama: { openers: ["<|python_tag|>"], closers: ["<|eom_id|>"] },
  pythonic: { openers: ["<|tool_call_start|>"], closers: ["<|tool_call_end|>"] },
  gemma: { openers: ["<|tool_call>", "<start_function_call>"], closers: ["<tool_call|>", "<end_function_call>"] },
  harmony: { openers: [], closers: ["<|call|>"] },
} as const satisfies Record<string, Frame>;

export const DEEPSEEK_SEPARATORS = deepseekToken("tool▁sep");

export const FRAME_OPENERS = Object.values(FRAMES).flatMap(({ openers }) => openers);
export const FRAME_CLOSERS = Object.values(FRAMES).flatMap(({ closers }) => closers);

/** What Gemma puts on each side of a string. */
export const GEMMA_QUOTES = ['<|"|>', "<escape>"] as const;

const REASONING_TAGS = tags("think", "thinking", "seed:think", "mm:think");

export const START_OF_REASONING = [
  ...REASONING_TAGS.openers,
  ...["[THINK]", "<|channel>thought", "<|channel|>analysis<|message|>", "◁think▷", "<|open|>think<|sep|>"],
];

export const END_OF_REASONING = [
  ...REASONING_TAGS.closers,
  ...["[/THINK]", "<channel|>", "◁/think▷", "<|close|>think<|sep|>"],
];

/** These end a stretch of words, be it reasoning or answer, and calls may follow. */
export const END_OF_PROSE = ["<|end|>", "<|close|>response<|sep|>"];

/** These only end the turn, and may follow a reply's last call. */
export const END_OF_TURN = [
  ...["<|im_end|>", "<|eot_id|>", "<|endoftext|>", "<|observation|>", "</s>", "<eos>", "<end_of_turn>", "<turn|>"],
  ...["<|tool_response>", "<start_function_response>", ...deepseekToken("end▁of▁sentence"), "<|end_of_text|>"],
  ...["<|return|>", "<|close|>message<|sep|>", "<|end_of_msg|>", "<seed:eos>", "[e~["],
];

/** With one of these, a model goes on to make up its tool's answer or the user's. */
export const START_OF_OTHER_TURN = [
  ...["<function_results>", "<tool_response>", "<tool_result>", "<tool_response|>", "[TOOL_RESULTS]"],
  ...["<|im_start|>user", "<|im_start|>tool", "<|start|>user", "<|start|>functions.", "<start_of_turn>user"],
  ...["<|turn>user", "<|start_header_id|>user", "<|start_header_id|>ipython", "<|user|>"],
  ...["tool▁outputs▁begin", "tool▁output▁begin", "User"].flatMap(deepseekToken),
];

/** The source of a regular expression for any of these tokens. */
export function anyToken(tokens: readonly string[]): string {
  const longestFirst = [...new Set(tokens)].sort((a, b) => b.length - a.length);
  return `(?:${longestFirst.map((token) => token.replace(/[|[\]\\^$.*+?(){}]/g, "\\$&")).join("|")})`;
}
