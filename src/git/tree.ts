/** Parses, compares and patches tree objects. */
import { TREE_DEPTH_MAX } from "../limits.ts";
import { concatBytes, sameBytes } from "./bytes.ts";
import { corruptObject, pastLimit } from "./errors.ts";
import { OID_BYTES, type Oid, readOid, writeOid } from "./object.ts";
import { byteString, decodeName } from "./path.ts";

export const Mode = {
  tree: 0o040000,
  file: 0o100644,
  executable: 0o100755,
  symlink: 0o120000,
  submodule: 0o160000,
} as const;

export interface TreeEntry {
  readonly mode: number;
  readonly oid: Oid;
}

export interface NamedEntry extends TreeEntry {
  readonly name: string;
}

const KIND_MASK = 0o170000;
const NAME_BYTES_MAX = 4096;
const SPACE = 0x20;
const SLASH = 0x2f;
const ZERO = 0x30;

export function isTree(entry: TreeEntry | undefined): boolean {
  return entry?.mode === Mode.tree;
}

/** Whether the entry is a plain or executable file, and not a folder, symlink or submodule. */
export function isRegular(entry: TreeEntry | undefined): boolean {
  return entry?.mode === Mode.file || entry?.mode === Mode.executable;
}

export function sameKind(a: TreeEntry, b: TreeEntry): boolean {
  return (a.mode & KIND_MASK) === (b.mode & KIND_MASK);
}

export function sameEntry(a: TreeEntry | undefined, b: TreeEntry | undefined): boolean {
  return a?.oid === b?.oid && a?.mode === b?.mode;
}

/** Refuses to go further down a tree that is nested past the limit. */
export function checkDepth(depth: number): void {
  if (depth > TREE_DEPTH_MAX) throw pastLimit(`A tree is nested more than ${TREE_DEPTH_MAX} folders deep.`);
}

