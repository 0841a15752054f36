/** Has the last word on a use that fails in a merge. */

import type { Use } from "../../facts.ts";
import { areOnlyStars, declarationsIn, hasHop } from "../../hops.ts";
import { lastMember, MEMBER_SEPARATOR } from "../../reference.ts";
import { type Hop, OPAQUE } from "../../resolution.ts";
import type { UseVerdict } from "../../verdict.ts";
import type { FileTree, MergeSides } from "../language.ts";
import { DECLARED_FIELD, typeName } from "./chain.ts";
import { editionFault } from "./editions.ts";
import { type Item, mentions, type RustFacts } from "./facts.ts";
import { isLeftOut, putsUpWith } from "./left-out.ts";
import { renamedLibraryFault, testOnlyFault } from "./libraries.ts";
import { RustLookup } from "./lookup/lookup.ts";
import { isOftenOfTrait } from "./lookup/standard-methods.ts";
import { isStandardMethod } from "./lookup/standard-names.ts";
import { preludeFault } from "./no-std.ts";
import { someSource } from "./sources.ts";
import { confirmUnseen } from "./unseen-names.ts";

export function confirmRust(
  { own, other }: MergeSides,
  path: string,
  use: Use,
  before: UseVerdict | undefined,
  after: UseVerdict,
): UseVerdict | undefined {
  const { target, hops } = after;
  if (after.fault?.is === "doubtful")
    return areOnlyStars(hops)
      ? confirmUnseen({ own, other }, path, use, before)
      : before && confirmLoss({ own, other }, before, after);
  // A derive is itself a use of each field's type, so one that this side already had gives the finding in that way.
  if (use.name === DECLARED_FIELD && hasDerive(own, hops[0])) return undefined;
  if (isLeftOut(after.fault))
    return before && !before.fault && !putsUpWith(other, path, after.fault) ? after : undefined;
  // That a build leaves an item out excuses no fault in the builds that have it.
  if (before?.fault && !isLeftOut(before.fault)) {
    // An import that cannot be followed may still work, but not once it has been dropped.
    const isDropped = (hop: Hop): boolean =>
      !hasHop(other, hop) && !hops.some(({ path, name }) => path === hop.path && name === hop.name);
    if (before.fault.is === "nowhere")
      return target.is === "undeclared" && before.hops.some(isDropped) ? after : undefined;
    // A glob, a derive or a macro may have given the name, and in the merge nothing can.
    const isLost = before.fault.is === "doubtful" && target.is !== "declared" && !after.guessed;
    if (!isLost) return undefined;
    if (areOnlyStars(before.hops)) return before.hops.some(isDropped) ? after : undefined;
    // A dependency's trait may be implemented for every type.
    return [own, other].some((files) => new RustLookup(files).mayHaveForeignTrait(path)) ? undefined : after;
  }
  const unsuited =
    target.is !== "declared" &&
    (renamedLibraryFault({ own, other }, path, target) ??
      testOnlyFault({ own, other }, before, target) ??
      preludeFault({ own, other }, path, before, target) ??
      editionFault({ own, other }, path, use, before));
  if (unsuited) return { target: OPAQUE, hops: [], grounds: [], fault: unsuited };
  if (before?.target.is !== "opaque" || target.is !== "undeclared" || !target.name.includes(MEMBER_SEPARATOR))
    return after;
  // The member was one of a type from outside the repository, and an import now brings another type of that name.
  const isRedirected = before.hops.some((hop) => {
    const [was, is] = [own, other].map((files) => importedBy(files, hop));
    return was && is && was !== is;
  });
  if (!isRedirected || after.guessed) return after;
  const lacked = `${lastMember(target.name)}, which the new type lacks`;
  return {
    ...after,
    fault: { is: "refused", misuse: `adds a use of ${lacked}`, advice: `replace ${lacked}` },
  };
}

/**
 * Confirms that a type has lost a member, although a derive, a macro or a dependency's trait stands by it. They must have
 * stood unchanged beside that member, which they would then have repeated. The type is the last hop of `after`.
 */
function confirmLoss(
  { own, other }: MergeSides,
  before: UseVerdict,
  { hops }: UseVerdict,
): UseVerdict | undefined {
  const type = hops.at(-1);
  if (!type || before.fault || before.guessed || before.target.is !== "declared") return undefined;
  const { path, declarations } = before.target;
  const { name, traits } = declarations[0] as Item;
  if (hops.some((hop) => hop.name.includes(" for ") && !hasHop(own, hop))) return undefined;
  if (traits.trait || typeName(traits.owner ?? "") !== typeName(type.name)) return undefined;
  const [was, is] = [own, other].map((files) => {
    const facts = [type.path, path].map((file) => files.facts(file) as RustFacts | null | undefined);
    const declared = declarationsIn(files, type) as Item[];
    const expansions = facts
      .flatMap((one) => one?.expansions ?? [])
      .filter(({ owner, words }) => owner === typeName(type.name) || mentions(words, typeName(type.name)));
    // A derive may also read the attributes of the fields.
    return JSON.stringify([declared.map(({ digest, traits }) => traits.open && digest), expansions]);
  });
  const member = lastMember(name) ?? name;
  // A trait may have a common method such as `is_empty` beside the type's own.
  if (isStandardMethod(member) && hops.some((hop) => hop.name.includes(" for "))) return undefined;
  if (was !== is || isStillCalled(other, path, member)) return undefined;
  return { target: { is: "undeclared", name, scopes: [path] }, hops, fault: { is: "undeclared" } };
}

/** A call that a side has kept shows that something still gives the method. Outside `path`, it may mean a namesake. */
function isStillCalled(files: FileTree, path: string, member: string): boolean {
  const isInSomeFile = (...texts: string[]): boolean =>
    someSource(files, (file) => texts.some((text) => files.mentions(file, text)));
  return isOftenOfTrait(member) || !isInSomeFile(`fn ${member}`)
    ? isInSomeFile(`.${member}(`, `::${member}`)
    : files.mentions(path, `.${member}(`);
}

function hasDerive(files: FileTree, hop: Hop): boolean {
  return (declarationsIn(files, hop) as Item[]).some(({ traits }) => traits.isDerived);
}

function importedBy(files: FileTree, hop: Hop): string | undefined {
  return hop.name ? declarationsIn(files, hop).at(0)?.alias?.name : undefined;
}
