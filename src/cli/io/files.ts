import { readFileSync, statSync } from "node:fs";
import { type ParseError, parse } from "jsonc-parser";
import { tryParseJson } from "../../json/values.js";
import { describeJsonError } from "../../report/json-error.js";
import { errorText } from "../../text/display.js";

const MAX_FILE_BYTES = 64 * 1024 * 1024;

const CAUSES: Record<string, string> = {
  ENOENT: "no such file",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
  ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8 text; save it as UTF-8",
};

export function causeOf(error: unknown): string {
  return CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? errorText(error);
}

/** With any byte-order mark left in, for a file that is to be written back. */
export function readText(path: string): string {
  try {
    if (statSync(path).size > MAX_FILE_BYTES) throw new Error("it is larger than the limit of 64 MiB");
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
  } catch (error) {
    throw new Error(`cannot read ${path}: ${causeOf(error)}`);
  }
}

/** JSON, with comments and trailing commas allowed. */
export function readJson(path: string): unknown {
  const text = readText(path).replace(/^\uFEFF/, "");
  const errors: ParseError[] = [];
  const value: unknown = tryParseJson(text) ?? parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) throw new Error(`${path}: ${describeJsonError(text, error)}`);
  return value;
}
