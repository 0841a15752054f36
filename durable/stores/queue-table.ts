import { RpcTarget } from "cloudflare:workers";
import type { CheckFailure } from "../../src/checks/failures.ts";
import type {
  Lineup,
  QueueChange,
  QueueEntry,
  QueueState,
  TrainRecord,
} from "../../src/features/train/records.ts";
import { removal, short } from "../../src/features/train/records.ts";
import { openEntriesOf } from "../../src/features/train/snapshot.ts";
import type { QueueView, TrainView } from "../../src/features/train/view.ts";
import { queueView, trainView } from "../../src/features/train/view.ts";
import { trainBranch } from "../../src/git/branch-name.ts";
import type { Oid } from "../../src/git/object.ts";
import { QUEUE_ENTRIES_MAX, TRAIN_RECORDS_KEPT } from "../../src/limits.ts";
import { Problem } from "../../src/util/problem.ts";
import type { EventLog } from "./event-log.ts";
import { StoredValue } from "./stored-value.ts";
import type { Tables } from "./tables.ts";

const ENDED_ENTRIES_SHOWN = 200;
const NEWEST_TRAINS_READ = 8;

/** The queue and its trains. No method awaits, so each is one transaction. A row is `open` while a pass has work on it. */
export class QueueTable extends RpcTarget {
  readonly #lineup: StoredValue<Lineup | null>;
  readonly #label: StoredValue<{ name: string; sinceMs: number } | null>;
  readonly trouble: StoredValue<string | null>;

  constructor(
    private readonly tables: Tables,
    private readonly events: EventLog,
  ) {
    super();
    this.#lineup = new StoredValue<Lineup | null>(tables, "lineup", null);
    this.#label = new StoredValue(tables, "queueLabel", null as { name: string; sinceMs: number } | null);
    this.trouble = new StoredValue<string | null>(tables, "queueTrouble", null);
  }

  hasWork(): boolean {
    return !!this.tables.first(
      "SELECT 1 FROM queue WHERE open UNION ALL SELECT 1 FROM trains WHERE open LIMIT 1",
    );
  }

  isQueued(branch: string): boolean {
    return this.#entries("open").some(({ name, end }) => name === branch && !end);
  }

  /** Returns the checks for which trains have removed members since then, by each member's name and commit. */
  failuresSince(sinceMs: number): Map<string, readonly CheckFailure[]> {
    const newest = new Map(
      this.#entries("open OR json ->> '$.end.atMs' >= ?", sinceMs).map((entry) => [entry.name, entry]),
    );
    return new Map(
      [...newest.values()].flatMap(({ name, headSha, end }) =>
        end?.state === "removed" && end.failures ? [[`${name} ${headSha}`, end.failures]] : [],
      ),
    );
  }

  /** Whether a branch was removed behind others that are still queued. Its failure may need their code to show. */
  awaitsThoseAhead(name: string): boolean {
    const end = this.#entries("json ->> '$.name' = ?", name).at(-1)?.end;
    return end?.state === "removed" && this.#entries("open").some(({ id }) => end.behind?.includes(id));
  }

  read(): QueueState {
    const lineup = this.#lineup.read() ?? undefined;
    const trees = JSON.stringify(lineup?.members.map(({ tree }) => tree) ?? []);
    const askedMs = Math.min(Date.now(), ...this.#entries("open").map((entry) => entry.askedMs));
    return {
      lineup,
      entries: this.#entries("open OR json ->> '$.end.atMs' >= ?", askedMs),
      trains: this.#trains(
        `open OR tree IN (SELECT value FROM json_each(?))
         OR number IN (SELECT number FROM trains ORDER BY number DESC LIMIT ?) ORDER BY number`,
        trees,
        NEWEST_TRAINS_READ,
      ),
      labelSinceMs: this.#label.read()?.sinceMs,
    };
  }

  view(): QueueView {
    const recent = "id IN (SELECT id FROM queue WHERE NOT open ORDER BY id DESC LIMIT ?)";
    return queueView(
      this.#entries(`open OR ${recent}`, ENDED_ENTRIES_SHOWN),
      this.read(),
      this.trouble.read(),
    );
  }

  /** Lists trains, newest first. */
  trains(before: number, count: number): TrainView[] {
    return this.#trains("number < ? ORDER BY number DESC LIMIT ?", before, count).map(trainView);
  }

  train(number: number): TrainView {
    const [train] = this.#trains("number = ?", number);
    if (train) return trainView(train);
    throw new Problem(
      404,
      "train_not_found",
      `There is no train ${number}. GET the trains to see their numbers.`,
    );
  }

