import { expect, test } from "vitest";
import { WORDINGS } from "../../src/agents/index.js";
import { causeOfFailure, endingOf } from "../../src/history/ending.js";

const causeOf = (name, text, args = {}) => causeOfFailure({ name, arguments: args }, text, WORDINGS);

/** How agents frame a command's output. */
const FRAMES = [
  (output) => `Exit code 2\n${output}`,
  (output) => `${output}\n\nCommand exited with code 2`,
  (output) => `Chunk ID: 1a\nProcess exited with code 2\nOutput:\n${output}\n`,
  (output) => `Command: x\nDirectory: (root)\nOutput: ${output}\nError: (none)\nExit Code: 2`,
  (output) => `${"a line of output\r\n".repeat(2000)}${output}\r\n`,
];

test.each([
  ["shell-syntax", '/bin/sh: 1: Syntax error: "(" unexpected'],
  ["shell-syntax", "sh: 1: set: Illegal option -o pipefail"],
  ["shell-syntax", "/bin/sh: 3: [[: not found"],
  ["shell-syntax", "sh: 1: Bad substitution"],
  ["shell-syntax", "bash: -c: line 2: unexpected EOF while looking for matching `''"],
  ["shell-syntax", "zsh:1: parse error near `)'"],
  ["command-not-found", "bash: line 1: jq: command not found"],
  ["command-not-found", "/bin/sh: 1: jq: not found"],
  ["command-not-found", "zsh:1: command not found: jq"],
  ["command-not-found", "env: 'ruby': No such file or directory"],
  ["file-not-found", "sed: can't read a.ts: No such file or directory"],
  ["file-not-found", "/bin/sh: 1: cd: can't cd to web"],
  ["file-not-found", "python3: can't open file 'a.py': [Errno 2] No such file or directory"],
  ["file-not-found", "fatal: not a git repository (or any of the parent directories): .git"],
  ["file-not-found", "error: could not find `Cargo.toml` in `/app` or any parent directory"],
  ["bad-pattern", "rg: regex parse error:\n    (?:a()\nerror: unclosed group"],
  ["bad-pattern", "grep: Unmatched ( or \\("],
  ["bad-pattern", "grep: missing closing parenthesis"],
  ["timeout", "command timed out after 2012 milliseconds"],
  ["denied", "[Request interrupted by user for tool use]"],
  ["command-failed", ""],
  // What a command prints is not about the command.
  ["command-failed", "cat: a: No such file or directory\n2 failed, 9 passed"],
  ["command-failed", "Error: ENOENT: no such file or directory, open 'a'\n    at main (a.js:1)"],
  ["command-failed", 'src/a.ts:12: throw new Error("No such file or directory")'],
  ["command-failed", "a.c:1:10: fatal error: b.h: No such file or directory"],
  ["command-failed", "SyntaxError: Unexpected token ')'"],
  ["command-failed", "error: 3 matches of the string, and permission denied"],
])("%s: a command that prints %j, in any agent's frame", (cause, output) => {
  expect(FRAMES.map((frame) => causeOf("run", frame(output), { command: "x" }))).toEqual(FRAMES.map(() => cause));
});

const script = (error) => `Script failed\nWall time 0.3 seconds\nOutput:\n\nScript error:\n${error}`;

