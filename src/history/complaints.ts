import type { ByCause, FailureCause } from "./causes.js";

// How shells, programs and tools at large word each cause. What only one agent says is in that agent's folder.

type Table = [FailureCause, RegExp][];

function table(wordings: ByCause<RegExp[]>, flags: string): Table {
  return Object.entries(wordings).map(([cause, patterns]) => [
    cause as FailureCause,
    new RegExp(patterns.map(({ source }) => source).join("|"), flags),
  ]);
}

/** How a shell begins a line: `bash: line 1: `, `/bin/sh: 1: `, `zsh:1: `, `(eval):cd:1: `. */
const SHELL = String.raw`^(?:(?:\S*/)?-?(?:ba|da|a|z|k|fi)?sh|\(eval\)):`;
/** A program puts its own name before a complaint. A search's hit has a line number there, and a crash a word of alarm. */
const PROGRAM = String.raw`^(?!\w*(?:error|exception|warning)\b)(?:/[\w./-]*/)?[\w+-]+(?:\.\d+)?:(?!\d)`;

/** The words of ripgrep and fd, which reach us from a command and from the search tools that run them. */
const BAD_SEARCH =
  /regex parse error|error parsing glob|pcre2: error compiling|the literal .* is not allowed in a regex|compiled regex exceeds/;

const after = (start: string, words: RegExp): RegExp => new RegExp(`${start}.*(?:${words.source})`);

/** Lines of a command's output. They are narrow, since a command may print anything. */
export const COMMAND_COMPLAINTS = table(
  {
    timeout: [/^(?:error: )?(?:the )?(?:command|process|execution) (?:has )?timed out\b/],
    "bad-pattern": [
      new RegExp(String.raw`^(?:rg: |\[fd error\]: )?(?:${BAD_SEARCH.source})`),
      /^grep: missing (?:closing parenthesis|terminating \])/,
      after(
        "^(?:[ef]?grep|g?sed|[gm]?awk|fatal):",
        /unmatched|unbalanced|not balanced|unterminated|unknown option to .s|trailing backslash|repetition-operator|invalid (?:preceding reg|regular exp|range end|back ?reference|content of)/,
      ),
    ],
    "shell-syntax": [
      after(SHELL, /syntax error|parse error|unexpected (?:eof|operator)|unmatched|bad (?:substitution|pattern|math)/),
      // What only bash understands, run by a plain `sh`.
      after(SHELL, /illegal option|bad (?:option|fd number|for loop)|(?:\[\[|source|shopt|declare|pushd): not found/),
      after(SHELL, /here-document .* end-of-file|(?:unary|binary) operator expected|ambiguous redirect/),
      /^ *(?:\+ CategoryInfo\s*: )?ParserError:/,
    ],
    "command-not-found": [
      after(SHELL, /command not found|: not found$|unknown command/),
      /^\S+: (?:line \d+: |\d+: )?\S+: (?:command )?not found$/,
      /^(?:\S*\/)?(?:env|xargs|timeout): .*no such file or directory/,
      /is not recognized as (?:an internal or external command|(?:the|a) name of a cmdlet)/,
    ],
    "file-not-found": [
      after(
        SHELL,
        /no such file|can't cd to|cannot open|no matches found|directory nonexistent|(?:is|not) a directory/,
      ),
      after(PROGRAM, /no such file or directory|(?:is|not) a directory(?: \(os error \d+\))?$/),
      /^(?:fatal|error): (?:pathspec .* did not match|path .* does not exist|not a git repository)/,
      /^\S+ ?: cannot find path .* because it does not exist/,
      // A build tool in the wrong folder.
      /^error: could not find `Cargo\.toml`|^go: .*(?:go\.mod file not found|cannot find main module)/,
      /^npm (?:error|ERR!) enoent .*package\.json|^make: .*no makefile found/,
    ],
  },
  "im",
);

/** The first line of an error from a tool that runs no command. That line is the tool's own, so these can be wide. */
export const TOOL_COMPLAINTS = table(
  {
    "not-read": [
      /\b(?:not (?:yet )?been (?:fully )?read|must (?:first )?read|read it first|(?:modified|changed) since)\b/,
    ],
    "edit-no-change": [/\bno changes? (?:to|were|was|made)\b|\b(?:old|new)\w* .* (?:are|is) (?:identical|the same)/],
    "edit-ambiguous": [/\b(?:[2-9]|\d\d+|multiple) (?:exact )?(?:matches|occurrences)\b|\bold\w* .*not unique/],
    "edit-mismatch": [
      /\b(?:not|failed to|unable to) find (?:the |an? )?(?:exact|expected lines|context|old|match|string|text)/,
      /\b(?:old_?(?:str|text)\w*|to replace|search (?:block|text|string))\b.*(?:not found|not match|not appear)/,
      /\b0 occurrences\b|\bno match found for|\bhunk .*failed|patch does not apply/,
    ],
    "bad-pattern": [BAD_SEARCH, /error parsing regex|\binvalid (?:regex|regular expression|glob|pattern)/],
    // What cannot be spawned is the tool's own program, which the model did not name.
    "file-not-found": [
      /^(?!.*spawn).*(?:\bE(?:NOENT|ISDIR|NOTDIR|NAMETOOLONG|LOOP)\b|no such file|FileNotFound|\b(?:is|not) a directory)/,
      /\b(?:file|path|directory|folder)\b(?: \S+)? (?:was )?(?:not found|does not exist|doesn't exist)/,
      // A file stands where the path has a folder.
      /\bEEXIST: file already exists, mkdir /,
    ],
    timeout: [/\btimed out\b|\bETIMEDOUT\b|\btimeout ?error|\b(?:timeout(?: of)?(?: \d+ ?m?s)?|deadline) exceeded/],
    denied: [
      /\b(?:denied|declined|forbidden|unauthori[sz]ed|not permitted|EACCES|EPERM|cancell?ed|aborted|interrupted)\b/,
      /\b(?:rejected|blocked) by\b|\boutside (?:of )?(?:the )?(?:allowed|workspace|project|sandbox)/,
    ],
    "invalid-call": [
      /\binvalid (?:arguments?|input|param(?:eter)?s?|json|patch|hunk)\b|\bvalidation (?:errors?|failed)\b/,
      /\bmissing (?:\d+ )?required\b|\b(?:unknown|no such) tool\b|\btool \S+ not found/,
    ],
  },
  "i",
);

/** How the MCP SDKs and the AI SDK begin when they do not run a tool, whatever that would have done. */
export const REFUSED_CALL =
  /^(?:MCP error -32602: )?(?:input validation error|invalid (?:arguments|input) for tool|tool \S+ not found|unknown tool)/i;
