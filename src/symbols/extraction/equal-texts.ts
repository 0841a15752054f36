import { groupBy } from "../../util/collections.ts";

/** Among more parts than this, too many may have one length, as in a generated file. */
const PARTS_BY_LENGTH_MAX = 256;

/** Pairs the parts of two versions that have the same text, in order. A copy that is added has no partner. */
export function pairEqualTexts<Part>(
  [before, after]: readonly (readonly Part[])[],
  textOf: (part: Part, side: number) => string,
): [Part, Part][] {
  // Few parts have one length, and to compare two texts is much quicker than to hash them.
  const keyOf = (text: string): string | number => (before.length > PARTS_BY_LENGTH_MAX ? text : text.length);
  const unmatched = groupBy(before, (part) => keyOf(textOf(part, 0)));
  const pairs: [Part, Part][] = [];
  for (const part of after) {
    const text = textOf(part, 1);
    const rivals = unmatched.get(keyOf(text)) ?? [];
    const index = rivals.findIndex((other) => textOf(other, 0) === text);
    if (index >= 0) pairs.push([rivals.splice(index, 1)[0], part]);
  }
  return pairs;
}
