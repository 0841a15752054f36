/** Chooses among the explanations of a use that fails only in the merge. */
import { type Use, useIdentity } from "../../../symbols/facts.ts";
import { lastMember, MEMBER_SEPARATOR } from "../../../symbols/reference.ts";
import { OPAQUE } from "../../../symbols/resolution.ts";
import type { UseVerdict } from "../../../symbols/verdict.ts";
import type { MergeTrees, SideName } from "../merge-trees.ts";
import type { SourcePlace } from "../places.ts";
import type { Cause } from "./cause.ts";
import { causeOf, lackWording, wordingOf } from "./cause-of-fault.ts";
import { groundedCause } from "./grounded-uses.ts";
import { lostLocalCause, survives } from "./lost-names.ts";
import { movedVariableCause } from "./moved-variables.ts";
import { refusedCause } from "./refused-uses.ts";
import { retypedLocalCause } from "./retyped-locals.ts";

interface FailingUse {
  /** The use as the merge records it, and its verdict there. */
  readonly use: Use;
  readonly after: UseVerdict;
  /** The same code as the side that added it records it, and its verdict there. */
  readonly sameUse?: Use;
  readonly before?: UseVerdict;
  /** Its place on that side. */
  readonly own: SourcePlace;
}

export function chooseCause(trees: MergeTrees, user: SideName, failing: FailingUse): Cause | undefined {
  const { use, after, sameUse, before, own } = failing;
  const isRewritten = !!sameUse && useIdentity(sameUse) !== useIdentity(use);
  if (before && after.grounds && after.target.is !== "nowhere")
    return groundedCause(trees, user, use, [before, after], own, isRewritten);
  const ofLocal = isRewritten || !sameUse ? localCause(trees, user, failing) : undefined;
  const cause =
    ofLocal ??
    (before ? causeOf(trees, user, use, before, after, own.path) : unrecordedCause(trees, user, failing));
  if (cause || !isRewritten || after.fault?.is !== "refused") return cause;
  // No declaration on the way has changed, so a local must have.
  return retypedLocalCause(trees, user, own, after.fault);
}

/** Explains a use that the merge records in another way, because a local on its way has another type there. */
function localCause(
  trees: MergeTrees,
  user: SideName,
  { before, after, own }: FailingUse,
): Cause | undefined {
  const { fault, target } = after;
  if (fault?.is === "refused") return fault.seesLocals && retypedLocalCause(trees, user, own, fault);
  if (fault?.is === "mistyped" && fault.isSure) {
    const move = before ? undefined : movedVariableCause(trees, user, own, fault.mismatch);
    return move ?? retypedLocalCause(trees, user, own, wordingOf(fault.mismatch));
  }
  const member = target.is === "undeclared" ? lastMember(target.name) : undefined;
  if (!member || !before?.hops.length || !before.hops.every((hop) => survives(trees, hop))) return undefined;
  return retypedLocalCause(trees, user, own, lackWording(member));
}

/** Explains a use that its own side does not record: it names a local there, or stands in a function without annotations. */
function unrecordedCause(
  trees: MergeTrees,
  user: SideName,
  { use, after, own }: FailingUse,
): Cause | undefined {
  const { fault, target } = after;
  const member = target.is === "undeclared" ? target.name.split(MEMBER_SEPARATOR)[1] : undefined;
  const refusal =
    fault?.is === "refused" ? fault : member && { is: "refused" as const, ...lackWording(member) };
  return use.checked === "always" && refusal
    ? refusedCause(trees, user, use, [{ target: OPAQUE, hops: [] }, after], refusal)
    : lostLocalCause(trees, user, use, after, own);
}
