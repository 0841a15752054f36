/**
 * Every stored format. Step N of a list turns version N - 1 of that object's tables into version N. Never edit a step:
 * append another, and add a fixture of the new version (docs/storage.md).
 */

export const REGISTRY_MIGRATIONS = [
  `CREATE TABLE repositories (name TEXT PRIMARY KEY) WITHOUT ROWID;`,
  `ALTER TABLE repositories ADD COLUMN turn INTEGER NOT NULL DEFAULT 0;
   CREATE TABLE tokens (id TEXT PRIMARY KEY, json TEXT) WITHOUT ROWID;`,
];

export const REPOSITORY_MIGRATIONS = [
  `CREATE TABLE settings (repository TEXT PRIMARY KEY, shown TEXT NOT NULL, sealed TEXT) WITHOUT ROWID;
   CREATE TABLE tokens (
     id TEXT PRIMARY KEY, name TEXT NOT NULL, scope TEXT NOT NULL, createdAt TEXT NOT NULL,
     digest TEXT NOT NULL
   ) WITHOUT ROWID;`,
];

/** The tables of `Mirror` and `WriteMirror`. */
export const GIT_COPY_MIGRATIONS = [
  `CREATE TABLE state (name TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID;
   CREATE TABLE pages (
     file TEXT NOT NULL, page INTEGER NOT NULL, bytes BLOB NOT NULL, PRIMARY KEY (file, page)
   );
   CREATE TABLE memo (id INTEGER PRIMARY KEY, digest TEXT NOT NULL, json TEXT NOT NULL);`,
];

/** The tables of `Coordinator`, which is deployed as `Yard`. */
export const YARD_MIGRATIONS = [
  `CREATE TABLE state (name TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID;
   CREATE TABLE fences (phase TEXT PRIMARY KEY, number INTEGER NOT NULL) WITHOUT ROWID;
   CREATE TABLE runs (
     position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, phase TEXT NOT NULL, card TEXT NOT NULL,
     live INTEGER NOT NULL, json TEXT NOT NULL, offer TEXT
   );
   CREATE INDEX runs_by_card ON runs (phase, card);
   CREATE INDEX live_runs ON runs (position) WHERE live;
   CREATE TABLE checks (id INTEGER PRIMARY KEY, sha TEXT NOT NULL UNIQUE, json TEXT NOT NULL);
   CREATE TABLE sightings (
     phase TEXT NOT NULL, runEntry INTEGER NOT NULL, sha TEXT NOT NULL, seenMs INTEGER NOT NULL,
     PRIMARY KEY (phase, runEntry, sha)
   ) WITHOUT ROWID;
   CREATE TABLE events (id INTEGER PRIMARY KEY, key TEXT UNIQUE, json TEXT NOT NULL);`,
  `CREATE TABLE sessions (
     id TEXT PRIMARY KEY, gate TEXT NOT NULL, active INTEGER NOT NULL, updatedAt TEXT NOT NULL,
     loggedCharacters INTEGER NOT NULL, pendingCharacters INTEGER NOT NULL, pending TEXT
   );
   CREATE TABLE plans (
     session TEXT NOT NULL, position INTEGER NOT NULL, json TEXT NOT NULL,
     PRIMARY KEY (session, position)
   );
   ALTER TABLE runs ADD COLUMN plan TEXT;`,
  `CREATE TABLE queue (id INTEGER PRIMARY KEY, open INTEGER NOT NULL, json TEXT NOT NULL);
   CREATE INDEX open_queue ON queue (id) WHERE open;
   CREATE TABLE trains (number INTEGER PRIMARY KEY, open INTEGER NOT NULL, tree TEXT NOT NULL, json TEXT NOT NULL);
   CREATE INDEX open_trains ON trains (number) WHERE open;
   CREATE TABLE logs (
     run INTEGER NOT NULL,
     start INTEGER NOT NULL,
     stop INTEGER NOT NULL,
     json TEXT NOT NULL,
     PRIMARY KEY (run, start)
   );
   CREATE TABLE spend (day TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID;`,
];

export const PHASE_MIGRATIONS = [
  `CREATE TABLE state (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL);`,
];

export const INBOX_MIGRATIONS = [
  `CREATE TABLE entries (
     id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, title TEXT NOT NULL,
     body TEXT NOT NULL, createdAt TEXT NOT NULL, acked INTEGER NOT NULL DEFAULT 0
   );
   CREATE TABLE deliveries (
     id INTEGER PRIMARY KEY, target TEXT NOT NULL, kind TEXT NOT NULL, state TEXT NOT NULL,
     attempts INTEGER NOT NULL DEFAULT 0, lastError TEXT, sinceMs INTEGER NOT NULL,
     dueMs INTEGER NOT NULL, message TEXT NOT NULL
   );
   CREATE INDEX pending_deliveries ON deliveries (target, id) WHERE state = 'pending';
   CREATE INDEX failed_deliveries ON deliveries (id) WHERE state = 'failed';`,
  `ALTER TABLE entries ADD COLUMN closedAt TEXT;
   ALTER TABLE entries ADD COLUMN causes TEXT;
   UPDATE entries SET causes = json_array(substr(key, -12)) WHERE key GLOB 'collision *' AND key NOT GLOB '* many';
   CREATE INDEX open_entries ON entries (id) WHERE NOT acked AND closedAt IS NULL;
   ALTER TABLE deliveries ADD COLUMN heldUntilMs INTEGER NOT NULL DEFAULT 0;
   ALTER TABLE deliveries ADD COLUMN batch TEXT;
   UPDATE deliveries SET batch = substr(message ->> 'createdAt', 1, 19) || (message ->> 'title');`,
];

export const HEARTBEAT_MIGRATIONS = [
  `CREATE TABLE state (name TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID;
   CREATE TABLE turns (
     id INTEGER PRIMARY KEY, at TEXT NOT NULL, prompt TEXT NOT NULL, reply TEXT, error TEXT
   );
   CREATE TABLE spend (
     day TEXT PRIMARY KEY, input INTEGER NOT NULL, output INTEGER NOT NULL, usd REAL NOT NULL
   ) WITHOUT ROWID;
   CREATE VIRTUAL TABLE documents USING fts5 (at UNINDEXED, kind UNINDEXED, text);`,
];
