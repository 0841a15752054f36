/** The cause of a value that no longer has what an interface or a struct requires, where the source never claims it has. */

import { outlineOf } from "../../../symbols/facts.ts";
import { displayName, MEMBER_SEPARATOR } from "../../../symbols/reference.ts";
import { declarationsNamed } from "../../../symbols/resolution.ts";
import type { RequiredMember, UseFault, UseVerdict } from "../../../symbols/verdict.ts";
import { symbolKey } from "../assertion-keys.ts";
import { type MergeTrees, opposite, type SideName } from "../merge-trees.ts";
import type { Cause } from "./cause.ts";
import { lostNameCause, survives } from "./lost-names.ts";

/** Returns `undefined` when neither the requirements nor the members that met them have changed. */
export function unmetCause(
  trees: MergeTrees,
  user: SideName,
  before: UseVerdict,
  { members, lacker }: Extract<UseFault, { is: "unmet" }>,
): Cause | undefined {
  // The side's own verdict names each requirement that it knew, wherever that was declared then.
  const earlier = ({ owner, member }: RequiredMember) =>
    before.hops.find(({ name }) => name === owner + MEMBER_SEPARATOR + member);
  const isChanged = (required: RequiredMember): boolean => {
    const hop = earlier(required);
    const [was, is] = [trees[user].files.facts(hop?.path ?? ""), trees.merged.files.facts(required.path)].map(
      (facts) => facts && hop && JSON.stringify(outlineOf(declarationsNamed(facts, hop.name, "inside"))),
    );
    return was !== is;
  };
  const added = members.find((required) => !earlier(required));
  const required = added ?? (lacker ? members.find(isChanged) : undefined);
  if (!required) {
    const isMet = (name: string): boolean =>
      members.some(({ member }) => name.endsWith(MEMBER_SEPARATOR + member));
    const lost = before.hops.find((hop) => isMet(hop.name) === !!lacker && !survives(trees, hop));
    return lost && lostNameCause(trees, user, lost, !lacker);
  }
  const { member, owner, shownOwner = owner, path } = required;
  const symbol = displayName(owner + MEMBER_SEPARATOR + member);
  const place = trees.placeOnBranch(opposite(user), required, "merged");
  const where = `${place.path}:${place.line}`;
  return {
    kind: "missing_member",
    key: symbolKey(path, owner),
    symbol,
    actions: [
      added
        ? `makes ${shownOwner} require ${member}`
        : `changes the signature of ${shownOwner === owner ? symbol : `${member} in ${shownOwner}`}`,
      lacker
        ? `adds code that gives ${lacker} as ${shownOwner}, without that method${added ? "" : " in its new form"}`
        : "adds a literal without keys, which lacks that field",
    ],
    place: { path: place.path, line: place.line },
    advice: lacker
      ? `give ${lacker} the method ${member} as it is at ${where}`
      : `add ${member} to the literal`,
  };
}
