import { Attached } from "../util/attached.ts";
import { getOrInsert } from "../util/collections.ts";
import type { SourceTree } from "./source-tree.ts";

/** Values that are worked out from many files of a tree, and kept for as long as its reader lives. */
export class PerTree<Value> {
  readonly #values = new Attached<SourceTree, Map<string, Value>>();

  get(files: SourceTree, key: string, compute: () => Value): Value {
    const known = this.#values.getOrInsert(files, () => new Map<string, Value>());
    return getOrInsert(known, key, compute);
  }
}
