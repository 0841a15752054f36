import { obtain } from "../util/collections.ts";

/** Hashes of what a branch touches. Two branches meet when one `disturbs` a topic that the other `relies` on. */
export interface TouchHashes {
  readonly disturbs: readonly number[];
  readonly relies: readonly number[];
}

/** Finds what meets by way of its topics, so the cost follows the overlap and not the number of pairs. */
export class TouchIndex<Item> {
  readonly #disturbing = new Map<number, Item[]>();
  readonly #relying = new Map<number, Item[]>();

  add(item: Item, { disturbs, relies }: TouchHashes): void {
    for (const topic of disturbs) obtain(this.#disturbing, topic, () => []).push(item);
    for (const topic of relies) obtain(this.#relying, topic, () => []).push(item);
  }

  meeting({ disturbs, relies }: TouchHashes): Set<Item> {
    const found = new Set<Item>();
    for (const topic of disturbs) for (const item of this.#relying.get(topic) ?? []) found.add(item);
    for (const topic of relies) for (const item of this.#disturbing.get(topic) ?? []) found.add(item);
    return found;
  }
}
