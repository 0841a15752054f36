/** Computes what `git diff --full-index A B | git patch-id --stable` prints, without making the diff's text. */

import { createHash, type Hash } from "node:crypto";
import { encodeText, isBinary } from "./bytes.ts";
import { type Hunk, patchHunks } from "./diff/hunks.ts";
import { type DiffLines, isSpace } from "./diff/lines.ts";
import { splitLines } from "./diff/split-lines.ts";
import { onFile } from "./errors.ts";
import { EMPTY_BLOB, NO_OID, type Oid } from "./object.ts";
import type { Objects } from "./objects.ts";
import { byteString, quotePath } from "./path.ts";
import { type PathEntry, RenameDetector } from "./rename/detector.ts";
import { SCORE_MAX } from "./rename/similarity.ts";
import { scratchBytes } from "./scratch.ts";
import { Mode, sameKind, type TreeEntry } from "./tree.ts";
import type { TreeChange } from "./tree-diff.ts";

const CONTEXT_LINES = 3;
/** Git's `diff.renameLimit`. */
const RENAME_LIMIT = 1000;
const ID_MODULUS = 2n ** 160n;

export interface Patch {
  readonly id: string;
  /**
   * A digest of the added and removed lines and the binary files, byte for byte. Unlike `id`, it includes white
   * space.
   */
  readonly changedBytes: string;
}

interface FilePatch {
  readonly from?: PathEntry;
  readonly to?: PathEntry;
  /** The similarity score, which only a rename has. */
  readonly score?: number;
}

/** Returns the blobs on both sides of these changes. */
export function blobsOf(changes: readonly TreeChange[]): Oid[] {
  return changes.flatMap(({ before, after }) =>
    [before, after].flatMap((entry) => (entry && entry.mode !== Mode.submodule ? [entry.oid] : [])),
  );
}

/**
 * Returns the patch's id and digest, or `null` when nothing changes. Throws `Undecidable` for a file that is too
 * large to compare.
 */
export function patchOf(objects: Objects, changes: readonly TreeChange[]): Patch | null {
  if (changes.length === 0) return null;
  objects.need(blobsOf(changes));
  const digest = new PatchDigest(objects);
  for (const file of filePatches(objects, changes))
    onFile((file.to ?? file.from)?.path ?? "", () => digest.add(file));
  return digest.finish();
}

/**
 * Lists the changes as `git diff` does. A rename stands at its new path, and a change of kind is a deletion and
 * an addition.
 */
function filePatches(objects: Objects, changes: readonly TreeChange[]): FilePatch[] {
  const files = changes.map(({ path, before, after }) => ({
    from: before && { path, entry: before },
    to: after && { path, entry: after },
  }));
  const pairing = new RenameDetector(
    objects,
    files.flatMap(({ from, to }) => (from && !to ? [from] : [])),
    files.flatMap(({ from, to }) => (to && !from ? [to] : [])),
  );
  pairing.pairIdentical();
  pairing.pairSameName(() => true);
  pairing.pairSimilar(RENAME_LIMIT);
  const renames = new Map(pairing.renames.map((rename) => [rename.to, rename]));
  return files.flatMap(({ from, to }): FilePatch[] => {
    if (from && to) return sameKind(from.entry, to.entry) ? [{ from, to }] : [{ from }, { to }];
    if (to) return [renames.get(to) ?? { to }];
    return from && pairing.deleted.has(from) ? [{ from }] : [];
  });
}

/** The id is the sum of one hash for each file. A file with no hunks runs on into the next one's hash. */
class PatchDigest {
  #sum = 0n;
  #section: Hash = createHash("sha1");
  #previous: "header" | "hunks" | "binary" = "header";
  readonly #changedBytes: Hash = createHash("sha256");

  constructor(private readonly objects: Objects) {}

