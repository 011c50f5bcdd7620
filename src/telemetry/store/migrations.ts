/**
 * The store's format version is the number of these that have run. A released one never changes:
 * append another, and add a store of the new version to `fixtures/stores/`.
 */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE series (
    id INTEGER PRIMARY KEY,
    model TEXT NOT NULL, server TEXT NOT NULL, tool TEXT NOT NULL, client TEXT NOT NULL,
    UNIQUE (model, server, tool, client)
  );
  CREATE TABLE counts (
    series INTEGER NOT NULL, hour INTEGER NOT NULL,
    calls INTEGER NOT NULL, valid INTEGER NOT NULL, repaired INTEGER NOT NULL, rejected INTEGER NOT NULL,
    tolerated INTEGER NOT NULL, unchecked INTEGER NOT NULL, observed INTEGER NOT NULL, toolErrors INTEGER NOT NULL,
    repairedSucceeded INTEGER NOT NULL, repairedFailed INTEGER NOT NULL, loops INTEGER NOT NULL,
    PRIMARY KEY (series, hour)
  ) WITHOUT ROWID;
  CREATE TABLE reasons (
    series INTEGER NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, hour INTEGER NOT NULL,
    calls INTEGER NOT NULL, succeeded INTEGER NOT NULL, failed INTEGER NOT NULL,
    PRIMARY KEY (series, kind, name, hour)
  ) WITHOUT ROWID;
  CREATE INDEX reasonNames ON reasons (series, kind, name) WHERE hour = -1;
  CREATE TABLE schemas (id INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, definition TEXT NOT NULL);
  CREATE TABLE calls (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    series INTEGER NOT NULL, time INTEGER NOT NULL, outcome TEXT NOT NULL, schema INTEGER,
    correction TEXT, details TEXT NOT NULL
  );
  CREATE INDEX callsByTime ON calls (time);
  CREATE INDEX correctedCalls ON calls (series, time) WHERE correction IS NOT NULL;`,
  `ALTER TABLE counts ADD COLUMN retries INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE counts ADD COLUMN retryTokens INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE calls ADD COLUMN expires INTEGER;
  CREATE INDEX callsByExpiry ON calls (expires, time) WHERE correction IS NULL;
  CREATE TABLE prompts (
    model TEXT NOT NULL, server TEXT NOT NULL, hour INTEGER NOT NULL, band INTEGER NOT NULL,
    requests INTEGER NOT NULL, tokens INTEGER NOT NULL, measured INTEGER NOT NULL, shares REAL NOT NULL,
    saturated INTEGER NOT NULL, calls INTEGER NOT NULL, malformed INTEGER NOT NULL, loops INTEGER NOT NULL,
    peak INTEGER NOT NULL, "window" INTEGER NOT NULL,
    PRIMARY KEY (model, server, hour, band)
  ) WITHOUT ROWID;
  CREATE TABLE toolLists (
    id INTEGER PRIMARY KEY AUTOINCREMENT, agent TEXT NOT NULL, hash TEXT NOT NULL, tools TEXT NOT NULL,
    UNIQUE (agent, hash)
  );`,
  `ALTER TABLE counts ADD COLUMN failed INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE counts ADD COLUMN malformedFailed INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE counts ADD COLUMN slips INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE counts ADD COLUMN noResult INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE counts ADD COLUMN savedTurns INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE counts ADD COLUMN savedTokens INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE counts ADD COLUMN retriesWorked INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE counts ADD COLUMN retriesFailed INTEGER NOT NULL DEFAULT 0;
  UPDATE counts SET failed = toolErrors, malformedFailed = repairedFailed, slips = repaired + rejected + tolerated;
  INSERT INTO reasons (series, kind, name, hour, calls, succeeded, failed)
    SELECT series, 'cause', 'unknown', hour, toolErrors, 0, 0 FROM counts WHERE toolErrors > 0;
  ALTER TABLE prompts ADD COLUMN followed INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE prompts ADD COLUMN failed INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE prompts ADD COLUMN slips INTEGER NOT NULL DEFAULT 0;
  CREATE TABLE failedReplies (
    model TEXT NOT NULL, server TEXT NOT NULL, cause TEXT NOT NULL, hour INTEGER NOT NULL,
    count INTEGER NOT NULL, rescued INTEGER NOT NULL, savedTurns INTEGER NOT NULL, savedTokens INTEGER NOT NULL,
    retries INTEGER NOT NULL, retryTokens INTEGER NOT NULL, retriesWorked INTEGER NOT NULL, retriesFailed INTEGER NOT NULL,
    PRIMARY KEY (model, server, cause, hour)
  ) WITHOUT ROWID;`,
];
