/**
 * Git's paths and ref names are bytes. Here they are strings: UTF-8 reads as itself, and in a name that
 * is not UTF-8 each high byte becomes a lone surrogate (U+DC80 to U+DCFF), so that nothing is lost.
 */
import { isUtf8 } from "node:buffer";
import { encodeText } from "./bytes.ts";

const RAW_BYTE_BASE = 0xdc00;
const RAW_BYTE = /[\udc80-\udcff]/u;
const NAMED_ESCAPES = new Map(
  Array.from('\x07\b\t\n\v\f\r"\\', (character, index) => [character.charCodeAt(0), 'abtnvfr"\\'[index]]),
);

const decoder = new TextDecoder("utf-8", { fatal: false, ignoreBOM: true });

export function decodeName(bytes: Uint8Array, start = 0, end = bytes.length): string {
  const codes = new Array<number>(end - start);
  let ascii = true;
  for (let index = start; index < end; index++) {
    const byte = bytes[index];
    if (byte >= 0x80) ascii = false;
    codes[index - start] = byte < 0x80 ? byte : RAW_BYTE_BASE + byte;
  }
  if (ascii || !isUtf8(bytes.subarray(start, end))) return String.fromCharCode(...codes);
  return decoder.decode(bytes.subarray(start, end));
}

export function encodePath(path: string): Uint8Array {
  if (!RAW_BYTE.test(path)) return encodeText(path);
  return Uint8Array.from(
    [...path].flatMap((character) =>
      RAW_BYTE.test(character) ? [character.charCodeAt(0) - RAW_BYTE_BASE] : [...encodeText(character)],
    ),
  );
}

/** Returns the path with one character for each byte. Such strings compare as git compares paths. */
export function byteString(path: string): string {
  return /^[ -~]*$/.test(path)
    ? path
    : Array.from(encodePath(path), (byte) => String.fromCharCode(byte)).join("");
}

export function comparePaths(a: string, b: string): number {
  if (a === b) return 0;
  return byteString(a) < byteString(b) ? -1 : 1;
}

/** Returns the path as git prints it: in quotes and with C escapes, if it holds anything but plain ASCII. */
export function quotePath(path: string): string {
  if (/^[ !#-[\]-~]*$/.test(path)) return path;
  const escaped = Array.from(encodePath(path), (byte) => {
    if (NAMED_ESCAPES.has(byte)) return `\\${NAMED_ESCAPES.get(byte)}`;
    return byte < 0x20 || byte > 0x7e ? `\\${byte.toString(8).padStart(3, "0")}` : String.fromCharCode(byte);
  });
  return `"${escaped.join("")}"`;
}

/** Returns the path as the API shows it: unchanged if it is UTF-8, and otherwise in git's quoted form. */
export function displayPath(path: string): string {
  return RAW_BYTE.test(path) ? quotePath(path) : path;
}

/** Returns the folder that holds `path`. The root is the empty string. */
export function dirname(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function basename(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function joinPath(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

/** Yields the folders above `path`, nearest first, without the root. */
export function* foldersAbove(path: string): Generator<string> {
  for (let folder = dirname(path); folder; folder = dirname(folder)) yield folder;
}
