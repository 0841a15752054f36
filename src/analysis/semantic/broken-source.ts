/** Finds the source that a branch has certainly broken. What is only suspected stays a gap. */
import { mapAll } from "../../git/errors.ts";
import type { Oid } from "../../git/object.ts";
import { isRegular } from "../../git/tree.ts";
import type { TreeChange } from "../../git/tree-diff.ts";
import type { ProvenFault } from "../../symbols/languages/language.ts";
import { isFixture } from "../../symbols/proof/fixtures.ts";
import { provenFaultAt, wasSound } from "../../symbols/proof/proven-fault.ts";

import { openTree, type SemanticContext } from "./context.ts";
import { GAPS_MAX } from "./gaps.ts";
import { PlaceMapper, type SourcePlace } from "./places.ts";

export type BrokenSource = SourcePlace & ProvenFault;

/** The trees between which a branch's changes run, and the tree of its head. */
interface BranchTrees {
  readonly before: Oid;
  readonly after: Oid;
  readonly head: Oid;
}

export function findBrokenSource(
  context: SemanticContext,
  trees: BranchTrees,
  changes: readonly TreeChange[],
): BrokenSource[] {
  const [before, after, head] = [trees.before, trees.after, trees.head].map((root) =>
    openTree(context, root),
  );
  const mapper = new PlaceMapper(context.objects, context.log);
  const written = changes.filter(({ path, after }) => isRegular(after) && !isFixture(path));
  return mapAll(written, ({ path }) => {
    if (!provenFaultAt(after, path)) return [];
    // The merge may have a fault that the branch alone has not, and its lines are not those that a person sees.
    const own = mapper.pathIn(after.root, path, head.root) ?? path;
    const fault = provenFaultAt(head, own);
    if (!fault) return [];
    const old = mapper.pathIn(after.root, path, before.root);
    return old === undefined || wasSound(before, old, fault) ? [{ path: own, ...fault }] : [];
  })
    .flat()
    .slice(0, GAPS_MAX);
}
