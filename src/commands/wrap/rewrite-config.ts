import { existsSync } from "node:fs";
import { applyEdits, type Edit, type Node } from "jsonc-parser";
import { findEntries, findProxy, isBehindProxy, member, type ServerEntry } from "./entries.js";

export interface Rewritten {
  text: string;
  /** What happened to each server, for the user. */
  notes: string[];
}

export interface ProxyCommand {
  /** The absolute paths of Node and of our script, which start under any PATH. */
  program: [node: string, script: string];
  /** By flag; `true` for one without a value. An entry that is already wrapped keeps its other options. */
  options: Record<string, string | true>;
}

const endOf = (node: Node): number => node.offset + node.length;
const sourceOf = (text: string, node: Node): string => text.slice(node.offset, endOf(node));
const replace = (from: number, to: number, content: string): Edit => ({ offset: from, length: to - from, content });

function remoteAdvice(node: Node, url: string): string {
  const transport = (member(node, "type") ?? member(node, "transport"))?.value;
  const bridge = "`toolmend proxy -- npx -y mcp-remote ITS_URL --transport sse-only`";
  if (transport === "sse" || (!/http/i.test(String(transport)) && /\/sse\/?(?:[?#]|$)/.test(url)))
    return `it is a remote server on the old SSE transport. Replace the entry with a local one that runs ${bridge}; see docs/agents.md`;
  return "it is a remote server. Run `toolmend proxy --listen PORT --url ITS_URL` and point this entry at that port, or see docs/agents.md for OAuth and SSE";
}

function reasonToSkip({ node, command, args, words }: ServerEntry): string | undefined {
  if (!command) {
    const url = ["url", "httpUrl", "serverUrl"].map((key) => member(node, key)).find(Boolean);
    return url ? remoteAdvice(node, String(url.value)) : "it has no command. Wrap the config that defines it";
  }
  const byHand = "Make its command `toolmend proxy -- SERVER_COMMAND...` by hand";
  if (words[0]?.type !== "string" || (args && args.type !== "array"))
    return `its command or args have an unexpected form. ${byHand}`;
  const program = String(words[0].value);
  const isWholeLine = words.length === 1 && /^[\w.-]+ /.test(program) && !existsSync(program);
  return isWholeLine
    ? "its command is a whole command line. Move the arguments into `args` and run wrap again"
    : undefined;
}

/** Only words are inserted, and nothing else is touched, so that unwrapping gives back the same bytes. */
function wrapEdits(text: string, { command, args, words }: ServerEntry, proxyWords: string[]): Edit[] {
  const [program, firstArgument] = words as [Node, Node | undefined];
  const [node = "", ...rest] = proxyWords.map((word) => JSON.stringify(word));
  const before = (word: Node, inserted: string[]): Edit => {
    const indent = /\r?\n[ \t]*$/.exec(text.slice(Math.max(0, word.offset - 200), word.offset))?.[0] ?? " ";
    return replace(word.offset, word.offset, inserted.map((literal) => `${literal},${indent}`).join(""));
  };
  if (command?.type === "array") return [before(program, [node, ...rest])];
  const inserted = [...rest, sourceOf(text, program)];
  if (!args) return [replace(program.offset, endOf(program), `${node}, "args": [${inserted.join(", ")}]`)];
  // The trailing space lets `unwrap` know that `args` was there and empty, and was not added by us.
  const insertion = firstArgument
    ? before(firstArgument, inserted)
    : replace(args.offset + 1, args.offset + 1, `${inserted.join(", ")} `);
  return [replace(program.offset, endOf(program), node), insertion];
}

function unwrapEdits(text: string, { command, args, words }: ServerEntry, server: number): Edit[] {
  const [first, program, next] = [words[0], words[server], words[server + 1]] as [Node, Node, Node | undefined];
  if (command?.type === "array" || !args) return [replace(first.offset, program.offset, "")];
  const restored = replace(first.offset, endOf(first), sourceOf(text, program));
  const ours = (words[1] as Node).offset;
  if (next) return [restored, replace(ours, next.offset, "")];
  const wasAdded = text[endOf(program)] === "]" && text.slice(endOf(first), ours) === ', "args": [';
  if (wasAdded) return [{ ...restored, length: endOf(args) - first.offset }];
  const trailing = /^\s*,|^ /.exec(text.slice(endOf(program), endOf(args)))?.[0] ?? "";
  return [restored, replace(ours, endOf(program) + trailing.length, "")];
}

export function unwrapConfig(text: string): Rewritten {
  const notes: string[] = [];
  const edits = findEntries(text).flatMap((entry) => {
    const proxy = findProxy(entry);
    if (proxy) notes.push(`${entry.key}: unwrapped`);
    else if (isBehindProxy(entry))
      notes.push(`${entry.key}: skipped, because wrap did not write it. Remove the proxy by hand.`);
    return proxy ? unwrapEdits(text, entry, proxy.server) : [];
  });
  return { text: applyEdits(text, edits), notes };
}

function optionsIn(words: string[]): ProxyCommand["options"] {
  const options: ProxyCommand["options"] = {};
  words.forEach((word, index) => {
    const next = words[index + 1];
    if (word.startsWith("--")) options[word] = next === undefined || next.startsWith("--") ? true : next;
  });
  return options;
}

/** An entry that we wrapped before is wrapped afresh, which brings its paths and options up to date. */
export function wrapConfig(original: string, { program, options }: ProxyCommand): Rewritten {
  const before = findEntries(original);
  const { text } = unwrapConfig(original);
  const notes: string[] = [];
  // The user's formatter may have laid out our words differently, which is no reason to write.
  let isChanged = false;
  const edits = findEntries(text).flatMap((entry, index) => {
    const reason = isBehindProxy(entry) ? "it already runs behind toolmend" : reasonToSkip(entry);
    if (reason) {
      notes.push(`${entry.key}: skipped, because ${reason}.`);
      return [];
    }
    const earlier = before[index] as ServerEntry;
    const proxy = findProxy(earlier);
    const earlierWords = earlier.words.slice(0, proxy?.server ?? 0).map((word) => String(word.value));
    const merged = Object.entries({ ...optionsIn(earlierWords.slice(proxy?.options, -1)), ...options });
    const proxyWords = [
      ...program,
      "proxy",
      "--server",
      entry.key,
      ...merged.flatMap(([flag, value]) => (value === true ? [flag] : [flag, value])),
      "--",
    ];
    const isSame = String(proxyWords) === String(earlierWords);
    isChanged ||= !isSame;
    notes.push(`${entry.key}: ${isSame ? "already wrapped" : proxy ? "updated" : "wrapped"}`);
    return wrapEdits(text, entry, proxyWords);
  });
  return { text: isChanged ? applyEdits(text, edits) : original, notes };
}
