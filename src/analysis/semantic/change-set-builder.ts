import { ASSERTION_CHANGES_MAX } from "../../limits.ts";
import { longestWord } from "../../symbols/words.ts";
import { getOrInsert, sortedSet } from "../../util/collections.ts";
import { distinctHashes, hashText, shortDigest } from "../../util/hash.ts";
import { fileKey } from "./assertion-keys.ts";
import type { BrokenSource } from "./broken-source.ts";
import type { ChangeSet, FileReliance, UnmetUse } from "./change-set.ts";
import { type EvidenceGap, GAPS_MAX, WHOLE_CHANGE } from "./gaps.ts";
import { type KeyChange, packChanges } from "./key-changes.ts";
import type { SourcePlace } from "./places.ts";

/** How many places are cited for one key. A generated file may use one name on every line. */
const PLACES_MAX = 16;
/** Searching for more names than this would be slower than parsing the files. */
const NEW_NAMES_MAX = 256;

interface MutableChange extends KeyChange {
  kind: KeyChange["kind"];
  readonly places: SourcePlace[];
  readonly uses: SourcePlace[];
}

/** Collects the parts of a `ChangeSet`, and applies its size limits. */
export class ChangeSetBuilder {
  /** What the branch may break for others, even in a file that never names it, since a type can reach one through a result. */
  readonly disturbs = new Set<string>();
  /** What it may break only in the files that it changes, or in those that hold one of its `newNames`. */
  readonly disturbsNarrowly = new Set<string>();
  /** The names of the declarations and files that it adds, which may hide others. */
  readonly newNames = new Set<string>();
  readonly relies = new Set<string>();
  /** What the uses in its source files rely on, in the order in which those were read. */
  readonly #lookups: number[] = [];
  readonly #inGroup = new Set<number>();
  readonly offers = new Set<string>();
  readonly languages = new Set<string>();
  readonly unreadLanguages = new Set<string>();
  readonly names = new Set<string>();
  readonly gaps = new Map<string, EvidenceGap>();
  readonly broken: BrokenSource[] = [];
  readonly #files: FileReliance[] = [];
  readonly #doubts: [string, readonly number[]][] = [];
  readonly #changes = new Map<string, MutableChange>();
  readonly #wants = new Map<string, UnmetUse>();

  /** Records that the branch adds, modifies or removes the thing that `key` names. */
  addChange(key: string, kind: KeyChange["kind"], place: SourcePlace): void {
    const change = this.#changeFor(key);
    change.kind = kind;
    if (change.places.length < PLACES_MAX) change.places.push(place);
  }

  /** Records new uses of the thing that `key` names. */
  addUse(key: string, places: readonly SourcePlace[]): void {
    const { uses } = this.#changeFor(key);
    uses.push(...places.slice(0, PLACES_MAX - uses.length));
  }

  /**
   * Records a use that resolves to nothing. Adding any key in `options` would resolve it, and `key` is the
   * likeliest of them.
   */
  addUnmetUse(key: string, options: readonly string[], places: readonly SourcePlace[]): void {
    this.addUse(key, places);
    this.#wants.set(key, { key, options: sortedSet([...options, ...(this.#wants.get(key)?.options ?? [])]) });
  }

  /** Records something over which any two branches can clash, such as a name that both add. */
  addContested(subject: string): void {
    this.disturbsNarrowly.add(subject);
    this.relies.add(subject);
  }

  addLookup(key: string): void {
    this.#addLookup(hashText(key));
  }

  /** The files that are added next rely on none of the lookups so far, unless they make them again. */
  endGroup(): void {
    this.#inGroup.clear();
  }

  #addLookup(hash: number): void {
    if (this.#inGroup.size < this.#inGroup.add(hash).size) this.#lookups.push(hash);
  }

  /** Records a source file, with the hashes of what its uses have looked up. */
  addFile(
    path: string,
    lookups: Iterable<number>,
    contested: readonly string[],
    doubted: readonly number[],
  ): void {
    // Their order depends on which files had to be fetched, and the digest must not.
    for (const hash of Int32Array.from(lookups).sort()) this.#addLookup(hash);
    for (const subject of contested) this.addContested(subject);
    this.#files.push({
      path,
      lookups: [this.#lookups.length - this.#inGroup.size, this.#lookups.length],
      contested: distinctHashes(contested),
    });
    this.#doubts.push([path, doubted]);
  }

  /** Past the limit on changes, unmet uses are kept first, then files, then declarations. */
  build(): ChangeSet {
    const all = [...this.#changes.values()];
    const rank = ({ key }: KeyChange): number => (this.#wants.has(key) ? 0 : key.startsWith("file:") ? 1 : 2);
    const changes =
      all.length > ASSERTION_CHANGES_MAX
        ? all.sort((a, b) => rank(a) - rank(b)).slice(0, ASSERTION_CHANGES_MAX)
        : all;
    const gaps = [...this.gaps.values()];
    if (changes.length < all.length && !this.gaps.has(WHOLE_CHANGE)) {
      const why = `the branch changes more than ${ASSERTION_CHANGES_MAX.toLocaleString("en")} files and declarations`;
      gaps.unshift({ path: WHOLE_CHANGE, why });
    }
    const wants = [...this.#wants.values()];
    const touches = {
      disturbs: distinctHashes([...this.disturbs, ...this.disturbsNarrowly]),
      relies: [...this.#lookups, ...distinctHashes(this.relies)],
      files: this.#files,
    };
    return {
      summary: {
        ...touches,
        digest: shortDigest(touches),
        changeCount: changes.length,
        gaps: gaps.slice(0, GAPS_MAX),
        broken: this.broken,
        languages: sortedSet(this.languages),
        unreadLanguages: gaps[0]?.path === WHOLE_CHANGE ? "all" : sortedSet(this.unreadLanguages),
        nameHashes: distinctHashes([...this.names].map(longestWord)),
        offerHashes: distinctHashes(this.offers),
        wantHashes: distinctHashes(wants.flatMap(({ options }) => options)),
      },
      changes: packChanges(changes),
      wants,
      unread: gaps.filter(({ path }) => this.#changes.get(fileKey(path))?.places.length),
      offers: [...this.offers],
      doubts: this.#doubts,
      newNames: this.disturbs.size > 0 || this.newNames.size > NEW_NAMES_MAX ? undefined : [...this.newNames],
    };
  }

  #changeFor(key: string): MutableChange {
    return getOrInsert(this.#changes, key, () => ({ key, kind: "modified", places: [], uses: [] }));
  }
}
