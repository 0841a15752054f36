/** Finds the branches that touch the same things, without comparing every pair. */
import { addToGroup } from "../util/collections.ts";

/**
 * Hashes of the paths or names that a branch touches. Two branches overlap when one `disturbs` something that
 * the other `relies` on.
 */
export interface TouchHashes {
  readonly disturbs: readonly number[];
  readonly relies: readonly number[];
}

/** Finds overlapping items by their hashes, so the cost follows the overlap and not the number of pairs. */
export class TouchIndex<Item> {
  readonly #disturbing = new Map<number, Item[]>();
  readonly #relying = new Map<number, Item[]>();

  add(item: Item, { disturbs, relies }: TouchHashes): void {
    for (const hash of disturbs) addToGroup(this.#disturbing, hash, item);
    for (const hash of relies) addToGroup(this.#relying, hash, item);
  }

  overlapping({ disturbs, relies }: TouchHashes): Set<Item> {
    const found = new Set<Item>();
    for (const hash of disturbs) for (const item of this.#relying.get(hash) ?? []) found.add(item);
    for (const hash of relies) for (const item of this.#disturbing.get(hash) ?? []) found.add(item);
    return found;
  }
}
