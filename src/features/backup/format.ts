/** The format of a repository's export: a series of pages, each of which fits in one request. */
import { z } from "zod";
import { EXPORT_BYTES_MAX, EXPORT_ROWS_MAX, ID_CHARACTERS_MAX } from "../../limits.ts";
import { sha256 } from "../../util/hash.ts";
import { boundedList } from "../../util/validation.ts";

export const EXPORT_FORMAT = "branchyard.export/v1";
export const INVALID_EXPORT = "invalid_export";

/**
 * The keys of the Durable Objects whose tables are exported. `yard` is the stored key of the run store. What
 * the other objects hold is rebuilt from git.
 */
export const EXPORTED_OBJECTS = ["yard", "inbox", "heartbeat"] as const;

const NAMES_MAX = 64;

const SqlName = z.string().regex(/^[A-Za-z]\w{0,63}$/, "must be a name of letters and digits");

export const Cell = z.union([z.string().max(EXPORT_BYTES_MAX), z.number(), z.null()]);

const TableRows = z.strictObject({
  table: SqlName,
  columns: boundedList(SqlName, NAMES_MAX),
  rows: boundedList(boundedList(Cell, NAMES_MAX), EXPORT_ROWS_MAX),
});

/** The rows that one Durable Object contributes to a page. */
const ObjectExport = z.strictObject({
  version: z.int().min(1).describe("Of its schema"),
  slices: boundedList(TableRows, NAMES_MAX),
});

export const ExportState = z.strictObject({
  id: z.string().max(ID_CHARACTERS_MAX).describe("The same on every page of one export"),
  part: z.int().min(1),
  yard: ObjectExport,
  inbox: ObjectExport,
  heartbeat: ObjectExport,
});

export type Cell = z.infer<typeof Cell>;
export type TableRows = z.infer<typeof TableRows>;
export type ObjectExport = z.infer<typeof ObjectExport>;
export type ExportState = z.infer<typeof ExportState>;

/** Returns a page's checksum. It hashes only arrays, so a tool that sorts keys or indents does not change it. */
export function pageDigest(repository: string, state: ExportState, isLast: boolean): string {
  const contents = EXPORTED_OBJECTS.map((name) => [
    state[name].version,
    state[name].slices.map(({ table, columns, rows }) => [table, columns, rows]),
  ]);
  return sha256(JSON.stringify([repository, state.id, state.part, isLast, contents]));
}
