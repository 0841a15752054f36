/** The object database that the engine reads from and writes to. */
import { NO_BYTES } from "./bytes.ts";
import { type Commit, parseCommit } from "./commit.ts";
import { DerivedCache } from "./derived-cache.ts";
import { corruptObject, MissingObjects } from "./errors.ts";
import { EMPTY_BLOB, EMPTY_TREE, type GitObject, hashObject, type ObjectType, type Oid } from "./object.ts";
import { scratchCopy, withScratch } from "./scratch.ts";
import { joinPieces, type Splice } from "./splice.ts";
import { isTree, Mode, Tree, type TreeEntry } from "./tree.ts";

const OBJECT_OVERHEAD = 256;
/**
 * How deeply splices may nest. Two is enough to merge a pair onto the base. A file that is merged more often is
 * built in full, so that reading it stays quick.
 */
const SPLICE_DEPTH_MAX = 2;

export interface ObjectSource {
  has(oid: Oid): boolean;
  /**
   * Returns the object, or `undefined` if it is absent. Its bytes are valid only until the next read. Throws
   * `ObjectTooLarge` for an object past the size limit.
   */
  read(oid: Oid): GitObject | undefined;
}

export type TreeReader = Pick<Objects, "tree">;

/** Typed, synchronous reads over a source, with a layer in memory for the objects that merges make. */
export class Objects implements ObjectSource {
  readonly #written = new Map<Oid, GitObject>();
  readonly #spliced = new Map<Oid, Splice & { readonly depth: number }>();
  #weight = 0;

  constructor(
    private readonly source: ObjectSource,
    readonly derived = new DerivedCache(),
  ) {}

  /** Returns a new layer over this one. It reads all that this one does, and its own writes are dropped with it. */
  scratch(): Objects {
    return new Objects(this, this.derived);
  }

  /** Roughly the memory that this layer's writes hold, in bytes. */
  get weight(): number {
    return this.#weight;
  }

  has(oid: Oid): boolean {
    return oid === EMPTY_BLOB || oid === EMPTY_TREE || this.#holds(oid) || this.source.has(oid);
  }

  read(oid: Oid): GitObject | undefined {
    const splice = this.#spliced.get(oid);
    if (!splice) return this.#written.get(oid) ?? this.source.read(oid);
    return {
      type: "blob",
      bytes: joinPieces(
        splice.pieces,
        splice.sources.map((source) => this.#copy(source)),
      ),
    };
  }

  /** Throws one `MissingObjects` for all the ids that are absent, so that one request can fetch them. */
  need(oids: Iterable<Oid>): void {
    const missing = [...oids].filter((oid) => !this.has(oid));
    if (missing.length > 0) throw new MissingObjects([missing]);
  }

  /** Calls `use` with the content of these blobs. `use` must not keep that content, or any scratch array. */
  withBlobs<Result>(oids: readonly Oid[], use: (...contents: Uint8Array[]) => Result): Result {
    return withScratch(() => use(...oids.map((oid) => this.#copy(oid))));
  }

  commit(oid: Oid): Commit {
    return parseCommit(this.commitBytes(oid));
  }

  /** Returns a commit's raw bytes, which are valid only until the next read. */
  commitBytes(oid: Oid): Uint8Array {
    return this.#bytes(oid, "commit");
  }

  tree(oid: Oid = EMPTY_TREE): Tree {
    const known = this.derived.trees.get(oid);
    if (known) return known;
    const tree = new Tree(this.#bytes(oid, "tree").slice());
    return this.derived.trees.set(oid, tree, tree.weight);
  }

  /** Calls `use` with a tree reader that caches nothing, for a walk that reads each tree only once. */
  withUncachedTrees<Result>(use: (trees: TreeReader) => Result): Result {
    return withScratch(() =>
      use({ tree: (oid = EMPTY_TREE) => new Tree(scratchCopy(this.#bytes(oid, "tree"))) }),
    );
  }

  /** Returns the entry at `path` under the tree `root`. The empty path is the root itself. */
  entry(root: Oid, path: string): TreeEntry | undefined {
    let entry: TreeEntry | undefined = { mode: Mode.tree, oid: root };
    for (const name of path ? path.split("/") : []) {
      if (!entry || !isTree(entry)) return undefined;
      entry = this.tree(entry.oid).find(name);
    }
    return entry;
  }

  write(type: ObjectType, bytes: Uint8Array, oid = hashObject(type, bytes)): Oid {
    if (!this.#written.has(oid)) {
      this.#written.set(oid, { type, bytes });
      this.#weight += OBJECT_OVERHEAD + bytes.length;
    }
    return oid;
  }

  /** Writes the blob `oid`, which `splice` builds. */
  writeSplice(oid: Oid, splice: Splice): Oid {
    // Skipping a known blob also keeps two splices from being made of each other.
    if (this.has(oid)) return oid;
    const depth = 1 + Math.max(...splice.sources.map((source) => this.#spliced.get(source)?.depth ?? 0));
    if (depth > SPLICE_DEPTH_MAX) {
      const bytes = this.withBlobs(splice.sources, (...contents) =>
        joinPieces(splice.pieces, contents).slice(),
      );
      return this.write("blob", bytes, oid);
    }
    this.#spliced.set(oid, { ...splice, depth });
    return oid;
  }

  /** Returns the objects written to this layer that the commit or tree `root` reaches. */
  writtenFor(root: Oid): Set<Oid> {
    const found = new Set(this.#holds(root) ? [root] : []);
    for (const oid of found) for (const part of this.#partsOf(oid)) if (this.#holds(part)) found.add(part);
    return found;
  }

  /** Drops the objects written to this layer that `root` does not reach. */
  keepOnly(root: Oid): void {
    const kept = this.writtenFor(root);
    for (const oid of this.#spliced.keys()) if (!kept.has(oid)) this.#spliced.delete(oid);
    for (const [oid, { bytes }] of this.#written) {
      if (kept.has(oid)) continue;
      this.#written.delete(oid);
      this.#weight -= OBJECT_OVERHEAD + bytes.length;
    }
  }

  #partsOf(oid: Oid): readonly Oid[] {
    const type = this.#written.get(oid)?.type;
    if (type === "tree")
      return this.tree(oid)
        .entries()
        .map((entry) => entry.oid);
    if (type !== "commit") return this.#spliced.get(oid)?.sources ?? [];
    const { tree, parents } = this.commit(oid);
    return [tree, ...parents];
  }

  #holds(oid: Oid): boolean {
    return this.#written.has(oid) || this.#spliced.has(oid);
  }

  #copy(oid: Oid): Uint8Array {
    const bytes = this.#bytes(oid, "blob");
    return this.#holds(oid) ? bytes : scratchCopy(bytes);
  }

  #bytes(oid: Oid, type: ObjectType): Uint8Array {
    if (oid === (type === "tree" ? EMPTY_TREE : EMPTY_BLOB)) return NO_BYTES;
    const object = this.read(oid);
    if (!object) throw new MissingObjects([[oid]]);
    if (object.type !== type) throw corruptObject(`the ${object.type} ${oid} where a ${type} belongs`);
    return object.bytes;
  }
}
