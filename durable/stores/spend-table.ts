import { RpcTarget } from "cloudflare:workers";
import { SPEND_DAYS_KEPT } from "../../src/limits.ts";
import type { DaySpend, Usage } from "../../src/runs/usage.ts";
import { sumUsage, UNKNOWN_USAGE } from "../../src/runs/usage.ts";
import { groupBy } from "../../src/util/collections.ts";
import type { Tables } from "./tables.ts";
/** What the runs have cost: by day, which is stored, and by phase and card, which is summed from the runs that are kept. */
export class SpendTable extends RpcTarget {
  constructor(private readonly tables: Tables) {
    super();
  }

  add(usage: Usage): void {
    const { day, ...before } = this.today();
    this.tables.write(
      "INSERT OR REPLACE INTO spend VALUES (?, ?)",
      day,
      JSON.stringify(sumUsage([before, usage])),
    );
    this.tables.write("DELETE FROM spend WHERE day < date(?, ?)", day, `-${SPEND_DAYS_KEPT} days`);
  }

  today(): DaySpend {
    const day = new Date().toISOString().slice(0, 10);
    const row = this.tables.first<{ json: string }>("SELECT json FROM spend WHERE day = ?", day);
    return { day, ...(row ? JSON.parse(row.json) : UNKNOWN_USAGE) };
  }

  /** Returns the sum for each card of a phase that has reported any. */
  ofPhase(phase: string): Record<string, Usage> {
    const query =
      "SELECT card, json -> 'usage' AS usage FROM runs WHERE phase = ? AND json -> 'usage' NOT NULL";
    const byCard = groupBy(
      this.tables.all<{ card: string; usage: string }>(query, phase),
      ({ card }) => card,
    );
    return Object.fromEntries(
      [...byCard].map(([card, rows]) => [card, sumUsage(rows.map(({ usage }) => JSON.parse(usage)))]),
    );
  }
}
