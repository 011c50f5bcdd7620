export type Env = Record<string, string | undefined>;

/** Both throw an error that names the file and the cause. */
export interface FileReader {
  readText(path: string): string;
  readJson(path: string): unknown;
}

/** OpenAI's clients expect the API's version in their base URL. Anthropic's and Google's add it themselves. */
export type BaseStyle = "versioned" | "bare";

/** Hands out the gateway's addresses. */
export interface Addresses {
  /** The user's own choice, which stands in for the provider that the agent would have used. */
  readonly upstream?: URL | undefined;
  /** The address to give the agent in place of `address`, which was found in `source`. */
  to(address: string, source: string): string;
  /** The address that leads to `--upstream`, if that was given. */
  toUpstream(style: BaseStyle): string | undefined;
  /** Like `to`, for Ollama's own API. No other server has that, so `--upstream` counts only if it is an Ollama. */
  toOllama(address: string, source: string): string;
}

/** For a hook inside an agent, which lets each request name its own provider. */
export interface OpenRoute {
  /** Leads to whichever origin is added to it, percent-encoded. */
  address: string;
  /** The paths that ask a model, as patterns that Python reads too. */
  endpoints: { source: string; namesModelInPath: boolean }[];
}

/** What an agent is about to be started with. */
export interface Launch {
  /** The words up to the agent's name, and with it. */
  command: string[];
  /** The words after the agent's name. */
  args: string[];
  env: Env;
  cwd: string;
  home: string;
  files: FileReader;
  routes: Addresses;
  openRoute: OpenRoute;
  /** Writes a private file that lasts as long as the run, and returns its path. */
  writeTemporary(name: string, text: string): string;
  /** Writes a plug-in that sends the agent's model requests through the gateway, and returns its path. */
  writeFetchHook(): string;
  // The parsers are handed in, since every entry point loads the agents and only `run` needs these.
  toml: typeof import("smol-toml");
  parseJsonc: typeof import("jsonc-parser").parse;
}

/** What to change so that the agent's requests come to the gateway. */
export interface Redirection {
  command?: string[];
  args?: string[];
  env?: Env;
  /** About the requests that will still go round it. */
  warnings?: string[];
  /** Files into which the agent may save the address that it was given. */
  savesTo?: string[];
}
