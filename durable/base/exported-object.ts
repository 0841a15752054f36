import { DurableObject } from "cloudflare:workers";
import { INVALID_EXPORT, type ObjectExport } from "../../src/features/backup/format.ts";
import { attempt, type Outcome } from "../../src/util/outcome.ts";
import { Problem } from "../../src/util/problem.ts";
import type { Bindings } from "../bindings.ts";
import { migrate } from "../stores/migrate.ts";
import {
  adoptRows,
  type Dump,
  dumpTables,
  type ExportPosition,
  type PageBudget,
  stageRows,
} from "../stores/table-export.ts";
import { Tables } from "../stores/tables.ts";

/** An object of one repository whose tables hold what git cannot give back, and so are exported and imported. */
export abstract class ExportedObject extends DurableObject<Bindings> {
  protected readonly tables = new Tables(this.ctx.storage.sql);
  readonly #migrations: readonly string[];

  constructor(ctx: DurableObjectState, env: Bindings, migrations: readonly string[]) {
    super(ctx, env);
    this.#migrations = migrations;
    migrate(ctx.storage, migrations);
  }

  /** With no `room`, it gives only its version and its edition. */
  dump(
    after: ExportPosition | undefined,
    room: PageBudget | undefined,
  ): { version: number; edition: string; dump?: Dump } {
    return {
      version: this.#migrations.length,
      edition: this.edition(),
      dump: room && dumpTables(this.ctx.storage.sql, after, room),
    };
  }

  stage(id: string, part: number, share: ObjectExport): Outcome<void> {
    return attempt(() => {
      if (share.version > this.#migrations.length)
        throw new Problem(
          422,
          INVALID_EXPORT,
          "The export comes from a newer release of Branchyard. Upgrade this one first.",
        );
      stageRows(this.ctx.storage, id, part, share);
    });
  }

  adopt(version: number): Outcome<void> {
    return attempt(() => adoptRows(this.ctx.storage, this.#migrations, version));
  }

  /** Changes whenever rows that belong together do, so that an export can tell that its pages would not agree. */
  protected abstract edition(): string;

  /** This removes the alarm too. */
  protected async erase(): Promise<void> {
    await this.ctx.storage.deleteAll();
    migrate(this.ctx.storage, this.#migrations);
  }
}
