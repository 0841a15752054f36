/** Reads the outline of a Rust file a few top-level items at a time. */
import { SOURCE_TOKENS_MAX } from "../../../limits.ts";
import { addToGroup } from "../../../util/collections.ts";
import { hashText } from "../../../util/hash.ts";
import { joinDeclarations, lineOffsetsOf, shiftRepeat } from "../../extraction/fragment.ts";
import { checkTokenCount } from "../../source-text.ts";
import { inGroups, type PieceJoiner } from "../pieces.ts";
import { markPrivateImports, read } from "./extract.ts";
import type { RustFacts } from "./facts.ts";
import { withoutBodies } from "./syntax/abridge.ts";
import { itemSpans } from "./syntax/item-spans.ts";
import { areNested } from "./syntax/reader.ts";
import { endOfPreamble } from "./syntax/scanning.ts";

type BodyCounts = readonly (readonly [stem: string, count: number])[];

interface RustPiece extends RustFacts {
  /** The number of line ends in its text. */
  readonly length: number;
  /** A hash of each name that it defines at the top level, followed by the conditions under which it does. */
  readonly defined: readonly (readonly [hash: number, ...conditions: string[]])[];
  /** The bodies that hold items are numbered through the file. These are the counts after the piece. */
  readonly bodies: BodyCounts;
}

export const RUST_PIECES: PieceJoiner<RustPiece> = {
  cut(text, share) {
    // The limit on tokens is for a file, and not for each piece.
    if (text.length > SOURCE_TOKENS_MAX) checkTokenCount(withoutBodies(text));
    const counts = new Map<string, number>();
    const pieces = inGroups(cutAtItems(text)).map((group) => {
      const readAfter = (above: BodyCounts): RustPiece =>
        share(JSON.stringify(above) + group, () => readPiece(group, above));
      const alone = readAfter([]);
      const above = alone.bodies.flatMap(([stem]): BodyCounts => {
        const count = counts.get(stem);
        return count ? [[stem, count]] : [];
      });
      const piece = above.length > 0 ? readAfter(above) : alone;
      for (const [stem, count] of piece.bodies) counts.set(stem, count);
      return piece;
    });
    return mayRepeatEachOther(pieces) ? undefined : pieces;
  },

  join(pieces) {
    const offsets = lineOffsetsOf(pieces);
    const marked = pieces.findIndex((piece) => piece.noStd);
    const { noStd, condition }: Partial<RustPiece> = pieces[marked] ?? {};
    return markPrivateImports({
      ...(joinDeclarations(pieces, offsets) as Pick<RustFacts, "declarations" | "stars">),
      uses: [],
      repeats: pieces.flatMap(({ repeats }, index) => repeats.map((one) => shiftRepeat(one, offsets[index]))),
      names: [],
      expansions: pieces.flatMap(({ expansions }) => expansions),
      noStd: noStd && { ...noStd, line: noStd.line + offsets[marked] },
      condition,
    });
  },
};

function cutAtItems(text: string): string[] {
  const ends = itemSpans(text, endOfPreamble(text), text.length).map(({ end }) => end);
  return [0, ...ends].map((start, index) => text.slice(start, ends[index]));
}

function readPiece(text: string, bodies: BodyCounts): RustPiece {
  const reader = read(withoutBodies(text), "outline", bodies);
  const defined = [...reader.here.definitions].flatMap(([key, all]) =>
    all.map(({ conditions }) => [hashText(key), ...conditions] as const),
  );
  return { ...reader.finish(), length: reader.lines.count - 1, defined, bodies: [...reader.bodies] };
}

/** This is rare, and the file is then read whole, which finds the lines. */
function mayRepeatEachOther(pieces: readonly RustPiece[]): boolean {
  const earlier = new Map<number, string[][]>();
  return pieces.some(({ defined }) => {
    if (defined.some(([hash, ...own]) => earlier.get(hash)?.some((other) => areNested(own, other))))
      return true;
    for (const [hash, ...conditions] of defined) addToGroup(earlier, hash, conditions);
    return false;
  });
}
