/** The cause of a fault whose verdict lists its grounds: the one among them that the other side has changed. */
import { type Declaration, outlineOf, type Use } from "../../../symbols/facts.ts";
import type { ForbiddenUse, UseVerdict } from "../../../symbols/judge-use.ts";
import { displayName, lastMember, MEMBER_SEPARATOR } from "../../../symbols/reference.ts";
import { declarationsAt, type Hop } from "../../../symbols/resolution.ts";
import { symbolKey } from "../assertion-keys.ts";
import { type MergeTrees, opposite, type SideName } from "../merge-trees.ts";
import type { SourcePlace } from "../places.ts";
import type { Cause } from "./cause.ts";
import { lostNameCause, survives } from "./lost-names.ts";
import { wordsOfLine } from "./successors.ts";

/** `own` is where the side `user` has the use. `isRewritten` tells that the code around it differs in the merge. */
export function groundedCause(
  trees: MergeTrees,
  user: SideName,
  use: Use,
  [before, after]: readonly [UseVerdict, UseVerdict],
  own: SourcePlace,
  isRewritten: boolean,
): Cause | undefined {
  const versions = (hop: Hop): Declaration[][] =>
    [
      trees[user].files.facts(trees.pathOn(user, hop.path) ?? hop.path),
      trees.merged.files.facts(hop.path),
    ].map((facts) => (facts && hop.star === undefined ? declarationsAt(facts, hop) : []));
  const isChanged = (hop: Hop): boolean => {
    const [was, is] = versions(hop);
    return JSON.stringify(outlineOf(was)) !== JSON.stringify(outlineOf(is));
  };
  // A field and a method may have one name, so that the name outlives the one that is meant.
  const isLost = (hop: Hop): boolean =>
    !survives(trees, hop) || versions(hop)[0].length > versions(hop)[1].length;
  const lost = before.hops.findLast(isLost);
  if (after.fault?.is !== "forbidden" && lost) return lostNameCause(trees, user, lost, use.literal);

  const fault = after.fault?.is === "forbidden" ? after.fault : absenceOf(use, after);
  const { kind, at, misuse, advice } = fault;
  const blame = (hop: Hop, did: string, from: SideName | "merged", symbol = displayName(hop.name)): Cause => {
    const place = trees.placeOnBranch(opposite(user), hop, from);
    return { kind, key: symbolKey(hop.path, hop.name), symbol, actions: [did, misuse], place, advice };
  };
  if (at && fault.did && isChanged(at)) return blame(at, fault.did, "merged", fault.symbol);
  if (lost) return kind === "missing_member" ? undefined : lostNameCause(trees, user, lost, use.literal);
  const changed = [...(after.grounds ?? []), ...after.hops].filter(isChanged);
  const member = changed.findLast(({ name }) => name.includes(MEMBER_SEPARATOR));
  if (member) {
    const cause = blame(member, `changes the type of ${displayName(member.name)}`, "merged");
    return { ...cause, kind: kind === "missing_symbol" ? "signature_changed" : kind };
  }
  const edit = isRewritten ? editBefore(trees, user, own) : undefined;
  if (edit) {
    const hop = { ...edit, name: at?.name ?? lastMember(use.name) ?? "", view: "inside" } as const;
    const cause = blame(
      hop,
      `changes the code around the use in ${own.path}`,
      user,
      displayName(hop.name) || own.path,
    );
    return { ...cause, kind: kind === "missing_symbol" ? "signature_changed" : kind };
  }
  const [type, earlier] = [changed.at(-1), before.grounds?.findLast(isChanged)];
  const hop = type ?? earlier;
  if (hop)
    return blame(
      hop,
      `changes the declaration of ${displayName(hop.name)}`,
      type ? "merged" : user,
      fault.symbol,
    );
  return at && fault.did ? blame(at, fault.did, "merged", fault.symbol) : undefined;
}

function absenceOf(use: Use, { target }: UseVerdict): ForbiddenUse {
  const name = lastMember(use.name) ?? use.name;
  const owner = target.is === "undeclared" ? target.name.slice(0, -name.length - 1) : "";
  const lacks = owner ? `${name}, which ${owner} lacks` : `${name}, which is no longer there`;
  return {
    is: "forbidden",
    kind: "missing_symbol",
    misuse: `adds a use of ${lacks}`,
    advice: `replace ${lacks}`,
  };
}

/** Returns the nearest line before the use that the other side changes, and best one that shares a word with it. */
function editBefore(trees: MergeTrees, user: SideName, { path, line }: SourcePlace): SourcePlace {
  const lines = trees[user].files.lines(path).slice(0, line);
  const words = wordsOfLine(lines[line - 1] ?? "");
  const edited = lines.flatMap((_, index) =>
    trees.keepsLine(user, { path, line: index + 1 }) ? [] : [index + 1],
  );
  const related = edited.findLast((at) => wordsOfLine(lines[at - 1]).some((word) => words.includes(word)));
  return { path, line: related ?? edited.at(-1) ?? line };
}
