/** Confirms that a file has lost a name, although it has a star import from another package, which may supply any name. */
import type { UseVerdict } from "../../verdict.ts";
import type { MergeSides } from "../language.ts";

/**
 * The name must have been imported from the repository, since any other may be the star import's own. The other side must have
 * done away with it altogether, and must have the same star imports.
 */
export function confirmLostName(
  { own, other }: MergeSides,
  before: UseVerdict,
  after: UseVerdict,
): UseVerdict | undefined {
  const [first, source] = before.hops;
  if (!source || first.star || after.hops.length > 0) return undefined;
  const { path, name } = first;
  const [had, has] = [own, other].map((files) =>
    files
      .facts(path)
      ?.stars.map(({ module }) => module)
      .join(),
  );
  const word = new RegExp(`(?<![\\w.])${name}\\b`);
  if (had !== has || other.lines(path).some((line) => word.test(line))) return undefined;
  return { target: { is: "undeclared", name, scopes: [path] }, hops: [], fault: { is: "undeclared" } };
}
