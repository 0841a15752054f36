/** A cause says why a use fails in a merge, and what mends it. */
import type { Clash, ClashFix } from "../clash.ts";
import type { FindingKind } from "../finding-kinds.ts";
import type { MergeTrees, SideName } from "../merge-trees.ts";
import type { SourcePlace } from "../places.ts";

export interface Cause extends Omit<ClashFix, "side"> {
  readonly kind: FindingKind;
  readonly key: string;
  readonly symbol: string;
  /** What the breaking side did and what the using side did, each worded to follow a branch's name. */
  readonly actions: readonly [string, string];
  /** Where the break is, on the branch that caused it. */
  readonly place: SourcePlace;
}

/** Returns the clash of the use that the side `user` has at `own`. It is the use that must change. */
export function clashOf(
  trees: MergeTrees,
  user: SideName,
  { place, actions, advice, to, ...rest }: Cause,
  own: SourcePlace,
): Clash {
  const finding = { ...rest, user, fix: { side: user, advice, to } };
  const broke = { ...place, did: actions[0] };
  const used = { ...trees.placeOnBranch(user, own, user), did: actions[1] };
  return user === "left"
    ? { ...finding, left: used, right: broke }
    : { ...finding, left: broke, right: used };
}
