import { readdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

export const STDIN = "-";
const LOG_NAME = /(?:\.(?:jsonl?|ndjson|log|txt)(?:\.zst|\.gz)?|(?:^|[\\/])opencode[^\\/]*\.db)$/i;
const JSON_LINES = /\.jsonl(?:\.zst|\.gz)?$/;
const CHAT = /(?:^|[\\/])(?:chats|subagents)[\\/].*\.jsonl?$(?<!\.(?:meta|runtime)\.json)/;

export interface LogFile {
  path: string;
  size: number;
  changedAt: number;
}

interface Place {
  folder: string;
  /** Tested on the path within the folder. */
  names: RegExp;
  depth: number;
}

/** A folder that cannot be listed is returned as a file, so that it is reported when it cannot be read. */
function filesIn({ folder, names, depth }: Place, within = ""): LogFile[] {
  try {
    return readdirSync(join(folder, within), { withFileTypes: true })
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap((item) => {
        const name = join(within, item.name);
        if (item.isDirectory()) return depth > 1 ? filesIn({ folder, names, depth: depth - 1 }, name) : [];
        const stats = names.test(name) ? statSync(join(folder, name), { throwIfNoEntry: false }) : undefined;
        return stats?.isFile() ? [{ path: join(folder, name), size: stats.size, changedAt: stats.mtimeMs }] : [];
      });
  } catch (error) {
    const isAbsent = (error as NodeJS.ErrnoException).code === "ENOENT";
    return isAbsent ? [] : [{ path: join(folder, within), size: 0, changedAt: 0 }];
  }
}

/** The files that the paths name, with folders searched at any depth. Throws for a path that is not there. */
export function findLogs(paths: readonly string[]): LogFile[] {
  return paths.flatMap((path) => {
    if (path === STDIN) return [{ path, size: 0, changedAt: Date.now() }];
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new Error(`cannot read ${path}: no such file or folder`);
    if (!stats.isDirectory()) return [{ path, size: stats.size, changedAt: stats.mtimeMs }];
    const files = filesIn({ folder: path, names: LOG_NAME, depth: Infinity });
    if (files.length === 0) throw new Error(`${path} holds no .json, .jsonl, .ndjson, .log or .txt file`);
    return files;
  });
}

/** Where the six agents keep their logs, as their own variables set it. */
function usualPlaces(): Place[] {
  const { env } = process;
  const home = homedir();
  const claude = env.CLAUDE_CONFIG_DIR ? [env.CLAUDE_CONFIG_DIR] : [".claude", ".config/claude"];
  const codex = env.CODEX_HOME || ".codex";
  const qwen = env.QWEN_RUNTIME_DIR || env.QWEN_HOME || ".qwen";
  const place = (names: RegExp, ...parts: string[]): Place => ({
    folder: resolve(home, ...parts.map((part) => part.replace(/^~(?=$|[\\/])/, home))),
    names,
    depth: Infinity,
  });
  return [
    ...claude.map((folder) => place(JSON_LINES, folder, "projects")),
    place(JSON_LINES, codex, "sessions"),
    place(JSON_LINES, codex, "archived_sessions"),
    place(CHAT, env.GEMINI_CLI_HOME || home, ".gemini/tmp"),
    { ...place(/^opencode.*\.db$/, env.XDG_DATA_HOME || ".local/share", "opencode"), depth: 1 },
    place(JSON_LINES, env.PI_CODING_AGENT_SESSION_DIR || join(env.PI_CODING_AGENT_DIR || ".pi/agent", "sessions")),
    place(CHAT, qwen, "projects"),
    place(CHAT, qwen, "tmp"),
  ];
}

/** What `--logs` names: its paths or, with none, the agents' logs on this machine. Each once, the oldest first. */
export function findAgentLogs(paths: readonly string[]): LogFile[] {
  const places = usualPlaces();
  const files = paths.length > 0 ? findLogs(paths) : places.flatMap((place) => filesIn(place));
  if (files.length === 0)
    throw new Error(
      `no agent's logs were found; give their path. These were searched: ${places.map(({ folder }) => folder).join(", ")}`,
    );
  const byRealPath = new Map(files.map((file) => [file.size > 0 ? realpathSync(file.path) : file.path, file]));
  return [...byRealPath.values()].sort((a, b) => a.changedAt - b.changedAt);
}
