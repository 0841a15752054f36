import { byteString } from "../path.ts";

const FIRST_BUCKETS = 64;
const GROWTH = 4;
const LOAD_PERCENT_MAX = 80;

/**
 * Sorts items as git would list their paths from one of its hash tables. When a file has two equally good new
 * names, git takes the first that it meets, so its result depends on this order, and ours must too.
 */
export function inTableOrder<Item>(items: readonly Item[], pathOf: (item: Item) => string): Item[] {
  let buckets = FIRST_BUCKETS;
  // Entries are held oldest first, and a bucket lists its newest entry first.
  let entries: { item: Item; hash: number }[] = [];
  const listed = (): typeof entries =>
    entries.toReversed().sort((a, b) => (a.hash % buckets) - (b.hash % buckets));
  for (const item of items) {
    entries.push({ item, hash: fnv1(byteString(pathOf(item))) });
    if (entries.length > Math.floor((buckets * LOAD_PERCENT_MAX) / 100)) {
      entries = listed();
      buckets *= GROWTH;
    }
  }
  return listed().map(({ item }) => item);
}

function fnv1(bytes: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < bytes.length; index++)
    hash = Math.imul(hash, 0x01000193) ^ bytes.charCodeAt(index);
  return hash >>> 0;
}
