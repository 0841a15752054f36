/** Reads and writes the header that stands before each compressed object in a pack. */
import { concatBytes } from "../bytes.ts";
import { type ObjectType, OID_BYTES, type Oid, readOid, writeOid } from "../object.ts";
import type { Cursor } from "./cursor.ts";
import { corruptPack } from "./errors.ts";

/** The object types. A type's number in a header is its index here plus one. */
export const OBJECT_TYPES: readonly ObjectType[] = ["commit", "tree", "blob", "tag"];
const DELTA_BY_OFFSET = 6;
const DELTA_BY_ID = 7;
const MORE = 0x80;

export type EntryHeader =
  | { readonly size: number; readonly type: ObjectType; readonly base?: undefined }
  /** A delta. Its base is an earlier entry's offset, or an object's id. */
  | { readonly size: number; readonly type?: undefined; readonly base: number | Oid };

const idBytes = new Uint8Array(OID_BYTES);

/** Reads the header at `offset`, and leaves the cursor at the compressed data, which inflates to `size` bytes. */
export function readEntryHeader(cursor: Cursor, offset: number): EntryHeader {
  cursor.seek(offset);
  let byte = cursor.byte();
  const kind = (byte >> 4) & 7;
  let size = byte & 15;
  for (let weight = 16; byte & MORE; weight *= 128) {
    if (weight > 2 ** 46) throw corruptPack("an object's size has no end");
    byte = cursor.byte();
    size += (byte & ~MORE) * weight;
  }
  if (kind === DELTA_BY_ID) {
    for (let index = 0; index < OID_BYTES; index++) idBytes[index] = cursor.byte();
    return { size, base: readOid(idBytes, 0) };
  }
  if (kind === DELTA_BY_OFFSET) {
    let distance = -1;
    do {
      byte = cursor.byte();
      distance = (distance + 1) * 128 + (byte & ~MORE);
      if (distance > offset) throw corruptPack("a delta's base lies before the pack's start");
    } while (byte & MORE);
    if (distance === 0) throw corruptPack("a delta is its own base, which is a cycle");
    return { size, base: offset - distance };
  }
  const type = OBJECT_TYPES[kind - 1];
  if (!type) throw corruptPack(`an object has the unknown type ${kind}`);
  return { size, type };
}

/** Encodes a header. `kind` is the number of an object type, or of a kind of delta. */
export function entryHeader(kind: number, size: number): Uint8Array {
  const head = [(kind << 4) | (size & 15)];
  for (let rest = size >>> 4; rest > 0; rest >>>= 7) {
    head[head.length - 1] |= MORE;
    head.push(rest & 127);
  }
  return Uint8Array.from(head);
}

/** Encodes the header of a delta that names its base by id, and so can be stored at any offset. */
export function deltaHeader(size: number, base: Oid): Uint8Array {
  writeOid(base, idBytes, 0);
  return concatBytes([entryHeader(DELTA_BY_ID, size), idBytes]);
}
