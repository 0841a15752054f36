import { MIB } from "../limits.ts";
import { Lru } from "../lru.ts";
import { NO_BYTES } from "./bytes.ts";
import { type Commit, parseCommit } from "./commit.ts";
import { corruptObject, MissingObjects } from "./errors.ts";
import { EMPTY_BLOB, EMPTY_TREE, type GitObject, hashObject, type ObjectType, type Oid } from "./object.ts";
import { type Entry, isTree, Mode, Tree } from "./tree.ts";

const CACHE_BYTES = 4 * MIB;
const OBJECT_OVERHEAD = 256;

interface Weighed {
  /** Roughly the memory that it holds, in bytes. */
  readonly weight: number;
}

export interface ObjectSource {
  has(oid: Oid): boolean;
  /** `undefined` for an object that is not there. Throws `ObjectTooLarge` for one past the size limit. */
  read(oid: Oid): GitObject | undefined;
}

/** Typed, synchronous reads over a source, with a layer in memory for the objects that merges make. */
export class Objects implements ObjectSource {
  readonly #written = new Map<Oid, GitObject>();
  #weight = 0;

  constructor(
    private readonly source: ObjectSource,
    private readonly cache = new Lru<string, Weighed>(CACHE_BYTES),
  ) {}

  /** A view that reads all that this one does, and whose own writes are dropped with it. */
  scratch(): Objects {
    return new Objects(this, this.cache);
  }

  /** Roughly the memory that this layer's writes hold, in bytes. */
  get weight(): number {
    return this.#weight;
  }

  has(oid: Oid): boolean {
    return oid === EMPTY_BLOB || oid === EMPTY_TREE || this.#written.has(oid) || this.source.has(oid);
  }

  read(oid: Oid): GitObject | undefined {
    return this.#written.get(oid) ?? this.source.read(oid);
  }

  /** Throws `MissingObjects` for all the absent ones at once, so that one request fetches them. */
  need(oids: Iterable<Oid>): void {
    const missing = [...oids].filter((oid) => !this.has(oid));
    if (missing.length > 0) throw new MissingObjects(missing);
  }

  blob(oid: Oid): Uint8Array {
    return oid === EMPTY_BLOB ? NO_BYTES : this.#bytes(oid, "blob");
  }

  commit(oid: Oid): Commit {
    return parseCommit(this.#bytes(oid, "commit"));
  }

  tree(oid: Oid = EMPTY_TREE): Tree {
    return this.cached(oid, () => new Tree(oid === EMPTY_TREE ? NO_BYTES : this.#bytes(oid, "tree")));
  }

  /** Keeps something that is derived from an object's content alone, for as long as there is room. */
  cached<Value extends Weighed>(key: string, derive: () => Value): Value {
    const known = this.cache.get(key);
    if (known) return known as Value;
    const value = derive();
    this.cache.set(key, value, value.weight);
    return value;
  }

  /** What stands at `path` under the tree `root`. The empty path is the root itself. */
  entry(root: Oid, path: string): Entry | undefined {
    let entry: Entry | undefined = { mode: Mode.tree, oid: root };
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

  /** Forgets this layer's writes, but for those that the tree `root` is made of. */
  keepOnly(root: Oid): void {
    const kept = new Set([root]);
    for (const oid of kept) {
      const object = this.#written.get(oid);
      if (object?.type !== "tree") continue;
      for (const entry of this.tree(oid).entries()) if (this.#written.has(entry.oid)) kept.add(entry.oid);
    }
    for (const [oid, { bytes }] of this.#written) {
      if (kept.has(oid)) continue;
      this.#written.delete(oid);
      this.#weight -= OBJECT_OVERHEAD + bytes.length;
    }
  }

  #bytes(oid: Oid, type: ObjectType): Uint8Array {
    const object = this.read(oid);
    if (!object) throw new MissingObjects([oid]);
    if (object.type !== type) throw corruptObject(`the ${object.type} ${oid} where a ${type} belongs`);
    return object.bytes;
  }
}
