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
  if (!source || after.hops.length > 0) return undefined;
  const { path } = first;
  const { name } = first.star === undefined ? first : source;
  const [had, has] = [own, other].map((files) =>
    files
      .facts(path)
      ?.stars.map(({ module }) => module)
      .join(),
  );
  const word = new RegExp(`(?<![\\w.])${name}\\b`);
  const holdsName = (file: string): boolean =>
    other.isFile(file) && other.lines(file).some((line) => word.test(line.split("#")[0]));
  // A name that came with a star import must be gone from that module too.
  if (had !== has || holdsName(path) || (first.star !== undefined && holdsName(source.path)))
    return undefined;
  return { target: { is: "undeclared", name, scopes: [path] }, hops: [], fault: { is: "undeclared" } };
}
