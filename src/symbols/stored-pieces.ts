/**
 * Stores what is read of a file piece by piece. The versions of a file share most pieces, so each piece is stored with the
 * first version that has it, and the others only say where that is.
 */
import type { Memo } from "../cache/memo.ts";
import type { Oid } from "../git/object.ts";
import { Attached } from "../util/attached.ts";
import { getOrInsert } from "../util/collections.ts";
import { hashText, sha256 } from "../util/hash.ts";
import type { PiecewiseReading } from "./languages/language.ts";

/** How many pieces' places are known at once. */
const PLACES_MAX = 16_384;
const DIGEST_DIGITS = 32;

interface OwnPiece {
  readonly value: object;
  /** A digest of all that the value depends on. Without one, no other version may use the piece. */
  readonly digest?: string;
}

/** The position of a piece among those of another version. The first number is that version's index in `lenders`. */
type BorrowedPiece = readonly [lender: number, position: number];

export interface StoredPieces {
  readonly lenders: readonly Oid[];
  readonly pieces: readonly (OwnPiece | BorrowedPiece)[];
}

type PiecePlace = readonly [version: Oid, position: number];

/** Where pieces were stored, by a hash of the path and the digest. To lose these costs only time. */
const placesIn = new Attached<Memo, Map<number, PiecePlace>>();
const joined = new Attached<StoredPieces, unknown>();

export class PieceStore<Value> {
  /** `keyOf` gives the key under which a version is remembered. */
  constructor(
    private readonly memo: Memo,
    private readonly reading: PiecewiseReading<Value>,
    private readonly keyOf: (version: Oid) => string,
  ) {}

  /** Reads the pieces of a file that no earlier version at this path has had. */
  read(path: string, version: Oid, text: string): StoredPieces {
    const places = placesIn.getOrInsert(this.memo, () => new Map());
    if (places.size > PLACES_MAX) places.clear();
    const seed = hashText(path);
    const slotOf = (digest: string): number => hashText(digest, 0, digest.length, seed);
    const borrowed = new Map<object, PiecePlace>();
    const digests = new Map<object, string>();
    // A version that is read again must not borrow from what was once stored for it.
    const versions = new Map<Oid, StoredPieces | null>([[version, null]]);
    const values = this.reading.cut(text, <Piece extends object>(input: string, read: () => Piece): Piece => {
      const digest = sha256(input).slice(0, DIGEST_DIGITS);
      const place = places.get(slotOf(digest));
      const lender = place && getOrInsert(versions, place[0], () => this.#stored(place[0]));
      const known = place && ownPiece(lender, place[1]);
      if (place && known?.digest === digest) {
        borrowed.set(known.value, place);
        return known.value as Piece;
      }
      const value = read();
      digests.set(value, digest);
      return value;
    });
    const lenders: Oid[] = [];
    const pieces = values.map((value, position): OwnPiece | BorrowedPiece => {
      const place = borrowed.get(value);
      if (place) {
        if (!lenders.includes(place[0])) lenders.push(place[0]);
        return [lenders.indexOf(place[0]), place[1]];
      }
      const digest = digests.get(value);
      if (digest) places.set(slotOf(digest), [version, position]);
      return { value, digest };
    });
    return { lenders, pieces };
  }

  /** Returns a version's value, or `undefined` if a piece that it borrows is no longer stored. */
  join(version: Oid, stored: StoredPieces): Value | undefined {
    const known = joined.get(stored);
    if (known) return known as Value;
    const lenders = stored.lenders.map((lender) => this.#stored(lender));
    const values = stored.pieces.map(
      (piece) => ("value" in piece ? piece : ownPiece(lenders[piece[0]], piece[1]))?.value,
    );
    if (!values.every((value) => value !== undefined)) return undefined;
    const value = this.reading.join(values);
    joined.set(stored, value);
    this.memo.cache.addWeight(this.keyOf(version), this.reading.weigh(value));
    return value;
  }

  #stored(version: Oid): StoredPieces | null {
    const stored = this.memo.find(this.keyOf(version)) as StoredPieces | object | undefined;
    return stored && "pieces" in stored ? stored : null;
  }
}

/** A version is always cut in the same way. If it was stored anew, it may now borrow the piece that it once had. */
function ownPiece(stored: StoredPieces | null | undefined, position: number): OwnPiece | undefined {
  const piece = stored?.pieces[position];
  return piece && "value" in piece ? piece : undefined;
}
