import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { isObject } from "../../json/values.js";
import { MAX_PAYLOAD } from "../../mender/snapshot.js";
import { messagesOf, type Request } from "../../net/json-rpc.js";

// Parsing rounds a long id and drops a repeated key, so a stored call needs the text that it came as.

const finders = new WeakMap<object, () => string | undefined>();

export function rememberSource(payload: unknown, text: string): void {
  if (text.length > 2 * MAX_PAYLOAD) return;
  for (const [index, message] of messagesOf(payload).entries()) {
    if (isObject(message)) finders.set(message, () => argumentText(text, Array.isArray(payload) ? [index] : []));
  }
}

function argumentText(text: string, pathToMessage: number[]): string | undefined {
  const tree = parseTree(text);
  const node = tree && findNodeAtLocation(tree, [...pathToMessage, "params", "arguments"]);
  return node?.type === "object" ? text.slice(node.offset, node.offset + node.length) : undefined;
}

/** Undefined for a request that was never text here, as in `withRepair`. */
export function argumentTextFinder(request: Request): (() => string | undefined) | undefined {
  return finders.get(request);
}
