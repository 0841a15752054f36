/** A local copy of a remote repository: all its branches' commits and trees, and the files that were asked for. */

import type { Progress, Work } from "../../jobs/work.ts";
import { MIB, MIRROR_BYTES_MAX } from "../../limits.ts";
import { batches, sortedSet } from "../../util/collections.ts";
import { sha256 } from "../../util/hash.ts";
import { isProblem, Problem } from "../../util/problem.ts";
import { MissingObjects, ObjectTooLarge } from "../errors.ts";
import type { CommitGraph } from "../graph.ts";
import type { Oid } from "../object.ts";
import { Objects } from "../objects.ts";
import { PackTooLarge } from "../pack/errors.ts";
import { checkObjectCount, indexPack, type SkippedDeltas } from "../pack/indexer.ts";
import { HostRefusal } from "../remote/errors.ts";
import type { BlobFilter, Listing, PackRequest, Remote } from "../remote/remote.ts";
import { Archive, type ArchiveStorage, emptyManifest, type Manifest } from "./archive.ts";
import { copyNeeded, markNeeded, neededBytes } from "./sweep.ts";

const WANTS_MAX = 20_000;
const STEP_COMMITS = 512;
/** A sweep is due once the packs have grown by this share since the last, plus the floor. */
const SWEEP_GROWTH = { share: 0.5, floor: MIB };
/** Copying is worth its writes only when it frees at least this share. */
const SWEEP_GAIN_MIN = 0.1;

/** The most that a fetch may bring when it asks for files in advance. Past that it starts again without them. */
const ADVANCE = { tips: 8, bytes: MIB };

/** Which files come with a history. `if few` brings those of a small push, which saves a later request for them. */
export type HistoryFiles = BlobFilter | "if few";

export class GitMirror {
  readonly objects: Objects;
  #archive: Archive;
  /** Blobs that the host sends as deltas too large to rebuild, so that the index cannot hold their ids. */
  readonly #tooLarge = new Set<Oid>();

  #fetching = false;
  /** Set once the host has refused to send small files with a history. */
  #refusesAdvance = false;

