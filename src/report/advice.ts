/** What a cause means, and what to do about it. Code stands between backticks. */
export type Advice = readonly [meaning: string, remedy?: string];

export const CAUSE_ADVICE: Record<string, Advice> = {
  "invalid-call": [
    "The call's name or arguments were refused.",
    "`toolmend replay` shows which of these a rule repairs, and `toolmend suggest` learns more.",
  ],
  "edit-mismatch": [
    "The text to replace was not in the file.",
    "Tell the model to read the lines just before it edits them, and to quote few.",
  ],
  "edit-ambiguous": [
    "The text to replace fits several places.",
    "Tell the model to include the lines around it, or to replace all.",
  ],
  "edit-no-change": ["The old and the new text were the same.", "If that repeats, the model is lost: start afresh."],
  "not-read": [
    "The file had not been read, or had changed since.",
    "Tell the model to read a file before it changes it.",
  ],
  "file-not-found": [
    "The model guessed a path, or was in the wrong folder.",
    "Describe the project's layout in the model's instructions.",
  ],
  "bad-pattern": ["A search pattern did not parse.", "Tell the model to search for plain text, as with `rg -F`."],
  "shell-syntax": [
    "The shell could not parse the command.",
    "Have the agent use bash, or tell the model which shell it has.",
  ],
  "command-not-found": ["The program is not installed.", "Install it, or say in the instructions what to use instead."],
  timeout: ["The call ran out of time.", "Raise the tool's limit, or have long commands run in the background."],
  denied: [
    "The user or a policy stopped the call, or it was cancelled.",
    "If you always refuse it, say so in the instructions.",
  ],
  "command-failed": ["The command ran and failed, as failing tests do, which is part of the work."],
  other: ["The error is of no known kind.", "Read the tool's own words, in the stored calls of `toolmend dashboard`."],
  unknown: ["These errors were counted by an older toolmend, which recorded no cause."],
};

export const REPLY_ADVICE: Record<string, Advice> = {
  unparsed: ["The server could not parse the model's call.", "Check its chat template and tool parser."],
  empty: ["The reply held no text and no call, as when a server drops a call that it cannot parse."],
  broken: ["The stream broke off, or carried the provider's failure."],
  "no-call": ["A call was required, and none came.", "The server may ignore `tool_choice`."],
  refused: ["The server refused the request for its tools or its past calls."],
  overflow: ["The prompt was too long for the model.", "Raise its window, or use `--mask-above`."],
  truncated: ["The server cut the prompt in silence.", "Raise its window; on Ollama that is `OLLAMA_CONTEXT_LENGTH`."],
};
