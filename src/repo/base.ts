/** Finds the base branch among a remote's branches. */
import type { Oid } from "../git/object.ts";
import { displayPath } from "../git/path.ts";
import type { Listing } from "../git/remote/remote.ts";
import { Problem } from "../util/problem.ts";
import { firstFew } from "../util/wording.ts";

const NAMES_SHOWN_MAX = 5;

/** Returns the name and tip of the `given` branch or, without one, of the branch that the remote's HEAD names. */
export function findBase({ head, branches }: Listing, given: string | undefined): [string, Oid] {
  if (branches.size === 0) {
    throw new Problem(
      422,
      "empty_repository",
      "The repository is empty: it has no branches. Push one first.",
    );
  }
  const name = given ?? head;
  const sha = name === undefined ? undefined : branches.get(name);
  if (name !== undefined && sha) return [name, sha];
  const cause =
    name === undefined
      ? "The remote's HEAD names no branch, so the base is not known"
      : `The base branch "${displayPath(name)}"${given ? "" : ", which the remote's HEAD names,"} does not exist`;
  throw new Problem(
    422,
    "base_not_found",
    `${cause}. Set base to one of ${quoteSomeBranches([...branches.keys()])}.`,
  );
}

/** Quotes the first few branch names, for an error message. */
export function quoteSomeBranches(names: readonly string[]): string {
  return firstFew(
    names.map((name) => `"${displayPath(name)}"`),
    NAMES_SHOWN_MAX,
  );
}
