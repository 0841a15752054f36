/** The heartbeat's lasting session: its turns, what they cost, and a full-text index of all that it may search. */

import { dayOf } from "../../src/features/heartbeat/schedule.ts";
import { RECORDS_KEPT, SPEND_DAYS_KEPT } from "../../src/limits.ts";
import type { TokenUsage } from "../../src/model/choice.ts";
import type { TurnRequest, TurnResult } from "../../src/model/turn.ts";
import type { LoggedEvent } from "./event-log.ts";
import type { Tables } from "./tables.ts";

const RECENT = { turns: 4, characters: 1500 };
const KEPT_CHARACTERS_MAX = 60_000;
const HITS_MAX = 10;

export class HeartbeatSession {
  constructor(private readonly tables: Tables) {}

  keep(prompt: string, result: TurnResult): void {
    const at = new Date().toISOString();
    const [reply, error] =
      "reply" in result ? [result.reply.slice(0, KEPT_CHARACTERS_MAX), null] : [null, result.error];
    this.tables.write(
      "INSERT INTO turns (at, prompt, reply, error) VALUES (?, ?, ?, ?)",
      at,
      prompt,
      reply,
      error,
    );
    this.tables.write("DELETE FROM turns WHERE id <= last_insert_rowid() - ?", RECORDS_KEPT);
    if (reply !== null) this.#index(at, "turn", `${reply}\n${prompt}`);
  }

  /** Returns the first part of the prompt and the reply of the last few answered turns, oldest first. */
  recent(): TurnRequest["messages"] {
    const query =
      "SELECT substr(prompt, 1, ?1) AS prompt, substr(reply, 1, ?1) AS reply FROM turns WHERE reply IS NOT NULL ORDER BY id DESC LIMIT ?2";
    return this.tables
      .all<{ prompt: string; reply: string }>(query, RECENT.characters, RECENT.turns)
      .reverse()
      .flatMap(({ prompt, reply }) => [
        { role: "user", content: prompt } as const,
        { role: "assistant", content: reply.trim() || "nothing" } as const,
      ]);
  }

  lastIndexedEventId(): number {
    return this.tables.state("indexed") ?? 0;
  }

  /** Adds events to the search index. It skips those that another search has indexed meanwhile. */
  indexEvents(events: readonly LoggedEvent[]): void {
    const lastId = this.lastIndexedEventId();
    const fresh = events.filter(({ id }) => Number(id) > lastId);
    for (const { at, type, text } of fresh) this.#index(at, type, text);
    if (fresh.length > 0) this.tables.setState("indexed", Number(fresh[fresh.length - 1].id));
  }

  #index(at: string, kind: string, text: string): void {
    this.tables.write("INSERT INTO documents VALUES (?, ?, ?)", at, kind, text);
    // The index has a row for each turn and for each event, so it keeps twice as many.
    this.tables.write("DELETE FROM documents WHERE rowid <= ?", this.tables.lastRowId() - 2 * RECORDS_KEPT);
  }

  /** Searches turns and events. Each word is quoted, so that none is read as FTS5 syntax. */
  search(words: string): string {
    const phrases = words.match(/[\p{L}\p{N}]+/gu)?.map((word) => `"${word}"`);
    const query =
      "SELECT at, kind, snippet(documents, 2, '', '', '…', 48) AS text FROM documents WHERE documents MATCH ? ORDER BY rank LIMIT ?";
    const hits = phrases
      ? this.tables.all<{ at: string; kind: string; text: string }>(query, phrases.join(" "), HITS_MAX)
      : [];
    return (
      hits
        .map(
          ({ at, kind, text }) => `${at} ${kind}: ${text.replace(/\s+/g, " ").slice(0, 600).toWellFormed()}`,
        )
        .join("\n") || "Nothing was found."
    );
  }

  spend({ input, output }: TokenUsage, usd: number): void {
    const query =
      "INSERT INTO spend VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET input = input + ?2, output = output + ?3, usd = usd + ?4";
    this.tables.write(query, dayOf(Date.now()), input, output, usd);
    this.tables.write("DELETE FROM spend WHERE day < ?", dayOf(Date.now() - SPEND_DAYS_KEPT * 86_400_000));
  }

  spentToday(): TokenUsage & { usd: number } {
    const query = "SELECT input, output, usd FROM spend WHERE day = ?";
    return (
      this.tables.first<{ input: number; output: number; usd: number }>(query, dayOf(Date.now())) ?? {
        input: 0,
        output: 0,
        usd: 0,
      }
    );
  }
}
