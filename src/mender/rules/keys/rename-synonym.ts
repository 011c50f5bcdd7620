import { has, isEmpty } from "../../../json/values.js";
import type { Field, Shape } from "../../../schema/shape.js";
import { foldKey } from "../../../syntax/key-spelling.js";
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

function areSynonyms(groups: string[][], a: string, b: string): boolean {
  return groups.some((group) => group.includes(a) && group.includes(b));
}

const SYNONYMS = [...EXACT_SYNONYMS, ...NEAR_SYNONYMS];
const KNOWN = new Set(SYNONYMS.flat());

function synonymOf(key: string, shape: Shape): Field | undefined {
  const sent = shape.isStray(key) ? foldKey(key) : "";
  if (!KNOWN.has(sent)) return undefined;
  const [field, ...rivals] = [...shape.fields.values()].filter(({ name }) =>
    areSynonyms(SYNONYMS, sent, foldKey(name)),
  );
  if (!field || rivals.length > 0) return undefined;
  return field.required || areSynonyms(EXACT_SYNONYMS, sent, foldKey(field.name)) ? field : undefined;
}

export const renameSynonym: Rule = {
  name: "rename-synonym",
  description: "Renames a key that is a well-known synonym of a declared one.",
  advice: "use the keys that the schema declares",
  forAuthors: ["send the key %", "use that name"],
  inspectKey(key, object, shape) {
    const field = synonymOf(key, shape);
    // The tool loses nothing by ignoring an empty value.
    return field && !has(object, field.name) && !isEmpty(object[key]) ? { code: "misspelled-key" } : undefined;
  },
  rewrite: (members, { shape }) => renameMembers(members, ({ key }) => synonymOf(key, shape)?.name),
};
