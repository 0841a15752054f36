import { DurableObject } from "cloudflare:workers";
import { INVALID_EXPORT, type ObjectExport } from "../../src/features/backup/format.ts";
import { Problem } from "../../src/util/problem.ts";
import { migrate } from "../stores/migrate.ts";
import {
  adoptRows,
  dumpTables,
  type ExportPosition,
  type PageBudget,
  stageRows,
  type TableDump,
} from "../stores/table-export.ts";
import { Tables } from "../stores/tables.ts";

/** The base of the objects whose tables hold what git cannot give back, and which are therefore exported and imported. */
export abstract class ExportedObject<Env = unknown> extends DurableObject<Env> {
  protected readonly tables = new Tables(this.ctx.storage.sql);
  readonly #migrations: readonly string[];

  constructor(ctx: DurableObjectState, env: Env, migrations: readonly string[]) {
    super(ctx, env);
    this.#migrations = migrations;
    migrate(ctx.storage, migrations);
  }

  /** Returns as many rows as fit in the budget. Without a budget, it returns only the schema version and the revision. */
  exportRows(
    after: ExportPosition | undefined,
    budget: PageBudget | undefined,
  ): { version: number; revision: string; dump?: TableDump } {
    return {
      version: this.#migrations.length,
      revision: this.revision(),
      dump: budget && dumpTables(this.ctx.storage.sql, after, budget),
    };
  }

  /** Sets aside the rows of one page of an export. They take effect with `finishImport`. */
  stageImport(exportId: string, page: number, rows: ObjectExport): void {
    if (rows.version > this.#migrations.length)
      throw new Problem(
        422,
        INVALID_EXPORT,
        "The export comes from a newer release of Branchyard. Upgrade this one first.",
      );
    stageRows(this.ctx.storage, exportId, page, rows);
  }

  /** Replaces the tables with the staged rows, which have this schema version. */
  finishImport(version: number): void {
    adoptRows(this.ctx.storage, this.#migrations, version);
  }

  /** Changes whenever rows that belong together change, so that an export can tell if its pages would disagree. */
  protected abstract revision(): string;

  /** Empties the tables, and removes the alarm. */
  protected async erase(): Promise<void> {
    await this.ctx.storage.deleteAll();
    migrate(this.ctx.storage, this.#migrations);
  }
}