const TOOL_ERRORS = [
  ["invalid-call", 'Validation failed for tool "bash":\n  - command: is required', "bash"],
  ["invalid-call", "MCP error -32602: Input validation error: path not found in arguments", "exec"],
  ["invalid-call", "Offset 90 is beyond end of file (12 lines total)"],
  ["edit-mismatch", "Could not find edits[1] in timed out.md. The oldText must match exactly."],
  [
    "edit-mismatch",
    "<tool_use_error>String to replace not found in file.\nString: 2 matches, aborted</tool_use_error>",
  ],
  ["edit-mismatch", "apply_patch verification failed: Failed to find expected lines in a.ts:\nFile not found"],
  ["edit-mismatch", "Error: Could not find exact match for edit:\nno changes made"],
  ["edit-ambiguous", "Found 3 occurrences of the text in a.ts. The text must be unique."],
  ["edit-ambiguous", "edits[0] and edits[1] overlap in a.ts."],
  ["edit-ambiguous", "Found multiple matches for oldString."],
  ["edit-no-change", "No changes made to a.ts. The replacement produced identical content."],
  ["not-read", "You must read file /a.ts before overwriting it."],
  ["file-not-found", "Could not edit file: a.ts. Error code: ENOENT."],
  ["file-not-found", "EISDIR: illegal operation on a directory, read"],
  ["file-not-found", "Path not found: /app/lib"],
  ["file-not-found", "Working directory does not exist: /gone\nCannot execute bash commands.", "bash"],
  ["bad-pattern", "rg: regex parse error:\n  (", "grep"],
  ["timeout", "still building\n\nCommand timed out after 30 seconds", "bash"],
  ["timeout", "up\n\nCommand timed out after 9 seconds. The shell exited with code 0 after 1 seconds, but", "bash"],
  ["timeout", script("Script timed out: Execution timed out after 300 ms"), "codemode"],
  ["command-failed", script("Error: ENOENT: no such file\n    at <anonymous> (codemode.js:1:25)"), "codemode"],
  ["invalid-call", script("SyntaxError: unexpected token in expression: '}'\n    at codemode.js:2:1"), "codemode"],
  ["invalid-call", script("TypeError: tools.nope does not exist. Available: read"), "codemode"],
  ["invalid-call", "@options must be valid JSON with supported fields", "codemode"],
  ["invalid-call", "oldText must not be empty in a.txt."],
  ["invalid-call", "Invalid timeout: must be a finite number of seconds", "bash"],
  ["invalid-call", "The argument 'args[1]' must be a string without null bytes. Received 'a'", "bash"],
  ["bad-pattern", 'rg: the literal "\\n" is not allowed in a regex\n\nConsider enabling multiline mode', "grep"],
  ["bad-pattern", "[fd error]: error parsing glob '[a': unclosed character class; missing ']'", "find"],
  ["file-not-found", "[fd error]: Search path '/app/lib' is not a directory.", "find"],
  ["file-not-found", "EEXIST: file already exists, mkdir '/app/a.txt'", "write"],
  ["file-not-found", "ENAMETOOLONG: name too long, access '/app/aaaa'", "read"],
  ["denied", "still building\n\nCommand aborted", "bash"],
  ["denied", "Dangerous command blocked (no UI for confirmation)", "bash"],
  ["denied", 'Path ".env" is protected', "write"],
  ["timeout", "MCP error -32001: Request timed out"],
  ["denied", "The user rejected permission to use this specific tool call.", "bash"],
  ["denied", "Error: Access denied - path outside allowed directories: /etc"],
  ["other", "Error: the ticket is closed\nFile not found is its title"],
  ["other", "ENOENT: no such file or directory, posix_spawn '/opt/agent'"],
];

test.each(TOOL_ERRORS.map(([cause, text, name = "edit"]) => [cause, text, name]))(
  "%s: %j, also where the API has no error flag",
  (cause, text, name) => {
    expect(causeOf(name, text)).toBe(cause);
    const call = { name, arguments: name === "bash" ? { command: "make" } : {}, result: { text, isError: undefined } };
    expect(endingOf(call, WORDINGS).state).toBe("failed");
  },
);

test("a patch that ran as a command is judged by what follows the header", () => {
  const patch = "*** Begin Patch\n*** Update File: a.ts\n*** End Patch";
  const text = "Exit code: 1\nOutput:\nFailed to find expected lines in a.ts";
  expect(causeOf("shell", text, { command: ["apply_patch", patch] })).toBe("edit-mismatch");
});

test("a file that tells of such errors is no failure", () => {
  for (const [, text] of TOOL_ERRORS) {
    const result = { text: `# Errors\n${text}`, isError: undefined };
    expect(endingOf({ name: "read", arguments: { path: "notes.md" }, result }, WORDINGS).state).toBe("succeeded");
  }
});
