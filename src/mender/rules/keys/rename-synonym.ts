import { has, isEmpty } from "../../../json/values.js";
import type { Field, Shape } from "../../../schema/shape.js";
import { foldKey } from "../../../syntax/key-spelling.js";
import { wordsOf } from "../../../text/words.js";
import type { Rule } from "../types.js";
import { renameMembers } from "./members.js";

/** Names for the very same thing. */
const EXACT_SYNONYMS = [
  ["command", "cmd"],
  ["cwd", "workdir", "workingdir", "workingdirectory"],
  ["directory", "dir"],
  ["oldtext", "oldstring", "oldstr"],
  ["newtext", "newstring", "newstr"],
];

/** Near enough only when the call cannot run without the field: an optional `path` may be a folder to search. */
const NEAR_SYNONYMS = [
  ["path", "filepath", "file", "filename", "absolutepath", "targetfile"],
  ["path", "directory", "dir", "dirpath", "directorypath", "folder"],
  ["paths", "filepaths", "files", "filenames"],
  ["content", "contents", "filecontent", "filecontents", "filetext"],
  ["content", "text"],
  ["query", "q", "searchquery", "searchterm"],
  ["pattern", "regex"],
  ["url", "uri"],
];

const FOLDER_WORD = /^(?:(?:mk|rm)?dirs?|director(?:y|ies)|folders?)$/;
const WALKS_FOLDERS = /\b(?:ls|list|tree|walk|glob|grep|search|find|cd)\b/;
const TAKES_REGEX = /\b(?:\w*grep|rg|regexp?|regular expression)\b/;

/**
 * A key may say more than its synonym: a `path` need not be a folder, nor a `pattern` a regular expression. Then the
 * tool's name or the field's description must agree. The first thing that they name counts.
 */
function meansTheSame(sent: string, { name, shape }: Field, toolName: string): boolean {
  const words = wordsOf(`${toolName} ${shape.keyword("description") ?? ""}`);
  const said = words.join(" ");
  if (sent === "regex") return TAKES_REGEX.test(said.replace(/\bglob\b.*/, ""));
  if (foldKey(name) !== "path" || /\b(?:file|directory|folder) or (?:a )?(?:file|dir|folder)/.test(said)) return true;
  const named = words.find((word) => word === "file" || FOLDER_WORD.test(word));
  if (sent.includes("file")) return named === undefined || named === "file";
  return !/^(?:dir|folder)/.test(sent) || (named === undefined ? WALKS_FOLDERS.test(said) : named !== "file");
}

function areSynonyms(groups: string[][], a: string, b: string): boolean {
  return groups.some((group) => group.includes(a) && group.includes(b));
}

const SYNONYMS = [...EXACT_SYNONYMS, ...NEAR_SYNONYMS];
const KNOWN = new Set(SYNONYMS.flat());

function synonymOf(key: string, shape: Shape, toolName: string): Field | undefined {
  const sent = shape.isStray(key) ? foldKey(key) : "";
  if (!KNOWN.has(sent)) return undefined;
  const [field, ...rivals] = [...shape.fields.values()].filter(({ name }) =>
    areSynonyms(SYNONYMS, sent, foldKey(name)),
  );
  if (!field || rivals.length > 0 || !meansTheSame(sent, field, toolName)) return undefined;
  return field.required || areSynonyms(EXACT_SYNONYMS, sent, foldKey(field.name)) ? field : undefined;
}

export const renameSynonym: Rule = {
  name: "rename-synonym",
  description: "Renames a key that is a well-known synonym of a declared one.",
  advice: "use the keys that the schema declares",
  forAuthors: ["send the key %", "use that name"],
  inspectKey(key, object, shape, _place, { toolName }) {
    const field = synonymOf(key, shape, toolName);
    // The tool loses nothing by ignoring an empty value.
    return field && !has(object, field.name) && !isEmpty(object[key]) ? { code: "misspelled-key" } : undefined;
  },
  rewrite: (members, { shape }, { toolName }) =>
    renameMembers(members, ({ key }) => synonymOf(key, shape, toolName)?.name),
};
