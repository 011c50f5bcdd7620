import type { Routes } from "../commands/run/routes.js";

export type Env = Record<string, string | undefined>;

/** Both throw an error that names the file and the cause. */
export interface FileReader {
  readText(path: string): string;
  readJson(path: string): unknown;
}

/** What an agent is about to be started with. */
export interface Launch {
  /** The words after the agent's name. */
  args: string[];
  env: Env;
  cwd: string;
  home: string;
  files: FileReader;
  routes: Routes;
  /** Writes a private file that lasts as long as the run, and returns its path. */
  writeTemporary(name: string, text: string): string;
}

/** What to change so that the agent's requests come to the gateway. */
export interface Redirection {
  args?: string[];
  env?: Env;
  /** About the requests that will still go round it. */
  warnings?: string[];
  /** Files into which the agent may save the address that it was given. */
  savesTo?: string[];
}

export interface Agent {
  command: string;
  /** Matches its npm packages, in a package name or a path. */
  packages: RegExp;
  /** Throws, saying what to set, if the agent cannot be redirected. */
  redirect(launch: Launch): Redirection;
}
