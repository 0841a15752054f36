/** Reads a clone's branches, and chooses the base among them in the one way that all commands share. */
import { Failure } from "../util/failure.ts";
import { git, tryGit } from "./run.ts";

const LOCAL = "refs/heads/";
const ORIGIN = "refs/remotes/origin/";
const USUAL_BASES = ["main", "master", "trunk", "develop"];
/** The name of the branch that stands for a detached HEAD when no real branch can be the base. */
const DETACHED = "detached-head";
const BYTES = { encoding: "latin1" } as const;

/** The branches to serve, as commit ids by name, and the one to serve as `HEAD`. Names have one character for each byte. */
export interface Branches {
  readonly branches: Map<string, string>;
  readonly base?: string;
}

export interface BranchChoice {
  /** The base that the user named. */
  readonly base?: string;
  /** The branch that is being checked. It is taken as it is here, and is never guessed to be the base. */
  readonly checked?: string;
}

export function asBytes(name: string): string {
  return Buffer.from(name).toString(BYTES.encoding);
}

/**
 * The base is the HEAD of `bareDir`, which is given for a bare repository, or else origin's default branch, or else the
 * first of the usual names, or else the only possible trunk, or else the branch of the main worktree.
 * A local branch that is merely behind origin's is replaced by origin's. `fetched` is what origin has beyond the clone's
 * own knowledge, and `isBehind` compares two commits.
 */
export function readBranches(
  path: string,
  bareDir: string | undefined,
  choice: BranchChoice,
  fetched: Branches | undefined,
  isBehind: (ours: string, theirs: string) => boolean,
): Branches & { readonly base: string } {
  const branches = new Map<string, string>();
  const origin = new Map(fetched?.branches);
  let originHead = fetched?.base;
  const listing = git(
    path,
    ["for-each-ref", "--format=%(objectname) %(refname) %(symref)", LOCAL, ORIGIN],
    BYTES,
  );
  for (const line of listing.split("\n").filter(Boolean)) {
    const [id, ref, target] = line.split(" ");
    if (ref === `${ORIGIN}HEAD`) originHead ??= target.slice(ORIGIN.length);
    else if (target) continue;
    else if (ref.startsWith(LOCAL)) branches.set(ref.slice(LOCAL.length), id);
    else if (!origin.has(ref.slice(ORIGIN.length))) origin.set(ref.slice(ORIGIN.length), id);
  }
  for (const [name, theirs] of origin) {
    const ours = branches.get(name);
    if (!ours || (ours !== theirs && name !== asBytes(choice.checked ?? "") && isBehind(ours, theirs)))
      branches.set(name, theirs);
  }
  const bareHead =
    bareDir && tryGit(bareDir, ["symbolic-ref", "--quiet", "HEAD"], BYTES)?.slice(LOCAL.length);
  const base = choice.base
    ? asBytes(choice.base)
    : [bareHead ?? "", originHead ?? "", ...USUAL_BASES].find((name) => branches.has(name));
  if (base) return { branches, base };
  const [, head, own] =
    /^HEAD (\w+)\n(?:branch refs\/heads\/(.*))?/m.exec(
      git(path, ["worktree", "list", "--porcelain"], BYTES),
    ) ?? [];
  const guess = (head && onlyTrunk(path, branches, head)) || own;
  if (choice.checked !== undefined && (!guess || guess === asBytes(choice.checked)))
    throw new Failure(
      `${path} has none of the branches ${USUAL_BASES.join(", ")}. Name the base with --base.`,
    );
  return guess || !head
    ? { branches, base: guess ?? USUAL_BASES[0] }
    : { branches: branches.set(DETACHED, head), base: DETACHED };
}

/** Returns the only branch that the reflog does not show to be made from another, if it shares history with `head`. */
function onlyTrunk(path: string, branches: Map<string, string>, head: string): string | undefined {
  const log = ["log", "--walk-reflogs", "--branches", "--grep-reflog=^branch: Created from", "--format=%gD"];
  const made = new Set(tryGit(path, log, BYTES)?.match(/^\S+(?=@\{)/gm));
  const [first, second] = [...branches].filter(([name]) => !made.has(name));
  return first && !second && tryGit(path, ["merge-base", first[1], head]) ? first[0] : undefined;
}
