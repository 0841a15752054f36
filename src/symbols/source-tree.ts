/** Reads the facts of the files in one git tree. Each file is parsed once, and remembered by its blob id. */

import type { Memo } from "../cache/memo.ts";
import { mapAll, ObjectTooLarge } from "../git/errors.ts";
import { EMPTY_TREE, type Oid } from "../git/object.ts";
import type { Objects } from "../git/objects.ts";
import { basename, dirname } from "../git/path.ts";
import { isRegular, isTree, Mode, type Tree, type TreeEntry } from "../git/tree.ts";
import { diffTrees } from "../git/tree-diff.ts";
import { Attached } from "../util/attached.ts";
import { DoesNotParse, type FileFacts } from "./facts.ts";
import { compareFacts, type FileChanges, NO_CHANGES } from "./file-changes.ts";
import { holdsWord, linesOf } from "./file-text.ts";
import { FolderWordsReader } from "./folder-words.ts";
import type {
  ContentReader,
  FileTree,
  FolderWords,
  ImportConfig,
  PackageLayout,
} from "./languages/language.ts";
import { sourceAt } from "./languages/registry.ts";
import type { ReadLog } from "./read-log.ts";
import { decodeSource, TooManyTokens } from "./source-text.ts";
import { PieceStore, type StoredPieces } from "./stored-pieces.ts";

type ReadResult<Value> = { readonly value: Value } | { readonly why: string };

type FolderListing = ReturnType<FileTree["list"]>;

/** A lookup passes through the same few files again and again, so this many outlines are kept at hand. */
const RECENT_FILES_MAX = 16;

const listings = new Attached<Tree, FolderListing>();

export class SourceTree implements FileTree {
  /** The files whose content or presence some lookup has depended on. */
  readonly consulted = new Set<string>();
  /** The paths that were sought in a folder which lacks them. */
  readonly absent = new Set<string>();
  /** The folders whose entries were all listed. */
  readonly listed = new Set<string>();
  /** The consulted files that could not be read, each with the reason. */
  readonly unreadable = new Map<string, string>();
  /** Is told of each name that a lookup seeks in a file or a folder, whether it is there or not. */
  onLookup?: (scope: string, name: string) => void;
  readonly #entries = new Map<string, TreeEntry | undefined>();
  readonly #recent = new Map<string, FileFacts | null | undefined>();
  /** The faults of one file are explained one after another, and each reads its lines. */
  #lastLines: { readonly oid: string; readonly lines: readonly string[] } | undefined;

  constructor(
    readonly objects: Objects,
    private readonly memo: Memo,
    readonly root: Oid,
    private readonly log?: ReadLog,
  ) {
    this.#entries.set("", { mode: Mode.tree, oid: root });
  }

  entry(path: string): TreeEntry | undefined {
    if (!this.#entries.has(path)) {
      this.log?.folders.add(dirname(path));
      const folder = this.entry(dirname(path));
      const entry = folder && isTree(folder) ? this.objects.tree(folder.oid).find(basename(path)) : undefined;
      if (folder && !entry) this.absent.add(path);
      this.#entries.set(path, entry);
    }
    return this.#entries.get(path);
  }

  isFile(path: string): boolean {
    return isRegular(this.entry(path));
  }

  isFolder(path: string): boolean {
    return isTree(this.entry(path));
  }

