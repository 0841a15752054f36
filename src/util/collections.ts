/** Small helpers for maps, arrays and sorting. */

/** Returns the value under `key`. If there is none, it first stores the result of `make` there. */
export function getOrInsert<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) {
    value = make();
    map.set(key, value);
  }
  return value;
}

/** Does what `Map.groupBy` does, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) addToGroup(groups, keyOf(item), item);
  return groups;
}

/** Most groups keep one item, and V8 gives an empty array room for 17 when the first is pushed. */
export function addToGroup<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

export function* batches<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** Returns the distinct strings, sorted by UTF-16 code unit. */
export function sortedSet(strings: Iterable<string>): string[] {
  return [...new Set(strings)].sort();
}

/** Compares by UTF-16 code unit, so that the order is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Splits a graph into its connected parts. Neighbours that are not among `nodes` are ignored. */
export function connectedParts<Node>(
  nodes: Iterable<Node>,
  neighboursOf: (node: Node) => Iterable<Node>,
): Set<Node>[] {
  const left = new Set(nodes);
  const parts: Set<Node>[] = [];
  for (const first of left) {
    const part = new Set([first]);
    left.delete(first);
    for (const node of part) for (const other of neighboursOf(node)) if (left.delete(other)) part.add(other);
    parts.push(part);
  }
  return parts;
}
