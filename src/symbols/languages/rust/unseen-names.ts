/**
 * A glob from a dependency, or a macro, may bring any name. So a name that no source declares is only a doubt. It is a
 * fault once the other side has taken the name away, and shows no sign of getting it from elsewhere.
 */
import type { Use } from "../../facts.ts";
import { hasHop } from "../../hops.ts";
import { firstName, lastMember } from "../../reference.ts";
import type { UseVerdict } from "../../verdict.ts";
import type { MergeSides } from "../language.ts";
import type { RustFacts } from "./facts.ts";

const PLAIN_PATH = /^[\w.]+$/;

/** Whether a use of which nothing was found is one that such a doubt applies to. A macro gives its code its own meaning. */
export function mayBeUnseen({ name, space, within, into }: Use): boolean {
  return PLAIN_PATH.test(name) && space !== "macro" && space !== "import" && !into && !within?.includes("!");
}

/** `before` is unset where the name was a local variable. */
export function confirmUnseen(
  sides: MergeSides,
  path: string,
  use: Use,
  before: UseVerdict | undefined,
): UseVerdict | undefined {
  const name = firstName(use.name);
  const lost = before?.hops.find(
    (hop) => (lastMember(hop.name) ?? hop.name) === name && !hasHop(sides.other, hop),
  );
  // An import from a dependency may have repeated what its glob brings.
  if (before && (before.fault || before.target.is !== "declared" || !lost)) return undefined;
  if ([path, lost?.path ?? path].some((file) => mayGetElsewhere(sides, file, name))) return undefined;
  return { target: { is: "undeclared", name, scopes: [path] }, hops: [], fault: { is: "undeclared" } };
}

/** Whether the other side's file has a new glob or a new invocation of a macro, or still uses the name. */
function mayGetElsewhere({ own, other }: MergeSides, path: string, name: string): boolean {
  const [was, is] = [own.facts(path), other.wholeFacts(path)] as (RustFacts | null | undefined)[];
  if (!was || !is) return true;
  const known = new Set(sourcesOfNames(was));
  return (
    sourcesOfNames(is).some((one) => !known.has(one)) || is.uses.some((use) => firstName(use.name) === name)
  );
}

function sourcesOfNames({ stars, expansions }: RustFacts): string[] {
  return [
    ...stars.map(({ scope, module }) => `${scope} ${module}`),
    ...expansions.filter(({ macro }) => macro).map((expansion) => JSON.stringify(expansion)),
  ];
}
