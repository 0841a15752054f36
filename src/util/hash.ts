/** Hashes for ids, cache keys and quick comparisons. Tokens are hashed in `auth/tokens.ts` instead. */
import { hash } from "node:crypto";
import { input, SHORT_BYTES_MAX, shortSha256 } from "./sha-of-short-input.ts";

const CARRIAGE_RETURN = 0x0d;
const FNV_OFFSET = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;

const encoder = new TextEncoder();
/** Most texts are encoded here, since `hash` would make a new buffer for each. */
const encoded = new Uint8Array(2 ** 16);

/** Returns the hex SHA-256 of bytes, or of a text's UTF-8 bytes. */
export function sha256(data: string | Uint8Array): string {
  if (typeof data !== "string") return hash("sha256", data, "hex");
  if (stageAscii(data)) return shortSha256(data.length);
  const { read, written } = encoder.encodeInto(data, encoded);
  return hash("sha256", read === data.length ? encoded.subarray(0, written) : data, "hex");
}

/** Returns 128 bits that stand for a value in a key. */
export function shortDigest(value: unknown): string {
  return sha256(JSON.stringify(value)).slice(0, 32);
}

/** Copies the text into the input buffer of `shortSha256`. Returns false if it is too long, or not ASCII. */
function stageAscii(text: string): boolean {
  if (text.length > SHORT_BYTES_MAX) return false;
  for (let at = 0; at < text.length; at++) {
    if (text.charCodeAt(at) > 0x7f) return false;
    input[at] = text.charCodeAt(at);
  }
  return true;
}

/** Returns an FNV-1a hash of 30 bits, which V8 holds without boxing. It ignores carriage returns, so CRLF equals LF. */
export function hashText(text: string, start = 0, end = text.length, seed = FNV_OFFSET): number {
  // Without the conversion, V8 boxes the hash after each character.
  let hash = seed | 0;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code !== CARRIAGE_RETURN) hash = Math.imul(hash ^ code, FNV_PRIME);
  }
  return hash >>> 2;
}

export function distinctHashes(texts: Iterable<string>): number[] {
  return [...new Set([...texts].map((text) => hashText(text)))];
}
