import { wordsOf } from "../text/words.js";

const PATH_WORD = /^(?:(?:file|dir|path)(?:path|name)?s?|director(?:y|ies)|folders?|cwd|workdir)$/;
/** These lead through data, where quotes, backticks and brackets are syntax: `jsonPath`, `field_path`. */
const DATA_WORDS = new Set("json jq jmes x field property attribute column".split(" "));
const DATA_TOOL_WORD = /^(?:jq|yq|jmes\w*|xpath|json\w*|yaml|pointer|keys?|fields?|property)$/;
const FILE_WORD = /^(?:(?:file|dir)(?:path|name)?s?|director(?:y|ies)|folders?|cwd|workdir|filesystem|fs)$/;
const FILE_VERBS = new Set("read write edit editor view ls glob grep cat mkdir rm mv cp".split(" "));
/** A closed list, since `config.path` and `args.dest` are variables. */
const FILE_ENDINGS = new Set(
  `c cc cfg conf cpp cs css csv docx env gif go gz h hpp htm html ini ipynb java jpeg jpg js json jsonl jsx kt lock log
   lua md mdx mjs cjs pdf php png py rb rs rst scss sh sql svg swift tex tf toml ts tsv tsx txt vue xlsx xml yaml yml zip`.split(
    /\s+/,
  ),
);

/** Only a name's end counts: `filePath` and `file_name` are paths, `profile` and `file_text` are not. */
export function isPathName(name: string): boolean {
  const words = wordsOf(name);
  if (/^paths?$/.test(words.at(-1) ?? "") && DATA_WORDS.has(words.at(-2) ?? "")) return false;
  return PATH_WORD.test(words.at(-1) ?? "") || /^(?:file|dir)names?$/.test(words.slice(-2).join(""));
}

export function looksLikeFile(word: string): boolean {
  return word.includes("/") ? /\p{L}/u.test(word) : FILE_ENDINGS.has(/\.(\w+)$/.exec(word)?.[1] ?? "");
}

/** Whether a path field surely names a file or a folder. A bare `path` may also lead through data, or be a command line. */
export function namesFile(field: string, toolName: string, description: string): boolean {
  if (wordsOf(field).some((word) => FILE_WORD.test(word))) return true;
  // The first thing named counts: "the file that holds the JSON", but "a JSON path into the file".
  const named = wordsOf(description.replace(/\b(?:json|yaml) file/gi, "file")).find(
    (word) => FILE_WORD.test(word) || DATA_TOOL_WORD.test(word),
  );
  if (named !== undefined) return FILE_WORD.test(named);
  const words = wordsOf(toolName);
  return (
    words.some((word) => FILE_WORD.test(word) || FILE_VERBS.has(word)) &&
    !words.some((word) => DATA_TOOL_WORD.test(word))
  );
}
