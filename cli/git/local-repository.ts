/** Finds the repository at a path, and presents it as a git host would. Nothing here writes to that repository. */
import { existsSync, mkdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../util/failure.ts";
import { scratchFolder } from "../util/scratch-folder.ts";
import { git, tryGit } from "./run.ts";

const LOCAL = "refs/heads/";
const ORIGIN = "refs/remotes/origin/";
const USUAL_BASES = ["main", "master", "trunk", "develop"];
/** The name of the branch that stands for a detached HEAD when no real branch can be the base. */
const DETACHED = "detached-head";

const BYTES = { encoding: "latin1" } as const;

export interface LocalRepository {
  /** A bare repository to serve. */
  readonly gitDir: string;
  /** Brings the refs in `gitDir` up to date. */
  refresh(): void;
  close(): void;
}

/** The branches to serve, as commit ids by name, and the one to serve as `HEAD`. */
interface Branches {
  readonly branches: Map<string, string>;
  readonly base: string;
}

/** `path` is a bare repository, a work tree (linked or not), or a folder in either. */
export function openLocalRepository(path: string, read = readBranches): LocalRepository {
  const commonDir = findRepository(path);
  if (git(path, ["rev-parse", "--is-shallow-repository"]) === "true") {
    throw new Failure(
      `${path} is a shallow clone, so merge bases may be missing. Run git fetch --unshallow there, or give its URL.`,
    );
  }
  if (tryGit(path, ["config", "--get-regexp", "^(extensions\\.partialclone|remote\\..*\\.promisor)$"])) {
    throw new Failure(`${path} is a partial clone, so files may be missing. Give its URL, or a full clone.`);
  }
  const bare = git(path, ["rev-parse", "--is-bare-repository"]) === "true";
  return bare ? { gitDir: commonDir, refresh() {}, close() {} } : viewOfClone(path, commonDir, read);
}

function findRepository(path: string): string {
  if (!existsSync(path)) throw new Failure(`${path} does not exist. Give a repository's folder or its URL.`);
  if (!statSync(path).isDirectory()) throw new Failure(`${path} is a file. Give the repository's folder.`);
  try {
    return git(path, ["rev-parse", "--path-format=absolute", "--git-common-dir"]);
  } catch (error) {
    if (!String(error).includes("not a git repository")) throw error;
    throw new Failure(`${path} is not in a git repository. Give a repository's folder or its URL.`);
  }
}

/**
 * In a clone most branches exist only as `origin/*`, which git does not serve as branches. So this makes a
 * temporary bare repository that borrows the clone's objects and has refs of its own.
 */
function viewOfClone(path: string, commonDir: string, read: typeof readBranches): LocalRepository {
  const format = git(path, ["rev-parse", "--show-object-format"]);
  const view = scratchFolder("view");
  const write = (name: string, content: string | Buffer): void => {
    // Write and then rename, so that a request in flight reads either the old file or the new one.
    writeFileSync(join(view.path, "next"), content);
    renameSync(join(view.path, "next"), join(view.path, name));
  };
  // `git init` is not used, because it follows the user's templates and choice of ref storage.
  mkdirSync(join(view.path, "refs"));
  mkdirSync(join(view.path, "objects/info"), { recursive: true });
  write("objects/info/alternates", `${join(commonDir, "objects")}\n`);
  write(
    "config",
    `[core]\nbare = true\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = ${format}\n`,
  );

  const refresh = (): void => {
    const { branches, base } = read(path);
    const lines = [...branches].map(([name, id]) => `${id} ${LOCAL}${name}\n`);
    write("packed-refs", Buffer.from(lines.join(""), BYTES.encoding));
    write("HEAD", Buffer.from(`ref: ${LOCAL}${base}\n`, BYTES.encoding));
  };
  refresh();
  return { gitDir: view.path, refresh, close: view.remove };
}

/** Reads a clone's branches. The base is origin's default branch, or else the branch that is checked out. */
function readBranches(path: string): Branches {
  const { branches, originHead } = listBranches(path);
  const checkedOut = tryGit(path, ["symbolic-ref", "--quiet", "HEAD"], BYTES)?.slice(LOCAL.length);
  const base = originHead ?? checkedOut ?? USUAL_BASES.find((name) => branches.has(name));
  if (base) return { branches, base };
  return { branches: branches.set(DETACHED, git(path, ["rev-parse", "HEAD"])), base: DETACHED };
}

/**
 * Reads a clone's branches for `branchyard check`. A check usually runs on the branch that it checks, so the
 * checked-out branch is not taken as the base. For every other branch, a local one that is merely behind
 * origin's is replaced by origin's.
 */
export function readBranchesToCheck(
  path: string,
  checked: string,
  requestedBase: string | undefined,
): Branches {
  const { branches, shadowed, originHead } = listBranches(path);
  const asBytes = (name: string): string => Buffer.from(name).toString(BYTES.encoding);
  const base = requestedBase
    ? asBytes(requestedBase)
    : (originHead ?? USUAL_BASES.find((name) => branches.has(name)));
  if (!base)
    throw new Failure(
      `${path} has none of the branches ${USUAL_BASES.join(", ")}. Name the base with --base.`,
    );
  for (const [name, id] of branches) {
    const theirs = shadowed.get(name);
    if (!theirs || theirs === id || name === asBytes(checked)) continue;
    if (tryGit(path, ["merge-base", "--is-ancestor", id, theirs]) !== undefined) branches.set(name, theirs);
  }
  return { branches, base };
}

/** Lists the local branches and origin's. `shadowed` holds origin's branches that have a local namesake. */
function listBranches(path: string) {
  const listing = git(
    path,
    ["for-each-ref", "--format=%(objectname) %(refname) %(symref)", LOCAL, ORIGIN],
    BYTES,
  );
  const branches = new Map<string, string>();
  const shadowed = new Map<string, string>();
  let originHead: string | undefined;
  for (const line of listing.split("\n").filter(Boolean)) {
    const [id, ref, target] = line.split(" ");
    const name = ref.slice(ref.startsWith(LOCAL) ? LOCAL.length : ORIGIN.length);
    if (ref === `${ORIGIN}HEAD`) originHead = target.slice(ORIGIN.length);
    // Local branches sort first, so they win over origin's of the same name.
    else if (!target) (branches.has(name) ? shadowed : branches).set(name, id);
  }
  return { branches, shadowed, originHead: originHead && branches.has(originHead) ? originHead : undefined };
}
