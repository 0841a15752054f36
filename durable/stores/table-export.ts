/** Reads an object's tables out, and puts others in their place. It knows no table, so a migration needs no change here. */
import {
  type Cell,
  INVALID_EXPORT,
  type ObjectExport,
  type TableRows,
} from "../../src/features/backup/format.ts";
import { isProblem, Problem } from "../../src/util/problem.ts";
import { migrate } from "./migrate.ts";

/** Rows wait in tables of this prefix until the last page has come, so that half an import shows nowhere. */
const ARRIVING = "arriving_";
const ARRIVAL = "arrival";

/** The last row that was read. */
export interface ExportPosition {
  readonly table: string;
  readonly key: readonly Cell[];
}

/** What a page still has room for. */
export interface PageBudget {
  rows: number;
  characters: number;
}

export interface Dump {
  readonly slices: TableRows[];
  /** Unset when all has been read. */
  readonly next?: ExportPosition;
  readonly room: PageBudget;
}

export function dumpTables(sql: SqlStorage, after: ExportPosition | undefined, given: PageBudget): Dump {
  const room = { ...given };
  const slices: TableRows[] = [];
  for (const table of tableNames(sql).filter((name) => isExported(name) && name >= (after?.table ?? ""))) {
    const info = sql.exec<{ name: string; pk: number }>(`PRAGMA table_info("${table}")`).toArray();
    const columns = info.map(({ name }) => name);
    const primary = info
      .filter(({ pk }) => pk > 0)
      .sort((a, b) => a.pk - b.pk)
      .map(({ name }) => name);
    const keys = primary.length > 0 ? primary : ["rowid"];
    let key = after?.table === table && after.key.length === keys.length ? after.key : [];
    const where = key.length > 0 ? `WHERE (${quoted(keys)}) > (${marks(keys)})` : "";
    const rows: Cell[][] = [];
    slices.push({ table, columns, rows });
    for (const row of sql
      .exec(
        `SELECT ${quoted([...keys, ...columns])} FROM "${table}" ${where} ORDER BY ${quoted(keys)}`,
        ...key,
      )
      .raw<Cell[]>()) {
      if (room.rows <= 0 || room.characters <= 0) return { slices, next: { table, key }, room };
      key = row.slice(0, keys.length);
      rows.push(row.slice(keys.length));
      room.rows--;
      room.characters -= JSON.stringify(row).length;
    }
  }
  return { slices, room };
}

/** Sets one page's rows aside. A page that came before changes nothing, and a first page starts over. */
export function stageRows(
  storage: DurableObjectStorage,
  id: string,
  part: number,
  { slices }: ObjectExport,
): void {
  const { sql } = storage;
  inTransaction(storage, () => {
    if (part === 1) {
      dropTables(sql, isStaging);
      sql.exec(`CREATE TABLE ${ARRIVAL} (id TEXT NOT NULL, part INTEGER NOT NULL)`);
    }
    const query = `SELECT count(*) AS count FROM ${ARRIVAL} WHERE id = ?`;
    const arrived = tableNames(sql).includes(ARRIVAL)
      ? sql.exec<{ count: number }>(query, id).one().count
      : 0;
    if (part <= arrived) return;
    if (part > arrived + 1)
      throw new Problem(
        409,
        "import_out_of_order",
        `This is page ${part} of its export, and page ${arrived + 1} must come first. Send the pages in order.`,
      );
    sql.exec(`INSERT INTO ${ARRIVAL} VALUES (?, ?)`, id, part);
    for (const { table, columns, rows } of slices) {
      sql.exec(`CREATE TABLE IF NOT EXISTS "${ARRIVING}${table}" (${quoted(columns)})`);
      for (const row of rows)
        sql.exec(`INSERT INTO "${ARRIVING}${table}" VALUES (${marks(columns)})`, ...row);
    }
  });
}

/** Makes the tables as the exporting release had them, fills them, and migrates them like any others. */
export function adoptRows(
  storage: DurableObjectStorage,
  migrations: readonly string[],
  version: number,
): void {
  const { sql } = storage;
  inTransaction(storage, () => {
    dropTables(sql, (name) => !isStaging(name));
    migrate(storage, migrations.slice(0, version));
    for (const staged of tableNames(sql).filter((name) => name.startsWith(ARRIVING)))
      sql.exec(
        `INSERT OR REPLACE INTO "${staged.slice(ARRIVING.length)}" SELECT * FROM "${staged}" ORDER BY rowid`,
      );
    dropTables(sql, isStaging);
    migrate(storage, migrations);
  });
}

function inTransaction(storage: DurableObjectStorage, work: () => void): void {
  try {
    storage.transactionSync(work);
  } catch (error) {
    if (
      isProblem(error) ||
      !String(error).match(/SQLITE_(ERROR|CONSTRAINT|MISMATCH|TOOBIG)|parameter bindings/)
    )
      throw error;
    throw new Problem(
      422,
      INVALID_EXPORT,
      "The export's rows do not fit its own schema version. Export again, and change nothing but the settings.",
    );
  }
}

/** Without those of SQLite, of the runtime, and of a full-text index. */
function tableNames(sql: SqlStorage): string[] {
  const tables = sql
    .exec<{ name: string; sql: string }>(
      "SELECT name, sql FROM sqlite_master WHERE type = 'table' ORDER BY name",
    )
    .toArray();
  const indexes = tables
    .filter((table) => table.sql.startsWith("CREATE VIRTUAL"))
    .map(({ name }) => `${name}_`);
  return tables
    .map(({ name }) => name)
    .filter((name) => !["_", "sqlite_", ...indexes].some((prefix) => name.startsWith(prefix)));
}

function dropTables(sql: SqlStorage, isMeant: (name: string) => boolean): void {
  for (const name of tableNames(sql).filter(isMeant)) sql.exec(`DROP TABLE "${name}"`);
}

function isStaging(name: string): boolean {
  return name === ARRIVAL || name.startsWith(ARRIVING);
}

function isExported(name: string): boolean {
  return name !== "schema_version" && !isStaging(name);
}

function quoted(names: readonly string[]): string {
  return names.map((name) => `"${name}"`).join(", ");
}

function marks(names: readonly string[]): string {
  return names.map(() => "?").join(", ");
}