  constructor(private readonly storage: ArchiveStorage) {
    this.#archive = this.#open(storage.readManifest() ?? emptyManifest("", 0));
    this.objects = new Objects({
      has: (oid) => this.#archive.store.has(oid) || this.#tooLarge.has(oid),
      read: (oid) => {
        if (this.#tooLarge.has(oid)) throw new ObjectTooLarge();
        return this.#archive.store.read(oid);
      },
    });
  }

  get graph(): CommitGraph {
    return this.#archive.graph;
  }

  get packBytes(): number {
    return this.#archive.packs.length;
  }

  /** Whether a pack is being fetched or indexed. Until that ends, no other work may use the mirror. */
  get isFetching(): boolean {
    return this.#fetching;
  }

  /** Frees the memory that only saves time. This is safe between any two steps of work. */
  dropCaches(): void {
    this.#archive.packs.dropCache();
    this.#archive.store.dropCache();
    this.objects.derived.clear();
  }

  /** Fetches the history of `commits`, as far as it is new. `listing` says which branches there are now. */
  async *fetchHistory(
    remote: Remote,
    listing: Listing,
    commits: readonly Oid[],
    files: HistoryFiles = "blob:none",
  ): Work {
    this.#resetIfMoved(remote);
    const wants = [...new Set(commits)].filter((oid) => !this.graph.has(oid));
    if (wants.length > 0 && !(files === "if few" && (yield* this.#tryWithFiles(remote, wants)))) {
      const { tips, unfiltered } = this.#archive.manifest;
      const filter = files === "if few" ? "blob:none" : files;
      try {
        yield* this.#receive(remote, { wants, haves: tips, filter: unfiltered ? undefined : filter }, wants);
      } catch (error) {
        // A host may advertise filters and still forbid this one.
        if (unfiltered || !(error instanceof HostRefusal)) throw error;
        yield* this.#receive(remote, { wants, haves: tips }, wants);
      }
    }
    const tips = sortedSet(listing.branches.values()).filter((oid) => this.graph.has(oid));
    const present = new Set(tips);
    const gone = [...this.#archive.manifest.tips, ...wants].filter((oid) => !present.has(oid));
    const hasUnreachable =
      this.hasUnreachable || (gone.length > 0 && this.graph.diverge(gone, tips).ours > 0);
    this.#archive.commit({ tips, hasLitter: hasUnreachable });
  }

  /** Fetches blobs by id, in as few requests as possible. */
  async *fetchObjects(remote: Remote, oids: readonly Oid[]): Work {
    try {
      for (const batch of batches(oids, WANTS_MAX)) yield* this.#fetchBatch(remote, batch);
    } catch (error) {
      const { tips, unfiltered } = this.#archive.manifest;
      if (unfiltered || !(error instanceof HostRefusal)) throw error;
      // This host leaves files out on request, yet will not send them on their own.
      yield* this.#receive(remote, { wants: tips, haves: [] }, []);
      this.#archive.commit({ unfiltered: true });
    }
    const absent = oids.find((oid) => !this.objects.has(oid));
    if (absent) throw incomplete(absent);
  }

  /** Drops all that was fetched. */
  empty(origin = this.#archive.manifest.origin): void {
    const fresh = emptyManifest(origin, this.#archive.manifest.generation + 1);
    this.storage.writeManifest(fresh);
    this.#archive = this.#open(fresh);
    this.#tooLarge.clear();
  }

  /** Stores the notes that were set in the graph. */
  save(): void {
    this.#archive.commit();
  }

  /** Whether the mirror holds commits that no branch reaches, as after a deletion or a forced push. */
  get hasUnreachable(): boolean {
    return this.#archive.manifest.hasLitter;
  }

  /** Whether the mirror has grown so much that a sweep should not wait. */
  get sweepDue(): boolean {
    const { packBytes, sweptBytes } = this.#archive.manifest;
    return (
      this.hasUnreachable && packBytes - sweptBytes > SWEEP_GROWTH.floor + SWEEP_GROWTH.share * sweptBytes
    );
  }

  /** Drops the objects that no branch reaches any more. The old archive stays in use until the sweep ends. */
  async *sweep(): Work {
    const { store, manifest } = this.#archive;
    const needed = yield* markNeeded(store, manifest.tips);
    if (neededBytes(store, needed) > (1 - SWEEP_GAIN_MIN) * manifest.packBytes) {
      this.#archive.commit({ sweptBytes: manifest.packBytes, hasLitter: false });
      return;
    }
    const next = new Archive(this.storage, emptyManifest(manifest.origin, manifest.generation + 1));
    yield* copyNeeded(store, needed, next);
    yield* addToGraph(next, manifest.tips);
    yield* saveAhead(next);
    next.commit({ tips: manifest.tips, unfiltered: manifest.unfiltered });
    next.discardStrays();
    this.#archive = next;
  }

  /** Fetches what a few branches have gained, with its small files. Returns false, and keeps nothing, if that is much. */
  async *#tryWithFiles(remote: Remote, wants: readonly Oid[]): Work<boolean> {
    const { tips, unfiltered } = this.#archive.manifest;
    if (tips.length === 0 || wants.length > ADVANCE.tips || unfiltered || this.#refusesAdvance) return false;
    try {
      yield* this.#receive(remote, { wants, haves: tips, filter: "blob:limit=1m" }, wants, ADVANCE.bytes);
      return true;
    } catch (error) {
      if (isProblem(error) && error.code === "git_host_error") this.#refusesAdvance = true;
      else if (!(error instanceof PackTooLarge)) throw error;
      return false;
    }
  }

  async *#fetchBatch(remote: Remote, oids: readonly Oid[]): Work {
    const wants = oids.filter((oid) => !this.objects.has(oid));
    if (wants.length === 0) return;
    try {
      const skipped = yield* this.#receive(remote, { wants, haves: [] }, []);
      this.#archive.commit();
      if (skipped.count === 0) return;
      const absent = wants.filter((oid) => !this.objects.has(oid));
      if (absent.length === skipped.oversized) {
        for (const oid of absent) this.#tooLarge.add(oid);
        return;
      }
      // A small file may have come as a delta of a large one. When it is asked for without that one, it comes whole.
      if (absent.length < wants.length) return yield* this.#fetchBatch(remote, absent);
    } catch (error) {
      if (!(error instanceof PackTooLarge) || error.mirrorFull) throw error;
    }
    // One oversized file must not fail the others, so the batch is halved until that file is found.
    if (wants.length === 1) this.#tooLarge.add(wants[0]);
    else
      for (const half of batches(wants, Math.ceil(wants.length / 2))) yield* this.#fetchBatch(remote, half);
  }

  /** Fetches and stores one pack, and adds the history of `commits` to the graph. On any failure it keeps nothing. */
  async *#receive(
    remote: Remote,
    request: PackRequest,
    commits: readonly Oid[],
    bytesMax = Infinity,
  ): Work<SkippedDeltas> {
    const archive = this.#archive;
    const start = archive.packs.length;
    this.#fetching = true;
    try {
      yield { stage: "fetching", done: 0, total: 0 };
      for await (const chunk of remote.pack(request)) {
        if (archive.packs.length === start) checkObjectCount(archive.store, chunk);
        archive.packs.append(chunk);
        if (archive.packs.length > MIRROR_BYTES_MAX) {
          throw new PackTooLarge(`The pack would take the mirror past ${MIRROR_BYTES_MAX / MIB} MiB.`, true);
        }
        if (archive.packs.length - start > bytesMax)
          throw new PackTooLarge("The pack is larger than was hoped.");
        yield { stage: "fetching", done: archive.packs.length - start, total: 0 };
      }
      archive.packs.flush();
      const skipped = yield* indexPack(archive.store, start);
      yield* addToGraph(archive, commits);
      yield* saveAhead(archive);
      return skipped;
    } catch (error) {
      this.#archive = this.#open(archive.manifest);
      throw error instanceof MissingObjects ? incomplete(error.oids[0]) : error;
    } finally {
      this.#fetching = false;
    }
  }

  /**
   * Empties the mirror if it was fetched from another address, since the new address's token may have no right
   * to read it.
   */
  #resetIfMoved(remote: Remote): void {
    const origin = sha256(remote.url);
    if (this.#archive.manifest.origin !== origin) this.empty(origin);
  }

  #open(manifest: Manifest): Archive {
    const archive = new Archive(this.storage, manifest);
    archive.discardStrays();
    return archive;
  }
}

async function* addToGraph({ store, graph }: Archive, tips: readonly Oid[]): Work {
  const commits = new Objects(store);
  let steps = 0;
  for (const tip of tips) {
    for (const _ of graph.extend(commits, tip)) {
      if (++steps % STEP_COMMITS === 0) yield { stage: "reading history", done: graph.table.size, total: 0 };
    }
  }
}

function* saveAhead(archive: Archive): Generator<Progress> {
  for (const _ of archive.saveAhead()) yield { stage: "indexing", done: 0, total: 0 };
}

function incomplete(oid: Oid): Problem {
  return new Problem(
    502,
    "incomplete_history",
    `The git host did not send the object ${oid}, so its repository is shallow, partial or damaged. Use a full copy: git fetch --unshallow makes one.`,
  );
}
