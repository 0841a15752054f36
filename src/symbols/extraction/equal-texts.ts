import { groupBy } from "../../util/collections.ts";

/** Pairs the parts of two versions that have the same text, in order. A copy that is added has no partner. */
export function pairEqualTexts<Part>(
  [before, after]: readonly (readonly Part[])[],
  textOf: (part: Part, side: number) => string,
): [Part, Part][] {
  // Few parts have one length, and to compare two texts is much quicker than to hash them.
  const unmatched = groupBy(before, (part) => textOf(part, 0).length);
  const pairs: [Part, Part][] = [];
  for (const part of after) {
    const text = textOf(part, 1);
    const rivals = unmatched.get(text.length) ?? [];
    const index = rivals.findIndex((other) => textOf(other, 0) === text);
    if (index >= 0) pairs.push([rivals.splice(index, 1)[0], part]);
  }
  return pairs;
}
