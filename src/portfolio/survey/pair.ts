/** All that is known of two branches together. */

import type { Oid } from "../../git/object.ts";
import type { Ordering, SemanticEvidence } from "../document/evidence.ts";
import { clashIdentity, findClashes } from "../semantic/clashes.ts";
import { type Clashes, NO_CLASHES } from "../semantic/types.ts";
import type { Head, Workshop } from "../workshop.ts";
import { areTwinBranches, type Branch, gapsOf } from "./branch.ts";
import { Landing } from "./landing.ts";
import { CLEAN, mergePair, type PairMerge } from "./pair-merge.ts";
import { profileOf } from "./profile.ts";
import type { Related } from "./relate.ts";

/** Why one branch must land after another. */
export interface Need {
  readonly later: Branch;
  readonly earlier: Branch;
  /** The later one contains the other's head. */
  readonly stacked: boolean;
  /** The earlier one's card, when the later one's depends on it. */
  readonly card?: string;
  /** The keys that the later one uses, and only the other adds. */
  readonly keys: readonly string[];
}

export interface Pair extends Clashes {
  readonly left: Branch;
  readonly right: Branch;
  readonly merge: PairMerge;
  /** None, one, or one each way. */
  readonly needs: readonly Need[];
}

export function examinePair(workshop: Workshop, base: Head, related: Related): Pair {
  const { left, right, textually, semantically } = related;
  const twins = areTwinBranches(left, right);
  let merge = textually ? mergePair(workshop, base, left, right) : CLEAN;
  if (twins && merge.result === "conflict") {
    const unknown = { path: merge.paths[0], why: "the two make the same change, yet would conflict there" };
    merge = { result: "unknown", paths: [], unknown };
  }
  const clashes =
    semantically && !twins && merge.result === "clean" ? clashesOf(workshop, base, left, right) : NO_CLASHES;
  const needs = [needOf(workshop, base, left, right), needOf(workshop, base, right, left)].flatMap(
    (need) => need ?? [],
  );
  return { left, right, merge, needs, ...clashes };
}

export function independentPair(left: Branch, right: Branch): Pair {
  return { left, right, merge: CLEAN, needs: [], ...NO_CLASHES };
}

export function orderingOf({ left, right, needs }: Pair): Ordering {
  if (left.landed || right.landed) return "independent";
  if (left.sha === right.sha || needs.length > 1) return "unknown";
  if (needs.length === 0) return "independent";
  return needs[0].later === left ? "left_after_right" : "right_after_left";
}

export function semanticEvidenceOf({ left, right, merge, gaps }: Pair): SemanticEvidence {
  const unread = isBlindTo(left, right) || isBlindTo(right, left);
  return merge.result === "unknown" || gaps.length > 0 || unread ? "unknown" : "complete";
}

/** Whether both change source in a language that `branch` could not be read in. */
export function isBlindTo(branch: Branch, other: Branch): boolean {
  return gapsOf(branch).some(({ language }) =>
    [branch, other].every(({ summary }) => summary.languages.includes(language)),
  );
}

function clashesOf(workshop: Workshop, base: Head, left: Branch, right: Branch): Clashes {
  return workshop.memo.remember(`clashes ${base.sha} ${left.sha} ${right.sha}`, () => {
    const landing = new Landing(workshop, base);
    const meet = (standIn: (branch: Branch) => Oid): Clashes => {
      const first = landing.after(left, base, standIn(left));
      return findClashes(landing, {
        left: { tree: first.tree, head: left.tree },
        right: { tree: landing.after(right, base, standIn(right)).tree, head: right.tree },
        merged: landing.after(right, first, standIn(right)).tree,
      });
    };
    const found = meet(({ tree }) => tree);
    if (found.clashes.length === 0 || (left.merge === "clean" && right.merge === "clean")) return found;
    // A file that conflicts with the base lacks what the base has gained there. A clash that the file
    // has as it was at the merge base, too, comes of its age and not of the branch's work.
    const ofAge = meet(({ mergeBase }) => landing.objects.commit(mergeBase).tree).clashes.map(clashIdentity);
    return { ...found, clashes: found.clashes.filter((clash) => !ofAge.includes(clashIdentity(clash))) };
  });
}

function needOf(workshop: Workshop, base: Head, later: Branch, earlier: Branch): Need | undefined {
  if (later.sha === earlier.sha) return undefined;
  const stacked =
    later.aheadBy > earlier.aheadBy &&
    later.roots.includes(earlier.roots[0]) &&
    workshop.graph.diverge([later.sha], [earlier.sha]).theirs === 0;
  const keys = lackedKeys(workshop, base, later, earlier);
  const card = later.card?.dependsOn.find((number) => number === earlier.card?.number);
  return stacked || card || keys.length > 0 ? { later, earlier, stacked, card, keys } : undefined;
}

function lackedKeys(workshop: Workshop, base: Head, later: Branch, earlier: Branch): string[] {
  const provided = new Set(earlier.summary.provides);
  if (!later.summary.lacks.some((topic) => provided.has(topic))) return [];
  const offers = new Set(profileOf(workshop, base, earlier).offers);
  return profileOf(workshop, base, later).wants.flatMap(({ key, options }) =>
    options.some((option) => offers.has(option)) ? [key] : [],
  );
}
