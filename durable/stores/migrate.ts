/** Brings a Durable Object's tables up to date, in one transaction. It writes nothing if they already are. */
export function migrate(storage: DurableObjectStorage, steps: readonly string[]): void {
  const version = schemaVersion(storage);
  if (version === steps.length) return;
  if (version > steps.length) {
    throw new Error(
      `The stored data has schema version ${version}, and this Branchyard knows only ${steps.length}. Run the newer release that wrote it.`,
    );
  }
  storage.transactionSync(() => {
    // Durable Objects refuse `PRAGMA user_version`, so the version has a table of its own.
    storage.sql.exec("CREATE TABLE IF NOT EXISTS schema_version (version INTEGER PRIMARY KEY)");
    for (const step of steps.slice(version)) storage.sql.exec(step);
    storage.sql.exec("INSERT INTO schema_version VALUES (?)", steps.length);
  });
}

/** Returns 0 for an object that has stored nothing. */
export function schemaVersion({ sql }: DurableObjectStorage): number {
  if (sql.exec("SELECT 1 FROM sqlite_master WHERE name = 'schema_version'").next().done) return 0;
  return sql.exec<{ version: number }>("SELECT max(version) AS version FROM schema_version").one().version;
}