  list(folder: string): FolderListing {
    this.log?.folders.add(folder);
    this.listed.add(folder);
    const tree = this.objects.tree(this.#treeAt(folder));
    return listings.getOrInsert(tree, () => {
      const entries = tree.entries();
      return {
        files: entries.filter(isRegular).map(({ name }) => name),
        folders: entries.filter(isTree).map(({ name }) => name),
      };
    });
  }

  /** Returns the path of every file in the tree. */
  allFiles(): string[] {
    if (this.log) this.log.isIncomplete = true;
    return diffTrees(this.objects, EMPTY_TREE, this.root).flatMap(({ path, after }) =>
      isRegular(after) ? path : [],
    );
  }

  prefetch(paths: readonly string[]): void {
    this.objects.need(paths.flatMap((path) => (this.isFile(path) ? (this.entry(path)?.oid ?? []) : [])));
  }

  config<Value extends ImportConfig>(path: string, reader: ContentReader<Value>): Value | null | undefined {
    return this.read(path, reader);
  }

  /**
   * Returns a file's facts: `undefined` when there is no source at `path`, and `null` when it cannot be read.
   * They may be only an outline, so uses and repeats must be taken from `wholeFacts` or `changesSince`.
   */
  facts(path: string): FileFacts | null | undefined {
    const known = this.#recent.get(path);
    if (known !== undefined) return known;
    const extractor = sourceAt(path)?.extractor;
    const facts = extractor && this.read(path, extractor.partial?.outline ?? extractor);
    if (this.#recent.size >= RECENT_FILES_MAX) this.#recent.clear();
    this.#recent.set(path, facts);
    return facts;
  }

  wholeFacts(path: string): FileFacts | null | undefined {
    const extractor = sourceAt(path)?.extractor;
    return extractor && this.read(path, extractor);
  }

  /** Returns what a source file has gained since the tree `before`, or `null` when this version cannot be read. */
  changesSince(before: SourceTree, path: string): FileChanges | null | undefined {
    const extractor = sourceAt(path)?.extractor;
    const [was, is] = [before.entry(path), this.entry(path)];
    const partial = extractor?.partial;
    this.log?.contents.add(path);
    if (partial && was?.oid === is?.oid && isRegular(is)) return NO_CHANGES;
    if (partial && was && is && isRegular(was) && isRegular(is)) {
      for (const tree of [before, this]) tree.consulted.add(path);
      const changes = this.memo.remember(`${extractor.id} ${was.oid}..${is.oid}`, (): FileChanges | null => {
        try {
          this.objects.need([was.oid, is.oid]);
          const [old, text] = [was, is].map(({ oid }) => this.objects.withBlobs([oid], decodeSource));
          return partial.readChanges(old, text, () => this.facts(path));
        } catch (error) {
          // Reading each version whole tells which of them is at fault, if either is.
          whyUnreadable(error);
          return null;
        }
      });
      if (changes) return changes;
    }
    const [old, facts] = mapAll([before, this], (tree) => tree.wholeFacts(path));
    return facts && compareFacts(old, facts);
  }

  /** Returns a reader of the same tree that has consulted nothing yet. */
  fork(): SourceTree {
    return new SourceTree(this.objects, this.memo, this.root, this.log);
  }

  /** Returns the lines of a file that is known to be there and readable. */
  lines(path: string): readonly string[] {
    this.log?.contents.add(path);
    const oid = this.entry(path)?.oid ?? "";
    if (this.#lastLines?.oid !== oid) this.#lastLines = { oid, lines: linesOf(this.objects, oid) };
    return this.#lastLines.lines;
  }

  mentions(path: string, word: string): boolean {
    this.log?.searched.add(path);
    this.log?.words.add(word);
    const entry = this.entry(path);
    return !!entry && isRegular(entry) && holdsWord(this.objects, entry.oid, word);
  }

  wordsIn(folder: string, layout: PackageLayout): FolderWords {
    this.log?.packages.add(folder);
    return new FolderWordsReader(this.objects, layout, (blob) => {
      const result = this.#readBlob(blob, layout.words);
      return "value" in result ? result.value : null;
    }).read(this.#treeAt(folder));
  }

  read<Value>(path: string, reader: ContentReader<Value>): Value | null | undefined {
    const entry = this.entry(path);
    if (!entry || !isRegular(entry)) return undefined;
    this.consulted.add(path);
    this.log?.[reader === sourceAt(path)?.extractor.partial?.outline ? "outlined" : "contents"].add(path);
    const result = this.#readBlob(entry.oid, reader, path);
    if ("value" in result) return result.value;
    this.unreadable.set(path, result.why);
    return null;
  }

  /** A path that is no folder reads as an empty one. */
  #treeAt(folder: string): Oid {
    const entry = this.entry(folder);
    return entry && isTree(entry) ? entry.oid : EMPTY_TREE;
  }

  #readBlob<Value>(blob: Oid, reader: ContentReader<Value>, path = ""): ReadResult<Value> {
    const keyOf = (version: Oid): string => `${reader.id} ${version}`;
    const store = reader.piecewise && new PieceStore(this.memo, reader.piecewise, keyOf);
    const text = (): string => this.objects.withBlobs([blob], decodeSource);
    const result = this.memo.remember(
      keyOf(blob),
      (): ReadResult<Value> | StoredPieces => {
        try {
          return store ? store.read(path, blob, text()) : { value: reader.read(text()) };
        } catch (error) {
          return { why: whyUnreadable(error) };
        }
      },
      (known) => !("pieces" in known) || store?.join(blob, known) !== undefined,
    );
    // To store a result may empty a full memo, and so lose the pieces that it has just borrowed.
    return "pieces" in result ? { value: store?.join(blob, result) ?? reader.read(text()) } : result;
  }
}

function whyUnreadable(error: unknown): string {
  if (error instanceof DoesNotParse || error instanceof ObjectTooLarge || error instanceof TooManyTokens) {
    return error.message;
  }
  if (error instanceof RangeError) return "it is nested too deeply to parse";
  throw error;
}
