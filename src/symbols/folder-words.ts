/**
 * Lists the telling words of all the source files in a package. The trees of one analysis share nearly all their folders,
 * so each folder is gone through once, and is then known by its id.
 */
import { MissingObjects, mapAll } from "../git/errors.ts";
import type { Oid } from "../git/object.ts";
import type { Objects } from "../git/objects.ts";
import { checkDepth, isRegular, isTree } from "../git/tree.ts";
import type { FolderWords, PackageLayout } from "./languages/language.ts";

/** What a cache entry, and each file or folder that one lists, takes beside its text. */
const ENTRY_BYTES = 128;
const LISTED_BYTES = 64;
const NO_WORDS: FolderWords = { files: [], folders: [] };

/** Each use in a package asks for its words, so a folder that lacks files is not gone through again before they are fetched. */
interface WaitingFolder {
  readonly missing: readonly Oid[];
}

export class FolderWordsReader {
  /** `readWords` returns `null` for a file that is too large to read. */
  constructor(
    private readonly objects: Objects,
    private readonly layout: PackageLayout,
    private readonly readWords: (blob: Oid) => string | null,
  ) {}

  /** Only the package's own folder, at `depth` 0, may hold a manifest. Any other that does is another package. */
  read(folder: Oid, depth = 0): FolderWords {
    checkDepth(depth);
    const { contents } = this.objects.derived;
    const key = `${this.layout.words.id} ${depth === 0} ${folder}`;
    const known = contents.get(key) as FolderWords | WaitingFolder | undefined;
    if (known && !("missing" in known)) return known;
    if (known && !this.objects.has(known.missing[0])) throw new MissingObjects([known.missing]);
    try {
      const found = this.#goThrough(folder, depth);
      contents.set(key, found, ENTRY_BYTES + LISTED_BYTES * (found.files.length + found.folders.length));
      return found;
    } catch (error) {
      if (!(error instanceof MissingObjects)) throw error;
      const missing = error.oids;
      contents.set(key, { missing }, ENTRY_BYTES + LISTED_BYTES * missing.length);
      throw new MissingObjects([missing]);
    }
  }

  #goThrough(folder: Oid, depth: number): FolderWords {
    const { extension, manifest } = this.layout;
    const entries = this.objects.withUncachedTrees((trees) => trees.tree(folder).entries());
    if (depth > 0 && entries.some((entry) => entry.name === manifest && isRegular(entry))) return NO_WORDS;
    const files: FolderWords["files"][number][] = [];
    const folders: FolderWords["folders"][number][] = [];
    mapAll(entries, (entry) => {
      const { name, oid } = entry;
      if (isRegular(entry) && name.endsWith(extension)) files.push({ name, words: this.#ofFile(oid) });
      const inner = isTree(entry) ? this.read(oid, depth + 1) : NO_WORDS;
      if (inner !== NO_WORDS) folders.push({ name, inner });
    });
    return files.length + folders.length > 0 ? { files, folders } : NO_WORDS;
  }

  #ofFile(blob: Oid): string | null {
    const { contents } = this.objects.derived;
    const key = `${this.layout.words.id} ${blob}`;
    const known = contents.get(key) as string | null | undefined;
    if (known !== undefined) return known;
    const words = this.readWords(blob);
    contents.set(key, words, ENTRY_BYTES + (words?.length ?? 0));
    return words;
  }
}
