/** The words of a text, which are all that is known of a file that cannot be parsed. */
import { Buffer } from "node:buffer";
import { ObjectTooLarge } from "../git/errors.ts";
import type { Oid } from "../git/object.ts";
import type { Objects } from "../git/objects.ts";
import { basename, dirname } from "../git/path.ts";
import { hashText } from "../util/hash.ts";
import { type Declaration, outlineOf } from "./facts.ts";
import type { ContentReader } from "./languages/language.ts";

const WORD = /[\p{ID_Continue}]+/gu;
const WORDS_MAX = 20_000;

/** Reads the hashes of a file's distinct words, or `null` when they are too many to keep. */
export const WORD_HASHES: ContentReader<readonly number[] | null> = {
  id: "words",
  read(text) {
    const hashes = new Set<number>();
    for (const [word] of text.matchAll(WORD)) if (hashes.add(hashText(word)).size > WORDS_MAX) return null;
    return [...hashes];
  },
};

export function wordsOf(text: string): Set<string> {
  return new Set(text.match(WORD));
}

/** Returns a test of whether a name is written in what other code can see of these declarations. */
export function spelledIn(declarations: readonly Declaration[]): (name: string) => boolean {
  const text = JSON.stringify(outlineOf(declarations));
  // A word holds no character that has a meaning in a pattern.
  const asWord = (word: string): RegExp =>
    new RegExp(`(?<!\\p{ID_Continue})${word}(?!\\p{ID_Continue})`, "u");
  return (name) => {
    const word = longestWord(name);
    return word !== "" && text.includes(word) && asWord(word).test(text);
  };
}

/** Returns the word to look for in place of a name that may have several, such as `left-pad`. */
export function longestWord(name: string): string {
  return [...(name.match(WORD) ?? [])].reduce((a, b) => (b.length > a.length ? b : a), "");
}

/** Returns the name by which other files refer to the file at `path`: its own, or else its folder's. */
export function importedName(path: string): string {
  const [stem] = basename(path).split(/(?<=.)\./);
  return stem === "index" || stem === "__init__" || path.endsWith("/mod.rs") ? basename(dirname(path)) : stem;
}

/** Searches the file's bytes for the words, which is far cheaper than parsing it. */
export function containsAnyWord(objects: Objects, blob: Oid, words: readonly string[]): boolean {
  try {
    return objects.withBlobs([blob], (bytes) => {
      const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
      // A NUL byte suggests UTF-16, in which the words are encoded differently.
      return text.includes(0) || words.some((word) => text.includes(word));
    });
  } catch (error) {
    if (error instanceof ObjectTooLarge) return true;
    throw error;
  }
}
