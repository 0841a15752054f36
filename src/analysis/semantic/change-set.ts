/** What one branch changes and uses. A change set is kept in the memo, so all of it is JSON. */
import type { BrokenSource } from "./broken-source.ts";
import type { EvidenceGap } from "./gaps.ts";
import type { PackedChanges } from "./key-changes.ts";

/** What one changed source file relies on. */
export interface FileReliance {
  readonly path: string;
  /** The file's lookups are in this range of `relies`, with those of the files before it in its group. */
  readonly lookups: readonly [start: number, end: number];
  /** Hashes of the functions that the branch edits in the file, and of the names that it adds there. */
  readonly contested: readonly number[];
}

/** The small part of a change set that is held in memory for all branches at once. Its lists hold hashes. */
export interface ChangeSummary {
  /** Changes with `disturbs`, `relies` and `files`, which decide where a clash is sought. */
  readonly digest: string;
  readonly changeCount: number;
  readonly gaps: readonly EvidenceGap[];
  /** The source that the branch itself has certainly broken, with lines as they are at its head. */
  readonly broken: readonly BrokenSource[];
  /** The languages in which the branch changes source. */
  readonly languages: readonly string[];
  /** The languages in which none of its changes were read. It is `all` for a change that is too large. */
  readonly unreadLanguages: readonly string[] | "all";
  /** Hashes of the names that the branch changes, to look for in the text of others' unread files. */
  readonly nameHashes: readonly number[];
  /** Two branches can clash only when one `disturbs` something that the other `relies` on. */
  readonly disturbs: readonly number[];
  readonly relies: readonly number[];
  /** The changed source files of which both versions were read. */
  readonly files: readonly FileReliance[];
  /** Hashes of the change set's `offers`. */
  readonly offerHashes: readonly number[];
  /** Hashes of the options of the change set's `wants`. */
  readonly wantHashes: readonly number[];
}

/**
 * A new use that the branch's own tree cannot resolve. A branch that offers one of the options must land
 * first.
 */
export interface UnmetUse {
  /** The key of the change that records the use. */
  readonly key: string;
  /** The keys that would each resolve the use. */
  readonly options: readonly string[];
}

/** What one branch does to the tree that it starts from. */
export interface ChangeSet {
  readonly summary: ChangeSummary;
  /** Holds one change for each key, and every changed file has a key. */
  readonly changes: PackedChanges;
  readonly wants: readonly UnmetUse[];
  /** The changed files that could not be read. */
  readonly unread: readonly EvidenceGap[];
  /** The keys of the files and declarations that the branch adds, and that other branches could use. */
  readonly offers: readonly string[];
  /**
   * Set if the branch only edits bodies and adds names. Of the files that it does not change, it can then break only those
   * that hold one of these.
   */
  readonly newNames?: readonly string[];
  /** For each of the summary's `files`, the positions of the new uses that have a fault or may call a lost method. */
  readonly doubts: readonly (readonly [path: string, doubted: readonly number[]])[];
}
