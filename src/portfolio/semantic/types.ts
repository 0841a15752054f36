/** What the semantic rules take from the survey, and what they give back. All results are JSON. */
import type { Oid } from "../../git/object.ts";
import type { Objects } from "../../git/objects.ts";
import type { Memo } from "../../memo.ts";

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

/** What one branch does to the tree that it starts from. */
export interface Profile {
  /** One for each key. Every changed file has one. */
  readonly changes: readonly KeyChange[];
  readonly gaps: readonly Gap[];
  /** The languages in which it changes source. */
  readonly languages: readonly string[];
  /** Two branches can clash only when one `disturbs` a topic that the other `relies` on. */
  readonly disturbs: readonly string[];
  readonly relies: readonly string[];
  /** Keys that it newly uses and its own tree lacks. A branch that adds one must land first. */
  readonly lacks: readonly string[];
}

/** Two trees, the tree that they share, and their clean merge. */
export interface Meeting {
  readonly ancestor: Oid;
  readonly left: Oid;
  readonly right: Oid;
  readonly merged: Oid;
}

/** A break that each side avoids alone. */
export interface Clash {
  readonly kind: FindingKind;
  readonly key: string;
  readonly symbol: string;
  /** One plain sentence, in which `{left}` and `{right}` stand for the two sides' names. */
  readonly message: string;
  readonly left: Place;
  readonly right: Place;
}

export interface Clashes {
  readonly clashes: readonly Clash[];
  readonly gaps: readonly Gap[];
}
