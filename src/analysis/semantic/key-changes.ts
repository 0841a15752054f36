/** The changes that the evidence document cites. They are most of a change set's size, so it holds them packed. */
import { getOrInsert } from "../../util/collections.ts";
import type { SourcePlace } from "./places.ts";

/** One file, declaration, package or sequence number that a branch changes or newly uses. */
export interface KeyChange {
  /** `file:<path>`, `symbol:<path>#<name>`, `package:<manifest>#<name>` or `sequence:<folder>#<n>`. */
  readonly key: string;
  readonly kind: "added" | "modified" | "removed";
  /** Where the thing is declared. The evidence document cites these as records. */
  readonly places: readonly SourcePlace[];
  /** Where the thing is newly used. The evidence document cites these as relations. */
  readonly uses: readonly SourcePlace[];
}

/** Two numbers for each place: the index of its path, and its line. */
type PackedPlaces = readonly number[];
/** A key's start is the part up to and with its first `#`, which the keys of one file share. */
type PackedChange = readonly [
  start: number,
  rest: string,
  kind: number,
  places: PackedPlaces,
  uses: PackedPlaces,
];

export interface PackedChanges {
  /** The paths and the starts of keys, to which the changes refer by index. */
  readonly texts: readonly string[];
  readonly changes: readonly PackedChange[];
}

const KINDS: readonly KeyChange["kind"][] = ["added", "modified", "removed"];

export function packChanges(changes: readonly KeyChange[]): PackedChanges {
  const indexes = new Map<string, number>();
  const indexOf = (text: string): number => getOrInsert(indexes, text, () => indexes.size);
  const pack = (places: readonly SourcePlace[]): PackedPlaces =>
    places.flatMap(({ path, line }) => [indexOf(path), line]);
  const packed = changes.map(({ key, kind, places, uses }): PackedChange => {
    const cut = key.indexOf("#") + 1;
    return [indexOf(key.slice(0, cut)), key.slice(cut), KINDS.indexOf(kind), pack(places), pack(uses)];
  });
  return { texts: [...indexes.keys()], changes: packed };
}

export function unpackChanges({ texts, changes }: PackedChanges): KeyChange[] {
  const unpack = (numbers: PackedPlaces): SourcePlace[] =>
    Array.from({ length: numbers.length / 2 }, (_, at) => ({
      path: texts[numbers[2 * at]],
      line: numbers[2 * at + 1],
    }));
  return changes.map(([start, rest, kind, places, uses]) => ({
    key: texts[start] + rest,
    kind: KINDS[kind],
    places: unpack(places),
    uses: unpack(uses),
  }));
}

export function kindOf(before: unknown, after: unknown): KeyChange["kind"] {
  return before ? (after ? "modified" : "removed") : "added";
}
