/** Judges code of the 2015 edition that later editions refuse. */
import { joinPath } from "../../../git/path.ts";
import type { Use } from "../../facts.ts";
import { declarationsIn, hasHop } from "../../hops.ts";
import type { Hop } from "../../resolution.ts";
import type { ForbiddenUse, UseVerdict } from "../../verdict.ts";
import type { FileTree, MergeSides } from "../language.ts";
import { TRY_MACRO } from "./chain.ts";
import { packageOf } from "./lookup/packages.ts";

/** Whether a file's package is sure to be of a later edition than 2015. */
export function isAfter2015(files: FileTree, path: string): boolean {
  return (packageOf(files, path).manifest?.edition ?? "2015") !== "2015";
}

/** Explains a use that fails in a merge, if one side leaves the 2015 edition and has lost nothing that the use names. */
export function editionFault(
  { own, other }: MergeSides,
  path: string,
  use: Use,
  before: UseVerdict | undefined,
): ForbiddenUse | undefined {
  const { folder, manifest } = packageOf(other, path);
  if (!before || packageOf(own, path).manifest?.edition !== "2015" || !isAfter2015(other, path))
    return undefined;
  const isTry = use.name === TRY_MACRO;
  const isFromRoot = use.space === "import" ? startsAtRoot(use.name) : use.name.startsWith("{root}");
  // A name fails together with the import that brings it.
  const isNewImport = (hop: Hop): boolean =>
    hop.path === path &&
    !hasHop(other, hop) &&
    declarationsIn(own, hop).some(({ alias }) => alias && startsAtRoot(alias.name));
  const isAllKept = before.hops.every((hop) => hasHop(other, hop) || isNewImport(hop));
  if (!isTry && !(isAllKept && (isFromRoot || before.hops.some(isNewImport)))) return undefined;
  return {
    is: "forbidden",
    kind: "missing_symbol",
    at: { path: joinPath(folder, "Cargo.toml"), name: "edition", line: 1, view: "inside" },
    did: `moves the package to the ${manifest?.edition} edition`,
    misuse: isTry
      ? "adds a use of try!, which that edition lacks"
      : "adds a path that starts at the root of the crate",
    advice: isTry ? "use ? in place of try!" : "start the path with crate::",
  };
}

function startsAtRoot(imported: string): boolean {
  return !/^(crate|self|super)\./.test(imported);
}
