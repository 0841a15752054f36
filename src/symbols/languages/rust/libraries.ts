/** Explains the paths into a library that fail although it has lost no declaration. */
import { joinPath } from "../../../git/path.ts";
import { declarationsIn } from "../../hops.ts";
import { displayName } from "../../reference.ts";
import type { Hop, ResolvedTarget } from "../../resolution.ts";
import type { ForbiddenUse, UseVerdict } from "../../verdict.ts";
import type { FileTree, MergeSides } from "../language.ts";
import type { Item } from "./facts.ts";
import { MANIFEST_NAME, packageOf } from "./lookup/packages.ts";

/** Explains a path into the package's own library, from a test or a program, if the other side renames that library. */
export function renamedLibraryFault(
  { own, other }: MergeSides,
  path: string,
  target: ResolvedTarget,
): ForbiddenUse | undefined {
  if (target.is !== "nowhere") return undefined;
  const homes = [own, other].map((files) => packageOf(files, path));
  const [was, is] = homes.map(({ manifest }) => manifest?.library?.name);
  if (!was || !is || was === is || target.specifier !== `.${was}`) return undefined;
  return {
    is: "forbidden",
    kind: "missing_symbol",
    at: { path: joinPath(homes[1].folder, MANIFEST_NAME), name: was, line: 1, view: "inside" },
    did: `renames the crate ${was} to ${is}`,
    misuse: "adds a path that starts with the old name",
    advice: `write ${is} in place of ${was}`,
  };
}

/** Explains a path through an item that the other side keeps for the library's own tests. */
export function testOnlyFault(
  { own, other }: MergeSides,
  before: UseVerdict | undefined,
  target: ResolvedTarget,
): ForbiddenUse | undefined {
  if (target.is !== "undeclared") return undefined;
  const at = before?.hops.find(
    (hop) => hop.name === target.name && isTestOnly(other, hop) && !isTestOnly(own, hop),
  );
  if (!at) return undefined;
  const name = displayName(at.name);
  return {
    is: "forbidden",
    kind: "missing_symbol",
    at,
    did: `puts ${name} behind #[cfg(test)]`,
    misuse: "adds a use of it in another crate",
    advice: `do without ${name}, or remove its #[cfg(test)]`,
  };
}

function isTestOnly(files: FileTree, hop: Hop): boolean {
  const items = declarationsIn(files, hop) as Item[];
  return items.length > 0 && items.every(({ traits }) => traits.conditions?.includes("test"));
}
