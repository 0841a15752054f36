/**
 * The stored form of a mirror: packs end to end, an index of their objects, and the commit graph. All three only
 * grow, and a manifest says how much of each is valid. Writing the manifest is what commits a fetch.
 */
import { CommitGraph } from "../graph.ts";
import type { Oid } from "../object.ts";
import { PackStore } from "../pack/store.ts";
import { loadTable, PagedFile, type PageStore, pageCount, saveFullPages, saveTable } from "./paged-file.ts";

export interface Manifest {
  /** A digest of the address that the objects came from. */
  readonly origin: string;
  /** The prefix of the files' names. A sweep writes the next generation beside the present one. */
  readonly generation: number;
  readonly packBytes: number;
  readonly objects: number;
  readonly commits: number;
  /** Branch heads whose whole history is here, as of the last fetch. */
  readonly tips: readonly Oid[];
  /** The value of `packBytes` after the last sweep, or else after the first fetch. */
  readonly sweptBytes: number;
  /** Whether some commits have become unreachable since the last sweep. Stored manifests fix this key's name. */
  readonly hasLitter: boolean;
  /** Whether fetches bring all blobs, because the host would not send them on their own. */
  readonly unfiltered: boolean;
}

export interface ArchiveStorage extends PageStore {
  readManifest(): Manifest | undefined;
  writeManifest(manifest: Manifest): void;
}

export function emptyManifest(origin: string, generation: number): Manifest {
  return {
    origin,
    generation,
    packBytes: 0,
    objects: 0,
    commits: 0,
    tips: [],
    sweptBytes: 0,
    hasLitter: false,
    unfiltered: false,
  };
}

export class Archive {
  readonly packs: PagedFile;
  readonly store: PackStore;
  readonly graph = new CommitGraph();
  /** How many records are stored, including those that the manifest does not count yet. */
  #saved: Pick<Manifest, "objects" | "commits">;

  constructor(
    private readonly storage: ArchiveStorage,
    public manifest: Manifest,
  ) {
    const { packBytes, objects, commits } = manifest;
    this.#saved = { objects, commits };
    this.packs = new PagedFile(storage, this.#file("packs"), packBytes);
    this.store = new PackStore(this.packs);
    loadTable(storage, this.#file("index"), this.store.index, objects);
    loadTable(storage, this.#file("graph"), this.graph.table, commits);
  }

  /** Stores most of the new records in short steps, so that the commit of a large fetch is short too. */
  *saveAhead(): Generator<void> {
    const { storage, store, graph } = this;
    this.#saved = {
      objects: yield* saveFullPages(storage, this.#file("index"), store.index, this.#saved.objects),
      commits: yield* saveFullPages(storage, this.#file("graph"), graph.table, this.#saved.commits),
    };
  }

  /** Stores all that was added, and then the manifest. Writes nothing when nothing has changed. */
  commit(changes: Partial<Pick<Manifest, "tips" | "sweptBytes" | "hasLitter" | "unfiltered">> = {}): void {
    const { storage, packs, store, graph } = this;
    packs.flush();
    saveTable(storage, this.#file("index"), store.index, this.#saved.objects);
    saveTable(
      storage,
      this.#file("graph"),
      graph.table,
      Math.min(this.#saved.commits, graph.takeFirstNoted()),
    );
    const sizes = { packBytes: packs.length, objects: store.index.size, commits: graph.table.size };
    const manifest = {
      ...this.manifest,
      sweptBytes: this.manifest.sweptBytes || packs.length,
      ...sizes,
      ...changes,
    };
    if (JSON.stringify(manifest) !== JSON.stringify(this.manifest)) storage.writeManifest(manifest);
    this.manifest = this.#saved = manifest;
  }

  /** Deletes the pages that the manifest does not count: a failed fetch's, or another generation's. */
  discardStrays(): void {
    const { packBytes, objects, commits } = this.manifest;
    this.storage.keepOnly(
      new Map([
        [this.#file("packs"), pageCount(packBytes)],
        [this.#file("index"), pageCount(objects * this.store.index.recordBytes)],
        [this.#file("graph"), pageCount(commits * this.graph.table.recordBytes)],
      ]),
    );
  }

  #file(part: string): string {
    return `${this.manifest.generation}/${part}`;
  }
}
