import type { ToolSpec } from "../../mender/types.js";
import type { Warn } from "../../mender/warnings.js";
import { digest } from "../../pipeline/small-memory.js";
import { structureOf } from "../../schema/structure.js";
import type { StoreConnection } from "./connection.js";
import { isBusy, openDatabase, transaction, warnOfFailedWrite } from "./database.js";

const LISTS_PER_AGENT = 20;
/** The write waits so that it does not hold up the request that brought the list. */
const WRITE_DELAY = 100;
const ATTEMPTS = 5;

function write(file: string, agent: string, tools: readonly ToolSpec[]): void {
  const structures = tools.flatMap(({ name, namespace, inputSchema }) =>
    inputSchema === undefined ? [] : [{ name, namespace, inputSchema: structureOf(inputSchema) }],
  );
  const database = openDatabase(file, 0);
  try {
    transaction(database, () => {
      database
        .prepare("REPLACE INTO toolLists (agent, hash, tools) VALUES (?, ?, ?)")
        .run([agent, digest(structures), JSON.stringify(structures)]);
      database
        .prepare(`DELETE FROM toolLists WHERE id IN
          (SELECT id FROM toolLists WHERE agent = ? ORDER BY id DESC LIMIT -1 OFFSET ${LISTS_PER_AGENT})`)
        .run([agent]);
    });
  } finally {
    database.close();
  }
}

/** Keeps the structure of the tools that agents offer their models, for judging their logs, which often have none. */
export class ToolListKeeper {
  readonly #kept = new WeakMap<object, Set<string>>();

  constructor(
    private readonly file: string,
    private readonly warn: Warn,
  ) {}

  /** `identity` is the same object for equal lists, so that a list met before costs one look-up. */
  keep(agent: string, tools: readonly ToolSpec[], identity: object): void {
    const agents = this.#kept.get(identity) ?? new Set();
    if (agents.has(agent) || tools.length === 0) return;
    this.#kept.set(identity, agents.add(agent));
    const attempt = (left: number): void => {
      try {
        write(this.file, agent, tools);
      } catch (error) {
        if (!isBusy(error)) warnOfFailedWrite(this.warn, this.file, error);
        else if (left > 1) setTimeout(attempt, WRITE_DELAY, left - 1);
        else agents.delete(agent);
      }
    };
    setTimeout(attempt, WRITE_DELAY, ATTEMPTS);
  }
}

/** The lists that came under this agent's name, the newest first. */
export function keptToolLists(reader: StoreConnection, agent: string): ToolSpec[][] {
  return reader
    .rows<{ tools: string }>("SELECT tools FROM toolLists WHERE agent = ? ORDER BY id DESC", [agent])
    .map(({ tools }) => JSON.parse(tools));
}