  /** Notes since when this label is watched for. A label that was put on before then was not meant for this queue. */
  watchLabel(name: string | null): void {
    if (name !== (this.#label.read()?.name ?? null))
      this.#label.write(name ? { name, sinceMs: Date.now() } : null);
  }

  /** Queues all the branches or none. One that is queued at that commit keeps its place. */
  add(branches: readonly { name: string; headSha: Oid }[], actor: string): void {
    const state = this.read();
    const open = openEntriesOf(state);
    if (new Set([...open, ...branches].map(({ name }) => name)).size > QUEUE_ENTRIES_MAX)
      throw new Problem(
        422,
        "queue_full",
        `The queue holds at most ${QUEUE_ENTRIES_MAX} branches. Let some land first.`,
      );
    const askedMs = Date.now();
    const isBaseRed = state.trains.some(
      ({ excuse, tree }) =>
        excuse?.kind === "base" && state.lineup?.members.some((member) => member.tree === tree),
    );
    const asked = { actor, askedMs, goesAlone: (isBaseRed && branches.length === 1) || undefined };
    for (const { name, headSha } of branches) {
      const old = open.find((entry) => entry.name === name);
      if (old?.headSha === headSha) this.store({ entries: [{ id: old.id, ...asked, label: undefined }] });
      else {
        const replaced =
          old &&
          ({
            id: old.id,
            end: { state: "removed", why: "It was queued at another commit.", atMs: askedMs },
          } as const);
        this.store({ entries: replaced ? [replaced] : [], newEntries: [{ name, headSha, ...asked }] });
      }
    }
  }

  remove(branch: string, actor: string): void {
    const entry = this.#entries("open").find(({ name, end }) => name === branch && !end);
    if (!entry)
      throw new Problem(
        404,
        "not_queued",
        "That branch is not in the queue. GET the queue to see which are.",
      );
    this.store({
      entries: [removal(entry, `${actor} took it off the queue.`, Date.now(), { isQuiet: true })],
    });
  }

  store({ entries = [], newEntries = [], trains = [], lineup }: QueueChange): void {
    for (const change of entries) {
      const [old] = this.#entries("id = ?", change.id);
      // A person may have taken it off during the pass. If it has landed all the same, that is what counts.
      if (old && (!old.end || change.end?.state !== "removed")) this.#saveEntry({ ...old, ...change }, old);
    }
    for (const entry of newEntries.filter(({ name }) => !this.isQueued(name))) {
      const id = 1 + (this.tables.first<{ id: number | null }>("SELECT max(id) AS id FROM queue")?.id ?? 0);
      this.#saveEntry({ ...entry, id });
      this.tables.write("DELETE FROM queue WHERE NOT open AND id <= ?", id - TRAIN_RECORDS_KEPT);
    }
    for (const train of trains) this.#saveTrain(train);
    if (lineup !== undefined) this.#lineup.write(lineup);
  }

  #saveEntry(entry: QueueEntry, old?: QueueEntry): void {
    const { id, name, actor, end, isUntold } = entry;
    const json = JSON.stringify(entry);
    if (json === JSON.stringify(old)) return;
    this.tables.write("INSERT OR REPLACE INTO queue VALUES (?, ?, ?)", id, Number(!end || !!isUntold), json);
    if (old && old.end?.state === end?.state) return;
    const text = end
      ? `${name} left the queue. ${end.why}`
      : `${actor} queued ${name} at ${short(entry.headSha)}`;
    this.events.addEvent({ type: `queue.${end?.state ?? "queued"}`, branch: name, text });
  }

  #saveTrain(train: TrainRecord): void {
    const { number, tree, state, why, hasEnded, isUncleared } = train;
    const [old] = this.#trains("number = ?", number);
    const open = Number(!hasEnded || !!isUncleared);
    this.tables.write(
      "INSERT OR REPLACE INTO trains VALUES (?, ?, ?, ?)",
      number,
      open,
      tree,
      JSON.stringify(train),
    );
    if (!old)
      this.tables.write("DELETE FROM trains WHERE NOT open AND number <= ?", number - TRAIN_RECORDS_KEPT);
    const text = `train ${number} is ${state}${why ? `. ${why}` : ""}`;
    if (old?.state !== state)
      this.events.addEvent({ type: `train.${state}`, branch: trainBranch(number), text });
  }

  #entries(condition: string, ...values: unknown[]): QueueEntry[] {
    const query = `SELECT json FROM queue WHERE ${condition} ORDER BY id`;
    return this.tables.all<{ json: string }>(query, ...values).map(({ json }) => JSON.parse(json));
  }

  #trains(condition: string, ...values: unknown[]): TrainRecord[] {
    const query = `SELECT json FROM trains WHERE ${condition}`;
    return this.tables.all<{ json: string }>(query, ...values).map(({ json }) => JSON.parse(json));
  }
}
