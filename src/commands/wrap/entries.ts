import { findNodeAtLocation, type Node, type ParseError, parseTree } from "jsonc-parser";
import { describeJsonError } from "../../report/json-error.js";

/** A server in a client's config. */
export interface ServerEntry {
  key: string;
  node: Node;
  /** A string, or in opencode an array that holds the arguments too. */
  command: Node | undefined;
  args: Node | undefined;
  /** The command line, one node for each word. */
  words: Node[];
}

function membersOf(object: Node | undefined): [key: string, value: Node][] {
  const properties = object?.type === "object" ? (object.children ?? []) : [];
  return properties.flatMap(({ children: [key, value] = [] }) =>
    key && value?.type === "object" ? [[key.value, value]] : [],
  );
}

export function member(object: Node, ...path: string[]): Node | undefined {
  return findNodeAtLocation(object, path);
}

/** The servers of any known client's config. Throws for text that is not JSON with comments. */
export function findEntries(text: string): ServerEntry[] {
  const errors: ParseError[] = [];
  // A space in place of the byte-order mark keeps every offset true.
  const root = parseTree(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) throw new Error(describeJsonError(text, error));
  if (!root) return [];
  const lists = [
    member(root, "mcpServers"),
    member(root, "servers"),
    ...membersOf(member(root, "projects")).map(([, project]) => member(project, "mcpServers")),
  ];
  // Under `mcp` opencode 1 keeps its servers, opencode 2 and VS Code a list of them, and Gemini CLI its policy.
  const underMcp = membersOf(member(root, "mcp")).flatMap(([key, node]): [string, Node][] => {
    if (member(node, "command")?.type === "array" || member(node, "url")?.type === "string") return [[key, node]];
    return key === "servers" ? membersOf(node) : [];
  });
  return [...lists.flatMap(membersOf), ...underMcp].map(([key, node]) => {
    const [command, args] = [member(node, "command"), member(node, "args")];
    const words =
      command?.type === "array" ? (command.children ?? []) : command ? [command, ...(args?.children ?? [])] : [];
    return { key, node, command, args, words };
  });
}

/** Where the proxy's options start and the server's own command does, in an entry that `wrap` wrote. */
export function findProxy({ words }: ServerEntry): { options: number; server: number } | undefined {
  const [, script, command, firstOption] = words.map((word): unknown => word.value);
  const options = 5;
  const server = words.findIndex((word, index) => index >= options && word.value === "--") + 1;
  const isOurs = /[\\/]cli[\\/]main\.js$/.test(String(script)) && command === "proxy" && firstOption === "--server";
  return isOurs && server > 0 && server < words.length ? { options, server } : undefined;
}

/** Whether the entry runs the proxy, whoever wrote it. */
export function isBehindProxy(entry: ServerEntry): boolean {
  const values = entry.words.map((word) => String(word.value));
  const program = values[values.indexOf("proxy") - 1] ?? "";
  return (
    findProxy(entry) !== undefined ||
    /(?:^|[\\/])toolmend(?:@[^\\/]*|\.cmd|[\\/]dist[\\/]cli[\\/]main\.js)?$/.test(program)
  );
}
