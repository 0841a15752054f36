/** What the semantic rules return. Clashes are kept in the memo, so they are JSON. */
import type { FindingKind } from "./finding-kinds.ts";
import type { EvidenceGap } from "./gaps.ts";
import type { SourcePlace } from "./places.ts";

/** What one side did to cause a clash, and where. */
export interface ClashSide extends SourcePlace {
  /** The words that follow the branch's name in a sentence, such as "adds a use of it". */
  readonly did: string;
}

/** What mends a clash. */
export interface ClashFix {
  /** The side whose line must change. */
  readonly side: "left" | "right";
  /** What to do at that line, as a command without a full stop, such as "use `total` in place of `sum`". */
  readonly advice: string;
  /** What the line should name instead, where that is known: a new name, path or number. */
  readonly to?: string;
}

/** A break that the merge has and neither side has alone. With the branches' names, it becomes a finding. */
export interface Clash {
  readonly kind: FindingKind;
  /** The key of the assertion that both sides cite. */
  readonly key: string;
  readonly symbol: string;
  readonly left: ClashSide;
  readonly right: ClashSide;
  /** The side that adds the broken use. It is unset when both sides declare something. */
  readonly user?: "left" | "right";
  readonly fix: ClashFix;
}

/** The clashes of one merge, and the unread files that may hide others. */
export interface Clashes {
  readonly clashes: readonly Clash[];
  readonly gaps: readonly EvidenceGap[];
}

export const NO_CLASHES: Clashes = { clashes: [], gaps: [] };