  add(file: FilePatch): void {
    const { from, to } = file;
    const oldName = quotePath(`a/${(from ?? to)?.path}`);
    const newName = quotePath(`b/${(to ?? from)?.path}`);
    if (this.#previous === "hunks") this.#endSection();
    // After a binary file, git reads the next file's first line only as the end of that one.
    if (this.#previous !== "binary") this.#text(`diff --git ${oldName} ${newName}`);
    this.#previous = "header";
    this.#text(header(file));
    this.#changedBytes.update(`${byteString(`${from?.path}\0${to?.path}`)}\0`);
    if (from?.entry.oid === to?.entry.oid) return;

    const oids = [from, to].map((side) =>
      side && side.entry.mode !== Mode.submodule ? side.entry.oid : EMPTY_BLOB,
    );
    const names = `--- ${from ? oldName : "/dev/null"} +++ ${to ? newName : "/dev/null"}`;
    this.objects.withBlobs(oids, (before, after) =>
      this.#contents(file, names, [asShown(from?.entry, before), asShown(to?.entry, after)]),
    );
  }

  #contents({ from, to }: FilePatch, names: string, contents: readonly Uint8Array[]): void {
    if (contents.some(isBinary)) {
      const ids = (from?.entry.oid ?? NO_OID) + (to?.entry.oid ?? NO_OID);
      this.#text(ids);
      this.#changedBytes.update(ids);
      this.#endSection();
      this.#previous = "binary";
    } else if (contents.some(({ length }) => length > 0)) {
      this.#text(names);
      const [before, after] = splitLines(...contents);
      this.#hunks(before, after, patchHunks(before, after));
      this.#previous = "hunks";
    }
  }

  finish(): Patch {
    this.#endSection();
    const id = reverseBytes((this.#sum % ID_MODULUS).toString(16).padStart(40, "0"));
    return { id, changedBytes: this.#changedBytes.digest("hex") };
  }

  #hunks(before: DiffLines, after: DiffLines, hunks: readonly Hunk[]): void {
    const text = new StrippedLines(before.bytes.length + after.bytes.length + before.count + after.count);
    let shown = 0;
    for (const [index, { a0, a1, b0, b1 }] of hunks.entries()) {
      text.addLines("", before, Math.max(shown, a0 - CONTEXT_LINES), a0);
      text.addLines("-", before, a0, a1);
      text.addLines("+", after, b0, b1);
      shown = Math.min(a1 + CONTEXT_LINES, hunks[index + 1]?.a0 ?? before.count);
      text.addLines("", before, a1, shown);
      this.#changedBytes
        .update(`${a1 - a0} ${b1 - b0}\0`)
        .update(before.slice(a0, a1))
        .update(after.slice(b0, b1));
    }
    this.#section.update(text.bytes);
  }

  #text(text: string): void {
    this.#section.update(text.replaceAll(" ", ""));
  }

  #endSection(): void {
    this.#sum += BigInt(`0x${reverseBytes(this.#section.digest("hex"))}`);
    this.#section = createHash("sha1");
  }
}

/** Collects diff lines without their white space. */
class StrippedLines {
  readonly #bytes: Uint8Array;
  #length = 0;

  constructor(capacity: number) {
    this.#bytes = scratchBytes(capacity);
  }

  get bytes(): Uint8Array {
    return this.#bytes.subarray(0, this.#length);
  }

  addLines(sign: "" | "-" | "+", { bytes, starts }: DiffLines, start: number, end: number): void {
    for (let line = start; line < end; line++) {
      if (sign) this.#bytes[this.#length++] = sign.charCodeAt(0);
      // Git reads a line as a C string, so it ends at a NUL.
      for (let at = starts[line]; at < starts[line + 1] && bytes[at] !== 0; at++) {
        if (!isSpace(bytes[at])) this.#bytes[this.#length++] = bytes[at];
      }
    }
  }
}

/** A diff shows a submodule as one line. */
function asShown(entry: TreeEntry | undefined, content: Uint8Array): Uint8Array {
  return entry?.mode === Mode.submodule ? encodeText(`Subproject commit ${entry.oid}\n`) : content;
}

function header({ from, to, score }: FilePatch): string {
  const [oldMode, newMode] = [from, to].map((side) => side?.entry.mode.toString(8));
  if (!from) return `new file mode ${newMode}`;
  if (!to) return `deleted file mode ${oldMode}`;
  const modes = oldMode === newMode ? "" : `old mode ${oldMode} new mode ${newMode}`;
  if (score === undefined) return modes;
  const percent = Math.floor((100 * score) / SCORE_MAX);
  return `${modes} similarity index ${percent}% rename from ${quotePath(from.path)} rename to ${quotePath(to.path)}`;
}

function reverseBytes(hex: string): string {
  return (hex.match(/../g) ?? []).reverse().join("");
}