/** One tree object. It stays as git's bytes, so that comparing and patching touch only the entries that differ. */
export class Tree {
  readonly #bytes: Uint8Array;
  /** Where each entry starts, then where the last one ends. */
  readonly #starts: number[] = [0];
  /** False when a mode has a spelling that old versions of git wrote, such as `040000` or `100664`. */
  #canonical = true;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    for (let at = 0; at < bytes.length; ) {
      const start = at;
      let mode = 0;
      for (; bytes[at] >= ZERO && bytes[at] < ZERO + 8; at++) mode = mode * 8 + bytes[at] - ZERO;
      if (at === start || bytes[at] !== SPACE) throw corruptObject("a tree with a malformed mode");
      if (bytes[start] === ZERO || mode !== canonicalMode(mode)) this.#canonical = false;
      const name = ++at;
      while (at < bytes.length && bytes[at] !== 0 && bytes[at] !== SLASH) at++;
      if (bytes[at] !== 0 || at === name || at - name > NAME_BYTES_MAX || at + OID_BYTES >= bytes.length) {
        throw corruptObject("a tree with a malformed entry");
      }
      at += 1 + OID_BYTES;
      this.#starts.push(at);
    }
  }

  get size(): number {
    return this.#starts.length - 1;
  }

  /** Roughly the memory that the tree holds, in bytes. */
  get weight(): number {
    return 256 + this.#bytes.length + 8 * this.size;
  }

  entries(): NamedEntry[] {
    return Array.from({ length: this.size }, (_, index) => this.#entry(index));
  }

  /** Calls `visit` with each entry's mode and the offset of its id in the tree's bytes, without decoding the entry. */
  eachId(visit: (mode: number, at: number) => void): void {
    for (let index = 0; index < this.size; index++)
      visit(this.#mode(index), this.#starts[index + 1] - OID_BYTES);
  }

  /** Returns the ids of the subtrees. */
  folders(): Oid[] {
    const found: Oid[] = [];
    this.eachId((mode, at) => {
      if (mode === Mode.tree) found.push(readOid(this.#bytes, at));
    });
    return found;
  }

  find(name: string): NamedEntry | undefined {
    const index = this.#indexOf(byteString(name));
    return index < 0 ? undefined : this.#entry(index);
  }

  /**
   * Returns the entries that differ from `other`'s, as `[mine, theirs]`, in git's order. A file that became a
   * folder is two differences, since git sorts the two apart.
   */
  differences(other: Tree): [NamedEntry | undefined, NamedEntry | undefined][] {
    const found: [NamedEntry | undefined, NamedEntry | undefined][] = [];
    if (other === this) return found;
    for (let mine = 0, theirs = 0; mine < this.size || theirs < other.size; ) {
      if (mine < this.size && theirs < other.size && this.#sameAt(mine, other, theirs)) {
        mine++;
        theirs++;
        continue;
      }
      const a = mine < this.size ? this.#entry(mine) : undefined;
      const b = theirs < other.size ? other.#entry(theirs) : undefined;
      if (a && (!b || sortKey(a) < sortKey(b))) {
        found.push([a, undefined]);
        mine++;
      } else if (!a || (b && sortKey(b) < sortKey(a))) {
        found.push([undefined, b]);
        theirs++;
      } else {
        if (!sameEntry(a, b)) found.push([a, b]);
        mine++;
        theirs++;
      }
    }
    return found;
  }

  /** Returns the bytes of this tree with each named entry replaced or added. An `undefined` entry is removed. */
  patched(edits: ReadonlyMap<string, TreeEntry | undefined>): Uint8Array {
    if (!this.#canonical) return new Tree(concatBytes(this.entries().map(formatEntry))).patched(edits);
    const splices: { index: number; key: string; insert?: Uint8Array }[] = [];
    for (const [name, entry] of edits) {
      const index = this.#indexOf(byteString(name));
      // No key sorts after U+0100, so a removal comes after the insertions at its index.
      if (index >= 0) splices.push({ index, key: "\u0100" });
      if (!entry) continue;
      const named = { name, mode: entry.mode, oid: entry.oid };
      splices.push({
        index: this.#lowerBound(sortKey(named)),
        key: sortKey(named),
        insert: formatEntry(named),
      });
    }
    splices.sort((a, b) => a.index - b.index || (a.key < b.key ? -1 : 1));
    const parts: Uint8Array[] = [];
    let copied = 0;
    for (const { index, insert } of splices) {
      parts.push(this.#bytes.subarray(this.#starts[copied], this.#starts[index]));
      if (insert) parts.push(insert);
      copied = insert ? index : index + 1;
    }
    parts.push(this.#bytes.subarray(this.#starts[copied]));
    return concatBytes(parts);
  }

  #entry(index: number): NamedEntry {
    const oidStart = this.#starts[index + 1] - OID_BYTES;
    return {
      name: decodeName(this.#bytes, this.#nameStart(index), oidStart - 1),
      mode: this.#mode(index),
      oid: readOid(this.#bytes, oidStart),
    };
  }

  #mode(index: number): number {
    let mode = 0;
    for (let at = this.#starts[index]; this.#bytes[at] !== SPACE; at++)
      mode = mode * 8 + this.#bytes[at] - ZERO;
    return canonicalMode(mode);
  }

  #nameStart(index: number): number {
    let at = this.#starts[index] + (this.#canonical ? 5 : 0);
    while (this.#bytes[at] !== SPACE) at++;
    return at + 1;
  }

  #sameAt(index: number, other: Tree, otherIndex: number): boolean {
    const start = this.#starts[index];
    const otherStart = other.#starts[otherIndex];
    const length = this.#starts[index + 1] - start;
    return (
      length === other.#starts[otherIndex + 1] - otherStart &&
      sameBytes(this.#bytes, start, other.#bytes, otherStart, length)
    );
  }

  #indexOf(name: string): number {
    for (const key of [name, `${name}/`]) {
      const index = this.#lowerBound(key);
      if (index < this.size && this.#compare(index, key) === 0) return index;
    }
    return -1;
  }

  /** Returns the first index whose entry does not sort before `key`. */
  #lowerBound(key: string): number {
    let low = 0;
    for (let high = this.size; low < high; ) {
      const middle = (low + high) >>> 1;
      if (this.#compare(middle, key) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #compare(index: number, key: string): number {
    const start = this.#nameStart(index);
    const nameLength = this.#starts[index + 1] - OID_BYTES - 1 - start;
    // Only a folder's mode has five digits, unless it is spelled the old way.
    const isFolder = this.#canonical ? start - this.#starts[index] === 6 : this.#mode(index) === Mode.tree;
    const length = isFolder ? nameLength + 1 : nameLength;
    for (let at = 0; at < length && at < key.length; at++) {
      const difference = (at < nameLength ? this.#bytes[start + at] : SLASH) - key.charCodeAt(at);
      if (difference !== 0) return difference;
    }
    return length - key.length;
  }
}

/** Git sorts a folder as if its name ended in a slash. */
function sortKey({ name, mode }: NamedEntry): string {
  return byteString(mode === Mode.tree ? `${name}/` : name);
}

function canonicalMode(mode: number): number {
  const kind = mode & KIND_MASK;
  if (kind === (Mode.file & KIND_MASK)) return mode & 0o100 ? Mode.executable : Mode.file;
  return kind === Mode.tree || kind === Mode.symlink ? kind : Mode.submodule;
}

function formatEntry({ name, mode, oid }: NamedEntry): Uint8Array {
  const head = `${mode.toString(8)} ${byteString(name)}\0`;
  const bytes = new Uint8Array(head.length + OID_BYTES);
  for (let index = 0; index < head.length; index++) bytes[index] = head.charCodeAt(index);
  writeOid(oid, bytes, head.length);
  return bytes;
}
