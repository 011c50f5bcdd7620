import { readdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { AGENTS } from "../agents/index.js";
import type { LogPlace } from "../agents/types.js";

export const STDIN = "-";
const TEXT_LOG = /\.(?:jsonl?|ndjson|log|txt)(?:\.zst|\.gz)?$/i;
const ANY_LOG = {
  test: (path: string): boolean =>
    TEXT_LOG.test(path) || AGENTS.some(({ database }) => database?.names.test(basename(path))),
};

export interface LogFile {
  path: string;
  size: number;
  changedAt: number;
}

type Place = Omit<LogPlace, "names"> & { names: Pick<RegExp, "test"> };

/** What is there but cannot be looked at is returned as an empty file, so that it is reported when it cannot be read. */
function unreadable(path: string, error: unknown): LogFile[] {
  return (error as NodeJS.ErrnoException).code === "ENOENT" ? [] : [{ path, size: 0, changedAt: 0 }];
}

function fileAt(path: string): LogFile[] {
  try {
    const stats = statSync(path);
    return stats.isFile() ? [{ path, size: stats.size, changedAt: stats.mtimeMs }] : [];
  } catch (error) {
    return unreadable(path, error);
  }
}

function filesIn({ folder, names, depth = Infinity }: Place, within = ""): LogFile[] {
  try {
    return readdirSync(join(folder, within), { withFileTypes: true })
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap((item) => {
        const name = join(within, item.name);
        if (item.isDirectory()) return depth > 1 ? filesIn({ folder, names, depth: depth - 1 }, name) : [];
        return names.test(name) ? fileAt(join(folder, name)) : [];
      });
  } catch (error) {
    return unreadable(join(folder, within), error);
  }
}

/** The files that the paths name, with folders searched at any depth. Throws for a path that is not there. */
export function findLogs(paths: readonly string[]): LogFile[] {
  return paths.flatMap((path) => {
    if (path === STDIN) return [{ path, size: 0, changedAt: Date.now() }];
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new Error(`cannot read ${path}: no such file or folder`);
    if (!stats.isDirectory()) return [{ path, size: stats.size, changedAt: stats.mtimeMs }];
    const files = filesIn({ folder: path, names: ANY_LOG });
    if (files.length === 0) throw new Error(`${path} holds no .json, .jsonl, .ndjson, .log or .txt file`);
    return files;
  });
}

function usualPlaces(): Place[] {
  const home = homedir();
  return AGENTS.flatMap((agent) => agent.logPlaces(process.env)).map((place) => ({
    ...place,
    folder: resolve(home, place.folder.replace(/^~(?=$|[\\/])/, home)),
  }));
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
