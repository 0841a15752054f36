/** A mirror's SQLite tables: the pages of its archive, and its remembered results. */

import type { MemoStore } from "../../src/cache/memo.ts";
import { decodeText, encodeText } from "../../src/git/bytes.ts";
import type { ArchiveStorage, Manifest } from "../../src/git/mirror/archive.ts";
import { KIB, MIB } from "../../src/limits.ts";
import { free } from "../../src/util/free.ts";
import { sha256 } from "../../src/util/hash.ts";
import type { Tables } from "./tables.ts";

/** A row holds 2 MB, and a character takes up to three bytes. */
const MEMO_ROW_CHARACTERS_MAX = 600_000;
/** A longer result takes several rows. Its own row then holds their number after this mark, with which no JSON starts. */
const PARTS_MARK = "+";
/**
 * The room for results, in characters. Past it, all are dropped at once, so that none needs an index or a time of last use.
 * It grows with the repository, since a report whose results do not fit works them out again and again.
 */
const MEMO_ROOM = { least: 128 * MIB, most: 1024 * MIB, perPackByte: 32 };
/** Each pause after a write waits for the disk, so results are written this many characters at a time. */
const MEMO_BATCH_CHARACTERS = 128 * KIB;
/** As many hex digits as a JavaScript number holds exactly. */
const ROW_ID_DIGITS = 13;
/** A mark is a row's id modulo this number, which bounds the memory that the marks take. */
const MARKS = 2 ** 14;

export class SqlArchive implements ArchiveStorage {
  constructor(private readonly tables: Tables) {}

  readManifest(): Manifest | undefined {
    return this.tables.state("manifest");
  }

  writeManifest(manifest: Manifest): void {
    this.tables.setState("manifest", manifest);
  }

  get(file: string, page: number): Uint8Array | undefined {
    const query = "SELECT bytes FROM pages WHERE file = ? AND page = ?";
    const row = this.tables.first<{ bytes: ArrayBuffer }>(query, file, page);
    return row && new Uint8Array(row.bytes);
  }

  put(file: string, page: number, bytes: Uint8Array): void {
    const query = "INSERT INTO pages VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET bytes = excluded.bytes";
    this.tables.write(query, file, page, bytes);
  }

  keepOnly(pageCounts: ReadonlyMap<string, number>): void {
    const query =
      "DELETE FROM pages WHERE page >= coalesce((SELECT value FROM json_each(?) WHERE key = file), 0)";
    this.tables.write(query, JSON.stringify(Object.fromEntries(pageCounts)));
  }
}

/** A key's digest gives its row id, so a result costs one row and no index. */
export class SqlMemo implements MemoStore {
  /** The results by digest. They are bytes, which can be freed once stored, while old strings wait for a full garbage collection. */
  readonly #unsaved = new Map<string, Uint8Array>();
  #unsavedCharacters = 0;
  /** Once the table has been emptied, a mark for each row put since. A key with no mark needs no query. */
  #marks: Set<number> | undefined;
  /** How many characters have been put since this object was made. */
  charactersPut = 0;

  /** Drops the results of any other `build`, whose rules may differ. */
  constructor(
    private readonly tables: Tables,
    build: string,
    private readonly packBytes: () => number,
  ) {
    if (tables.state("build") === build) return;
    this.#clear();
    tables.setState("build", build);
  }

  get(key: string): string | undefined {
    const row = this.#getRow(key);
    if (!row?.startsWith(PARTS_MARK)) return row;
    const parts = Array.from({ length: Number(row) }, (_, index) => this.#getRow(`${key}\0${index}`));
    return parts.includes(undefined) ? undefined : parts.join("");
  }

  put(key: string, json: string): void {
    if (json.length <= MEMO_ROW_CHARACTERS_MAX) {
      this.#putRow(key, json);
      return;
    }
    let parts = 0;
    for (let start = 0, end = 0; start < json.length; start = end) {
      end = start + MEMO_ROW_CHARACTERS_MAX;
      // Half of a surrogate pair cannot be stored.
      if (!json.slice(start, end).isWellFormed()) end--;
      this.#putRow(`${key}\0${parts++}`, json.slice(start, end));
    }
    this.#putRow(key, PARTS_MARK + parts);
  }

  /** Stores the unsaved results, and the new total size. */
  save(): void {
    if (this.#unsaved.size === 0) return;
    const total = (this.tables.state<number>("memo") ?? 0) + this.#unsavedCharacters;
    const { least, most, perPackByte } = MEMO_ROOM;
    const isFull = total > Math.min(most, Math.max(least, perPackByte * this.packBytes()));
    if (isFull) this.#clear();
    const query = "INSERT OR REPLACE INTO memo VALUES (?, ?, ?)";
    for (const [digest, bytes] of this.#unsaved) {
      this.tables.write(query, rowId(digest), digest, decodeText(bytes));
      this.#marks?.add(markOf(digest));
    }
    this.tables.setState("memo", isFull ? this.#unsavedCharacters : total);
    for (const { buffer } of this.#unsaved.values()) free(buffer);
    this.#unsaved.clear();
    this.#unsavedCharacters = 0;
  }

  #getRow(key: string): string | undefined {
    const digest = digestOf(key);
    const unsaved = this.#unsaved.get(digest);
    if (unsaved) return decodeText(unsaved);
    if (this.#marks?.has(markOf(digest)) === false) return undefined;
    const query = "SELECT json FROM memo WHERE id = ? AND digest = ?";
    return this.tables.first<{ json: string }>(query, rowId(digest), digest)?.json;
  }

  #putRow(key: string, text: string): void {
    this.#unsaved.set(digestOf(key), encodeText(text));
    this.#unsavedCharacters += key.length + text.length;
    this.charactersPut += text.length;
    if (this.#unsavedCharacters >= MEMO_BATCH_CHARACTERS) this.save();
  }

  #clear(): void {
    this.tables.write("DELETE FROM memo");
    this.#marks = new Set();
    this.tables.setState("memo", 0);
  }
}

function digestOf(key: string): string {
  // As JSON, since a path that is not UTF-8 holds lone surrogates, which would all encode alike.
  return sha256(JSON.stringify(key));
}

function rowId(digest: string): number {
  return Number.parseInt(digest.slice(0, ROW_ID_DIGITS), 16);
}

function markOf(digest: string): number {
  return rowId(digest) % MARKS;
}
