/** Git objects and their ids. */
import { createHash } from "node:crypto";
import { HEX_DIGITS, input, SHORT_BYTES_MAX, shortSha1 } from "../util/sha-of-short-input.ts";

/** A SHA-1 object id, as 40 lower-case hex digits. */
export type Oid = string;

export type ObjectType = "commit" | "tree" | "blob" | "tag";

export interface GitObject {
  readonly type: ObjectType;
  readonly bytes: Uint8Array;
}

export const OID_BYTES = 20;
/** The all-zero id, which git uses for "no object". */
export const NO_OID: Oid = "0".repeat(2 * OID_BYTES);
export const EMPTY_TREE: Oid = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
export const EMPTY_BLOB: Oid = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

export function isOid(text: string): boolean {
  return /^[0-9a-f]{40}$/.test(text);
}

export function hashObject(type: ObjectType, bytes: Uint8Array): Oid {
  const header = `${type} ${bytes.length}\0`;
  if (header.length + bytes.length > SHORT_BYTES_MAX)
    return createHash("sha1").update(header).update(bytes).digest("hex");
  for (let index = 0; index < header.length; index++) input[index] = header.charCodeAt(index);
  input.set(bytes, header.length);
  return shortSha1(header.length + bytes.length);
}

const digits = new Array<number>(2 * OID_BYTES).fill(0);

/** Reads the id whose 20 bytes start at `offset`. `Buffer` would be slower, with a native call for each id. */
export function readOid(bytes: Uint8Array, offset: number): Oid {
  for (let index = 0; index < OID_BYTES; index++) {
    digits[2 * index] = HEX_DIGITS[bytes[offset + index] >> 4];
    digits[2 * index + 1] = HEX_DIGITS[bytes[offset + index] & 15];
  }
  return String.fromCharCode(...digits);
}

export function writeOid(oid: Oid, bytes: Uint8Array, offset: number): void {
  for (let index = 0; index < OID_BYTES; index++) {
    bytes[offset + index] =
      (hexValue(oid.charCodeAt(2 * index)) << 4) | hexValue(oid.charCodeAt(2 * index + 1));
  }
}

function hexValue(code: number): number {
  return (code & 15) + 9 * (code >> 6);
}
