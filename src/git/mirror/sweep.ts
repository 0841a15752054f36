/** Copies what the branches still reach into a new archive. Entries move as they are, still compressed. */
import type { Progress } from "../../jobs/work.ts";
import { parseCommit } from "../commit.ts";
import type { Oid } from "../object.ts";
import { deltaHeader, readEntryHeader } from "../pack/entry.ts";
import type { PackStore } from "../pack/store.ts";
import { Mode, Tree } from "../tree.ts";
import type { Archive } from "./archive.ts";

const STEP_OBJECTS = 256;
const STAGE = "sweeping";

/** Returns a 1 for each entry that the tips reach, and for each delta base that such an entry needs. */
export function* markNeeded(store: PackStore, tips: readonly Oid[]): Generator<Progress, Uint8Array> {
  const needed = new Uint8Array(store.index.size);
  const unread: number[] = [];
  const reach = (entry: number, hasLinks: boolean): void => {
    if (entry < 0 || needed[entry]) return;
    needed[entry] = 1;
    if (hasLinks) unread.push(entry);
  };
  for (const tip of tips) reach(store.index.indexOf(tip), true);
  for (let entry = unread.pop(), done = 0; entry !== undefined; entry = unread.pop()) {
    const object = store.read(store.index.oid(entry));
    if (object?.type === "commit") {
      const { parents, tree } = parseCommit(object.bytes);
      for (const oid of [...parents, tree]) reach(store.index.indexOf(oid), true);
    } else if (object?.type === "tree") {
      new Tree(object.bytes).eachId((mode, at) =>
        reach(store.index.indexOfBytes(object.bytes, at), mode === Mode.tree),
      );
    }
    if (++done % STEP_OBJECTS === 0) yield { stage: STAGE, done, total: 0 };
  }
  for (let entry = 0; entry < needed.length; entry++) {
    for (let delta = needed[entry] ? entry : -1; delta >= 0; ) {
      const { base } = readEntryHeader(store.cursor, store.offsetOf(delta));
      delta = base === undefined ? -1 : store.index.indexOf(baseId(store, base));
      if (delta < 0 || needed[delta]) break;
      needed[delta] = 1;
    }
    if (entry % STEP_OBJECTS === 0) yield { stage: STAGE, done: entry, total: needed.length };
  }
  return needed;
}

/** Returns how many bytes the marked entries take. */
export function neededBytes(store: PackStore, needed: Uint8Array): number {
  return needed.reduce(
    (sum, mark, entry) => (mark ? sum + endOf(store, entry) - store.offsetOf(entry) : sum),
    0,
  );
}

export function* copyNeeded(from: PackStore, needed: Uint8Array, to: Archive): Generator<Progress> {
  to.store.index.reserve(needed.reduce((sum, mark) => sum + mark, 0));
  for (let entry = 0; entry < needed.length; entry++) {
    if (entry % STEP_OBJECTS === 0) yield { stage: STAGE, done: entry, total: needed.length };
    if (!needed[entry]) continue;
    to.store.record(from.index.oid(entry), to.packs.length);
    const { size, base } = readEntryHeader(from.cursor, from.offsetOf(entry));
    if (base === undefined) from.cursor.seek(from.offsetOf(entry));
    else to.packs.append(deltaHeader(size, baseId(from, base)));
    for (const chunk of from.cursor.chunks(endOf(from, entry))) to.packs.append(chunk);
  }
}

/** Returns the id of a delta's base. The copy names bases by id, because offsets change in it. */
function baseId(store: PackStore, base: number | Oid): Oid {
  return store.index.oid(store.entryOf(base));
}

/** Returns where an entry ends. For a pack's last entry this is a few bytes too far, and nothing reads those. */
function endOf(store: PackStore, entry: number): number {
  return entry + 1 < store.index.size ? store.offsetOf(entry + 1) : store.pages.length;
}
