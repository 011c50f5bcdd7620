import type { Wordings } from "../history/wordings.js";
import type { JsonObject } from "../json/values.js";
import type { Env, Launch, Redirection } from "../launch/types.js";
import type { Reader } from "../logs/state/log-state.js";

/** A folder that holds logs. It is taken from the user's home folder, unless it is absolute. */
export interface LogPlace {
  folder: string;
  /** Tested on the path within the folder. */
  names: RegExp;
  /** How many levels to search. The default is all. */
  depth?: number;
}

export interface DatabaseRecord {
  /** The id of its row. */
  id: string;
  /** Undefined when a row is not JSON. */
  record: JsonObject | undefined;
  size: number;
}

export interface LogDatabase {
  /** Tested on a file's name. */
  names: RegExp;
  /** Undefined for a SQLite file that is not this agent's. */
  open(path: string): Iterable<DatabaseRecord> | undefined;
}

/** Why an agent would not run a call. */
export type Objection = "name" | "arguments";

/** All that we know of one coding agent. */
export interface Agent {
  /** Also its name in the store, in JSON output and in `data/agent-tools.json`. */
  command: string;
  title: string;
  /** Matches its packages, in a package name or a path. */
  packages: RegExp;
  /** Matches the name that it gives itself in the `user-agent` header. */
  client: RegExp;
  /** For an agent whose `user-agent` is its SDK's: the headers that, all together, give it away. */
  telltaleHeaders?: Record<string, RegExp>;
  /** The headers that name its conversation, then any that narrow it to a subagent's. */
  sessionHeaders: readonly string[];
  /** Throws, saying what to set, if the agent cannot be redirected. */
  redirect(launch: Launch): Redirection;
  /** Where it keeps its logs, as its own variables set it. */
  logPlaces(env: Env): LogPlace[];
  readLog: Reader;
  database: LogDatabase | undefined;
  /** How it words it when it does not run a call. Any other error comes from a tool that ran. */
  objections: Record<Objection, RegExp>;
  wordings: Wordings<readonly RegExp[]>;
  quirks: {
    /** It calls an MCP server's tool `server_tool`, with nothing to show that this is a prefix. */
    hasBareServerPrefix?: true;
    /** It runs a call whose name is in the wrong case. */
    ignoresNameCase?: true;
    /** It repairs broken JSON in a call itself. */
    repairsJson?: true;
    /** Its older versions have the same tools outside any namespace. */
    hadNoNamespaces?: true;
  };
}

/** The usual `names` of a place. A compressed log is found too, so that it can be reported. */
export const JSON_LINES = /\.jsonl(?:\.zst|\.gz)?$/;
