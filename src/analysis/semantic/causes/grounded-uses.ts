/** The cause of a fault whose verdict lists its grounds: the one among them that the other side has changed. */

import { type Declaration, haveSameOutline, type Use } from "../../../symbols/facts.ts";
import { displayName, lastMember, MEMBER_SEPARATOR } from "../../../symbols/reference.ts";
import { declarationsAt, type Hop } from "../../../symbols/resolution.ts";
import type { ForbiddenUse, UseVerdict } from "../../../symbols/verdict.ts";
import { symbolKey } from "../assertion-keys.ts";
import { type MergeTrees, opposite, type SideName } from "../merge-trees.ts";
import type { SourcePlace } from "../places.ts";
import type { Cause } from "./cause.ts";
import { packageLine } from "./lost-modules.ts";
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
  const moved = trees.pathInMerge(user, own.path) ?? own.path;
  const versions = (hop: Hop): Declaration[][] =>
    [
      trees[user].files.facts(trees.pathOn(user, hop.path) ?? hop.path),
      trees.merged.files.facts(hop.path === own.path ? moved : hop.path),
    ].map((facts) => (facts && hop.star === undefined ? declarationsAt(facts, hop) : []));
  const isChanged = (hop: Hop): boolean => {
    const [was, is] = versions(hop);
    return !haveSameOutline(was, is);
  };
  const fault = after.fault?.is === "forbidden" ? after.fault : absenceOf(use, after);
  const { at, misuse, advice } = fault;
  const blame = (hop: Hop, did: string, from: SideName | "merged", kind = fault.kind): Cause => ({
    kind,
    key: symbolKey(hop.path, hop.name),
    symbol: (hop === at && fault.symbol) || displayName(hop.name),
    actions: [did, misuse],
    place: trees.placeOnBranch(opposite(user), hop, from),
    advice,
  });
  // A member that a value's new type lacks was not removed.
  const retyped = fault.kind === "missing_symbol" ? "signature_changed" : fault.kind;

  if (at && fault.did && isChanged(at)) return blame(at, fault.did, "merged");
  const lost = before.hops.findLast(
    (hop) => !survives(trees, hop.path === own.path ? { ...hop, path: moved } : hop),
  );
  if (lost && fault.kind !== "missing_member") return lostNameCause(trees, user, lost, use.literal);
  const [was, is] = [trees[user].files.facts(own.path)?.unit, trees.merged.files.facts(moved)?.unit];
  const named = before.hops.at(-1);
  if (was !== is && named && fault.kind === "missing_symbol") {
    const to = is ? `the package ${is}` : "the unnamed package";
    const cause = blame(named, `moves ${own.path} to ${to}`, user);
    const place = trees.placeOnBranch(
      opposite(user),
      { path: moved, line: packageLine(trees.merged.files, moved) },
      "merged",
    );
    return {
      ...cause,
      place,
      // Nothing can be imported from the unnamed package.
      advice: was
        ? `import ${cause.symbol} from the package ${was}, and let other packages see it`
        : `move ${cause.symbol} to ${to} too`,
    };
  }
  const changed = [...(after.grounds ?? []), ...after.hops].filter(isChanged);
  const member = changed.findLast(({ name }) => name.includes(MEMBER_SEPARATOR));
  if (member) {
    const part = member.space === "field" ? "type" : "signature";
    return blame(member, `changes the ${part} of ${displayName(member.name)}`, "merged", retyped);
  }
  if (isRewritten) {
    const name = at?.name ?? fault.symbol ?? named?.name ?? use.name;
    const hop = { ...editBefore(trees, user, own), name, view: "inside" } as const;
    return blame(hop, `changes the code around the use in ${own.path}`, user, retyped);
  }
  const [type, earlier] = [changed.at(-1), before.grounds?.findLast(isChanged)];
  const hop = type ?? earlier;
  if (hop) return blame(hop, `changes the declaration of ${displayName(hop.name)}`, type ? "merged" : user);
  if (!at || !fault.did) return undefined;
  const setting = fault.settings && changedLineOf(trees, user, fault.settings);
  const cause = blame(at, fault.did, "merged");
  return setting ? { ...cause, place: trees.placeOnBranch(opposite(user), setting, user) } : cause;
}

/** Returns the first line of the side `user` that names one of the settings, and that the other side changes. */
function changedLineOf(
  trees: MergeTrees,
  user: SideName,
  { path, names }: NonNullable<ForbiddenUse["settings"]>,
): SourcePlace | undefined {
  const isChanged = (text: string, index: number): boolean =>
    names.some((name) => text.includes(name)) && !trees.keepsLine(user, { path, line: index + 1 });
  const { files } = trees[user];
  const line = files.isFile(path) ? files.lines(path).findIndex(isChanged) + 1 : 0;
  return line > 0 ? { path, line } : undefined;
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
