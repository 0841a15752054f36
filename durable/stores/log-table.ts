import { KIB, RUN_LOG_CHARACTERS_KEPT, RUN_LOGS_KEPT } from "../../src/limits.ts";
import { Problem } from "../../src/util/problem.ts";
import type { Tables } from "./tables.ts";

const PAGE_CHARACTERS = 256 * KIB;
const LEFT_OUT = "\n[The middle of this log was left out.]\n";

/**
 * The logs of runs, each under its run's position. Offsets count UTF-16 code units. A piece is stored as JSON, which
 * keeps half of a surrogate pair as it is.
 */
export class LogTable {
  constructor(private readonly tables: Tables) {}

  /** Adds what lies beyond the log's end, so that repeating a call changes nothing. Returns the new end. */
  append(run: number, offset: number, text: string): number {
    const end = this.#end(run);
    if (offset > end)
      throw new Problem(409, "log_gap", `The log ends at offset ${end}. Send what follows that first.`);
    const stop = offset + text.length;
    if (stop <= end) return end;
    const { tables } = this;
    if (end === 0) tables.write("DELETE FROM logs WHERE run <= ?", run - RUN_LOGS_KEPT);
    for (let start = end; start < stop; start += PAGE_CHARACTERS) {
      const piece = text.slice(start - offset, start - offset + PAGE_CHARACTERS);
      tables.write(
        "INSERT INTO logs VALUES (?, ?, ?, ?)",
        run,
        start,
        start + piece.length,
        JSON.stringify(piece),
      );
    }
    const kept = RUN_LOG_CHARACTERS_KEPT;
    if (stop > kept.start + kept.end)
      tables.write(
        "DELETE FROM logs WHERE run = ?1 AND start >= ?2 AND start < ?3 AND stop <= ?3",
        run,
        kept.start,
        stop - kept.end,
      );
    return stop;
  }

  /** Returns one page from `from`, and the offset at which the next begins. A negative `from` counts from the end. */
  read(run: number, from: number): { text: string; offset: number; hasMore: boolean } {
    const end = this.#end(run);
    let [text, offset] = ["", from < 0 ? Math.max(0, end + from) : Math.min(from, end)];
    const first = "SELECT max(start) FROM logs WHERE run = ?1 AND start <= ?2";
    const query = `SELECT start, stop, json FROM logs WHERE run = ?1 AND start >= (${first}) AND stop > ?2 ORDER BY start`;
    for (const { start, stop, json } of this.tables.each<{ start: number; stop: number; json: string }>(
      query,
      run,
      offset,
    )) {
      text += (start > offset ? LEFT_OUT : "") + JSON.parse(json).slice(Math.max(0, offset - start));
      offset = stop;
      if (text.length >= PAGE_CHARACTERS) break;
    }
    return { text, offset, hasMore: offset < end };
  }

  #end(run: number): number {
    const query = "SELECT stop FROM logs WHERE run = ? ORDER BY start DESC LIMIT 1";
    return this.tables.first<{ stop: number }>(query, run)?.stop ?? 0;
  }
}
