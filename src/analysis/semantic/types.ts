/** What the semantic rules take from the survey, and what they give back. All results are JSON. */

import type { Memo } from "../../cache/memo.ts";
import type { Oid } from "../../git/object.ts";
import type { Objects } from "../../git/objects.ts";

export interface Context {
  readonly objects: Objects;
  readonly memo: Memo;
}

export const FINDING_KINDS = [
  "missing_symbol",
  "missing_module",
  "signature_changed",
  "duplicate_definition",
  "missing_member",
  "sequence_clash",
  "dependency_removed",
] as const;

export type FindingKind = (typeof FINDING_KINDS)[number];

export interface Place {
  readonly path: string;
  /** From 1. */
  readonly line: number;
}

/** One fact that a branch changes. */
export interface KeyChange {
  /** `file:<path>`, `symbol:<path>#<name>`, `package:<manifest>#<name>` or `sequence:<folder>#<n>`. */
  readonly key: string;
  readonly kind: "added" | "modified" | "removed";
  /** Where it is declared. These become records. */
  readonly places: readonly Place[];
  /** Where it is newly used. These become relations. */
  readonly uses: readonly Place[];
}

/** A file that the rules could not read. */
export interface Gap {
  readonly path: string;
  readonly why: string;
  readonly language: string;
}

/** The little of a profile that is held for every branch at once. Its numbers are hashes of topics. */
export interface Summary {
  readonly changeCount: number;
  readonly gaps: readonly Gap[];
  /** The languages in which it changes source. */
  readonly languages: readonly string[];
  /** Two branches can clash only when one `disturbs` a topic that the other `relies` on. */
  readonly disturbs: readonly number[];
  readonly relies: readonly number[];
  /** Its `offers`, and the options of its `wants`. */
  readonly provides: readonly number[];
  readonly lacks: readonly number[];
}

/** Something that a branch newly uses and its own tree lacks. A branch that offers one of the options must land first. */
export interface Want {
  /** The change that records the use. */
  readonly key: string;
  readonly options: readonly string[];
}

/** What one branch does to the tree that it starts from. */
export interface ChangeSet {
  readonly summary: Summary;
  /** One for each key. Every changed file has one. */
  readonly changes: readonly KeyChange[];
  readonly wants: readonly Want[];
  readonly offers: readonly string[];
  /** A file that uses something which this branch disturbs holds one of these. */
  readonly words: readonly string[];
}

export interface Party {
  /** What it brings to the merge. */
  readonly tree: Oid;
  /** The tree that a person sees on its branch, in which lines are given. */
  readonly head: Oid;
}

/** Two sides and their clean merge. */
export interface CleanMerge {
  readonly left: Party;
  readonly right: Party;
  readonly merged: Oid;
  /** For a left side that is too large to read whole: the right side's `words`. */
  readonly words?: readonly string[];
}

/** One side's part in a clash. */
export interface Deed extends Place {
  /** What follows the side's name in a sentence, such as "adds a use of it". */
  readonly did: string;
}

/** A break that each side avoids alone. */
export interface Clash {
  readonly kind: FindingKind;
  readonly key: string;
  readonly symbol: string;
  readonly left: Deed;
  readonly right: Deed;
  /** The side that makes a new use, unless both declare something. */
  readonly user?: "left" | "right";
}

export interface Clashes {
  readonly clashes: readonly Clash[];
  readonly gaps: readonly Gap[];
}

export const NO_CLASHES: Clashes = { clashes: [], gaps: [] };
