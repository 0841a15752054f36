/** Runs SQL on one object's tables, and counts the rows that it writes, which is what storage is billed by. */
export class Tables {
  rowsWritten = 0;

  constructor(private readonly sql: SqlStorage) {}

  first<Row extends Record<string, SqlStorageValue>>(query: string, ...values: unknown[]): Row | undefined {
    return this.all<Row>(query, ...values)[0];
  }

  all<Row extends Record<string, SqlStorageValue>>(query: string, ...values: unknown[]): Row[] {
    return this.sql.exec<Row>(query, ...values).toArray();
  }

  /** Reads rows one at a time, for a caller that may stop early. */
  each<Row extends Record<string, SqlStorageValue>>(query: string, ...values: unknown[]): Iterable<Row> {
    return this.sql.exec<Row>(query, ...values);
  }

  write(query: string, ...values: unknown[]): void {
    this.rowsWritten += this.sql.exec(query, ...values).rowsWritten;
  }

  lastRowId(): number {
    return this.first<{ id: number }>("SELECT last_insert_rowid() AS id")?.id ?? 0;
  }

  /** Reads a named JSON value from the `state` table. */
  state<Value>(name: string): Value | undefined {
    const row = this.first<{ json: string }>("SELECT json FROM state WHERE name = ?", name);
    return row && JSON.parse(row.json);
  }

  setState(name: string, value: unknown): void {
    this.write("INSERT OR REPLACE INTO state VALUES (?, ?)", name, JSON.stringify(value));
  }
}
