/** Exports and imports the rows of an object's tables. It knows no table by name, so a migration needs no change here. */
import {
  type Cell,
  INVALID_EXPORT,
  type ObjectExport,
  type TableRows,
} from "../../src/features/backup/format.ts";
import { isProblem, Problem } from "../../src/util/problem.ts";
import { migrate } from "./migrate.ts";

/** Imported rows wait in tables with this prefix until the last page has come, so that half an import is never seen. */
const STAGED_PREFIX = "arriving_";
/** The table that lists the pages which have been staged. */
const STAGED_PAGES = "arrival";

/** The last row that was read. */
export interface ExportPosition {
  readonly table: string;
  readonly key: readonly Cell[];
}

/** How much more fits on a page of the export. */
export interface PageBudget {
  rows: number;
  characters: number;
}

export interface TableDump {
  readonly slices: TableRows[];
  /** Where to go on from. It is unset once every row has been read. */
  readonly next?: ExportPosition;
  readonly budget: PageBudget;
}

export function dumpTables(sql: SqlStorage, after: ExportPosition | undefined, given: PageBudget): TableDump {
  const budget = { ...given };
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
    const where = key.length > 0 ? `WHERE (${quoted(keys)}) > (${placeholders(keys)})` : "";
    const rows: Cell[][] = [];
    slices.push({ table, columns, rows });
    for (const row of sql
      .exec(
        `SELECT ${quoted([...keys, ...columns])} FROM "${table}" ${where} ORDER BY ${quoted(keys)}`,
        ...key,
      )
      .raw<Cell[]>()) {
      if (budget.rows <= 0 || budget.characters <= 0) return { slices, next: { table, key }, budget };
      key = row.slice(0, keys.length);
      rows.push(row.slice(keys.length));
      budget.rows--;
      budget.characters -= JSON.stringify(row).length;
    }
  }
  return { slices, budget };
}

/** Sets one page's rows aside. Repeating a page changes nothing, except that a first page starts the import over. */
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
      sql.exec(`CREATE TABLE ${STAGED_PAGES} (id TEXT NOT NULL, part INTEGER NOT NULL)`);
    }
    const query = `SELECT count(*) AS count FROM ${STAGED_PAGES} WHERE id = ?`;
    const arrived = tableNames(sql).includes(STAGED_PAGES)
      ? sql.exec<{ count: number }>(query, id).one().count
      : 0;
    if (part <= arrived) return;
    if (part > arrived + 1)
      throw new Problem(
        409,
        "import_out_of_order",
        `This is page ${part} of its export, and page ${arrived + 1} must come first. Send the pages in order.`,
      );
    sql.exec(`INSERT INTO ${STAGED_PAGES} VALUES (?, ?)`, id, part);
    for (const { table, columns, rows } of slices) {
      sql.exec(`CREATE TABLE IF NOT EXISTS "${STAGED_PREFIX}${table}" (${quoted(columns)})`);
      for (const row of rows)
        sql.exec(`INSERT INTO "${STAGED_PREFIX}${table}" VALUES (${placeholders(columns)})`, ...row);
    }
  });
}

/** Creates the tables as the exporting release had them, fills them with the staged rows, and migrates them. */
export function adoptRows(
  storage: DurableObjectStorage,
  migrations: readonly string[],
  version: number,
): void {
  const { sql } = storage;
  inTransaction(storage, () => {
    dropTables(sql, (name) => !isStaging(name));
    migrate(storage, migrations.slice(0, version));
    for (const staged of tableNames(sql).filter((name) => name.startsWith(STAGED_PREFIX)))
      sql.exec(
        `INSERT OR REPLACE INTO "${staged.slice(STAGED_PREFIX.length)}" SELECT * FROM "${staged}" ORDER BY rowid`,
      );
    dropTables(sql, isStaging);
    migrate(storage, migrations);
  });
}

/** An error from SQLite means that the export is malformed, and is refused as such. */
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

/** Lists the tables, except the internal ones of SQLite, of the runtime and of a full-text index. */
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
  return name === STAGED_PAGES || name.startsWith(STAGED_PREFIX);
}

function isExported(name: string): boolean {
  return name !== "schema_version" && !isStaging(name);
}

function quoted(names: readonly string[]): string {
  return names.map((name) => `"${name}"`).join(", ");
}

function placeholders(names: readonly string[]): string {
  return names.map(() => "?").join(", ");
}
