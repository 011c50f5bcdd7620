import type { JsonObject } from "../json/values.js";
import { asObject, canonicalJson, tryParseJson } from "../json/values.js";
import { isPathName } from "../schema/path-fields.js";
import { wordsOf } from "../text/words.js";
import type { Call } from "./types.js";

/** What a call did, as far as its name and arguments tell. It words stubs and handoffs, and decides no repair. */
export interface Action {
  /** `look` is a command that only shows something, such as `cat` or `git status`. */
  kind: "command" | "look" | "read" | "change" | "other";
  /** The command, the files, or whatever else the call is about. Empty if no argument says. */
  subjects: string[];
  fields: JsonObject;
}

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));

const CHANGING_WORDS = words(
  "write edit multiedit create patch replace insert append update save delete remove move rename",
);
const READING_WORDS = words("read view cat open");
const COMMAND_KEYS = ["command", "cmd", "script"];
const SUBJECT_WORDS = words("pattern query url uri id name title description");
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const SHELL_WRAPPER = /^(?:\S*\/)?(?:ba|z)?sh -l?c /;
const LOOKING_COMMAND =
  /^(?:cat|ls|head|tail|grep|rg|wc|nl|pwd|tree|stat|which|cd|echo|sed -n|git (?:status|diff|log|show|grep)|find)(?:\s|$)/;
/** A redirection to a file, a substitution, or `find` with an action. */
const MAY_CHANGE = />(?!&|\s*\/dev\/null)|\$\(|`|\s-(?:exec|delete|ok|i\b)/;
const LAST_LINES = / ?\| ?tail(?: -(?:n ?)?\d+)?$/;

const isScalar = (value: unknown): boolean => (typeof value === "string" && value !== "") || typeof value === "number";

function scalarsUnder(fields: JsonObject, isKey: (key: string) => boolean): string[] {
  return Object.keys(fields)
    .filter(isKey)
    .flatMap((key) => [fields[key]].flat().filter(isScalar).map(String));
}

/** A patch names its files inside its text, which may itself be inside a shell command. */
function patchedFiles(texts: readonly unknown[]): string[] {
  return texts.flatMap((text) =>
    typeof text === "string" && text.includes("*** Begin Patch")
      ? Array.from(text.matchAll(PATCHED_FILE), ([, file]) => (file as string).trim())
      : [],
  );
}

const withoutQuoted = (line: string): string => line.replace(/'[^']*'|"[^"$`]*"/g, "x");
const commandsIn = (line: string): string[] => line.split(/&&|\|\||[|;\n]/).map((command) => command.trim());

function onlyLooks(line: string): boolean {
  const unquoted = withoutQuoted(line);
  return !MAY_CHANGE.test(unquoted) && commandsIn(unquoted).every((command) => LOOKING_COMMAND.test(command));
}

/** The first word of each command in a shell line. */
export function programsIn(line: string): string[] {
  return commandsIn(withoutQuoted(line)).flatMap((command) => command.split(" ", 1));
}

function fileKind(verbs: readonly string[]): "read" | "change" | undefined {
  if (verbs.some((word) => CHANGING_WORDS.has(word))) return "change";
  return verbs.some((word) => READING_WORDS.has(word)) ? "read" : undefined;
}

export function actionOf({ name, arguments: args }: Call): Action {
  const fields = asObject(typeof args === "string" ? tryParseJson(args) : args);
  const command = scalarsUnder(fields, (key) => COMMAND_KEYS.includes(key)).join(" ");
  const paths = scalarsUnder(fields, isPathName);
  const nameWords = wordsOf(name);

  const isPatch = nameWords.includes("patch") || command.includes("apply_patch");
  const patched = isPatch ? patchedFiles([args, ...Object.values(fields).flat()]) : [];
  if (patched.length > 0) return { kind: "change", subjects: patched, fields };
  // An editor may take its verb as an argument: `{"command": "view", "path": "a.ts"}`.
  const kind = paths.length > 0 && fileKind(nameWords) && (fileKind(wordsOf(command)) ?? fileKind(nameWords));
  if (kind) return { kind, subjects: paths, fields };
  const line = command.replace(SHELL_WRAPPER, "");
  if (line) return { kind: onlyLooks(line) ? "look" : "command", subjects: [line], fields };
  const named = scalarsUnder(fields, (key) => SUBJECT_WORDS.has(wordsOf(key).at(-1) ?? ""));
  return { kind: "other", subjects: [...named, ...paths], fields };
}

/** The folder that a command ran in, if the call names one. */
export function folderOf({ kind, fields }: Action): string | undefined {
  return kind === "command" || kind === "look" ? scalarsUnder(fields, isPathName)[0] : undefined;
}

/**
 * Keys that calls share when they try to do the same thing: the call's own, then any wider one that covers it.
 * `make` covers `make | tail -5`, but not the other way round, since the pipe hides the exit code.
 */
export function goalsOf(call: Call, action: Action): [own: string, ...wider: string[]] {
  const { kind, subjects, fields } = action;
  if (subjects.length === 0)
    return [canonicalJson([call.name, Object.keys(fields).length > 0 ? fields : call.arguments])];
  const key = (what: unknown): string => JSON.stringify([kind === "other" ? call.name : kind, what, folderOf(action)]);
  if (kind !== "command") return [key(subjects)];
  const line = subjects.join(" ").replaceAll(" 2>&1", "").trim();
  const whole = line.replace(LAST_LINES, "");
  return whole === line ? [key(line)] : [key(`${whole} | tail`), key(whole)];
}
