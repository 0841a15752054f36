import { JobCache } from "../cache/job-cache.ts";
import { Lru } from "../cache/lru.ts";
import { ResultRing } from "../cache/result-ring.ts";
import { MIB } from "../limits.ts";
import type { Oid } from "./object.ts";
import type { Tree } from "./tree.ts";

/** For finding renames: a file as a bag of pieces, each a line or 64 bytes of one. */
export interface Sketch {
  readonly size: number;
  /** Ascending piece hashes, each followed by its total bytes. Absent for a file past the size limit. */
  readonly pieces?: Uint32Array;
}

/** What is worked out from objects' content alone, kept for as long as there is room. */
export class Derived {
  readonly trees = new JobCache<Tree>(2 * MIB);
  readonly sketches = new Lru<Oid, Sketch>(2 * MIB);
  #textMerges: ResultRing | undefined;

  /** Made on first use, since it takes all its memory at once. */
  get textMerges(): ResultRing {
    this.#textMerges ??= new ResultRing(MIB);
    return this.#textMerges;
  }
}
