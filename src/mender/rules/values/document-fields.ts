import { Kind } from "../../../schema/kinds.js";
import { wordsOf } from "../../../text/words.js";
import type { Site } from "../types.js";

const DOCUMENT_WORD = /^(?:contents?|body|text|data|json|payload)$/;

/** Whether a container sent for this string may be the JSON that it was meant to hold, as for a file's content. */
export function mayHoldJson({ name, shape }: Pick<Site, "name" | "shape">): boolean {
  return shape.admits(Kind.string) && DOCUMENT_WORD.test(wordsOf(name).at(-1) ?? "");
}
