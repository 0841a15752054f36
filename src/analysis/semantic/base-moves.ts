/**
 * Keeps a result of the semantic rules when the base moves. Each is stored with what was read for it, and still holds
 * if the move has changed none of that.
 */

import { mapAll } from "../../git/errors.ts";
import type { Oid } from "../../git/object.ts";
import { dirname } from "../../git/path.ts";
import { diffTrees, type TreeChange } from "../../git/tree-diff.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import type { ContentReader } from "../../symbols/languages/language.ts";
import { enclosingFolders } from "../../symbols/languages/paths.ts";
import { isSourceOrConfig, sourceAt } from "../../symbols/languages/registry.ts";
import { ReadLog, type Reads } from "../../symbols/read-log.ts";
import type { SourceTree } from "../../symbols/source-tree.ts";
import { Attached } from "../../util/attached.ts";
import { getOrInsert } from "../../util/collections.ts";
import { hashText } from "../../util/hash.ts";
import type { Steps } from "../../util/steps.ts";
import { openTree } from "./context.ts";

/** A move that changes more files than this is taken to bear on everything. */
const MOVE_FILES_MAX = 512;

interface LoggedResult<Value> {
  readonly value: Value;
  /** The commit of the base on which it was worked out. */
  readonly base: Oid;
  readonly reads?: Reads;
}

/** Each job makes its own `BranchHead` for the base. These are the moves that led to it, by where they began. */
const movesTo = new Attached<BranchHead, Map<Oid, BaseMove>>();

/** `key` must name all that `compute` depends on, apart from what it reads with the `log`. */
export function* rememberAcrossMoves<Value>(
  repo: RepoReader,
  base: BranchHead,
  key: string,
  compute: (log: ReadLog) => Steps<Value>,
  log = new ReadLog(),
): Steps<Value> {
  function* work(): Steps<LoggedResult<Value>> {
    return logged(yield* compute(log), base, log);
  }
  return (yield* repo.memo.rememberInSteps(key, work, holdsOn(repo, base))).value;
}

export function logged<Value>(value: Value, base: BranchHead, log: ReadLog): LoggedResult<Value> {
  return { value, base: base.sha, reads: log.finish() };
}

/** Returns a test of whether a result still holds on this commit of the base. */
export function holdsOn(repo: RepoReader, base: BranchHead): (result: LoggedResult<unknown>) => boolean {
  return ({ base: from, reads }) => {
    if (from === base.sha) return true;
    if (!reads || !repo.graph.has(from)) return false;
    const moves = movesTo.getOrInsert(base, () => new Map());
    return !getOrInsert(moves, from, () => new BaseMove(repo, from, base)).bearsOn(reads);
  };
}

class BaseMove {
  readonly #trees: readonly SourceTree[];
  readonly #changes: readonly TreeChange[];
  readonly #answers = new Map<string, boolean>();

  constructor(repo: RepoReader, from: Oid, to: BranchHead) {
    const { tree } = repo.objects.commit(from);
    this.#trees = [tree, to.tree].map((root) => openTree(repo, root));
    this.#changes = diffTrees(repo.objects, tree, to.tree, MOVE_FILES_MAX + 1);
  }

  bearsOn(reads: Reads): boolean {
    if (this.#changes.length > MOVE_FILES_MAX) return true;
    if (this.#changes.some((change) => this.#surelyBearsOn(reads, change))) return true;
    return mapAll(this.#changes, ({ path }) => this.#changesWhatWasRead(reads, path)).includes(true);
  }

  /** This needs no file's content. */
  #surelyBearsOn(reads: Reads, { path, before, after }: TreeChange): boolean {
    const { contents, folders, packages, citesPlaces } = reads;
    if (before?.mode === after?.mode) return contents.includes(hashText(path));
    if (citesPlaces || (isSourceOrConfig(path) && isBelowAny(packages, path))) return true;
    // A file that comes or goes changes the listing of its folder, and so does a folder that comes or goes with it.
    for (let folder = dirname(path); !folders.includes(hashText(folder)); folder = dirname(folder))
      if (this.#trees.every((tree) => tree.isFolder(folder))) return false;
    return true;
  }

  #changesWhatWasRead({ outlined, packages, searched, words }: Reads, path: string): boolean {
    const hash = hashText(path);
    const partial = sourceAt(path)?.extractor.partial;
    const differsBy = (reader: ContentReader<unknown> | undefined): boolean =>
      !!reader &&
      this.#differs(`${reader.id} ${path}`, (tree) =>
        JSON.stringify(tree.read(path, reader) ?? [tree.unreadable.get(path)], withoutPlaces),
      );
    return (
      (outlined.includes(hash) && differsBy(partial?.outline)) ||
      (isBelowAny(packages, path) && differsBy(partial?.words)) ||
      (searched.includes(hash) &&
        words.some((word) => this.#differs(`${path}\0${word}`, (tree) => tree.mentions(path, word))))
    );
  }

  #differs(question: string, ask: (tree: SourceTree) => string | boolean): boolean {
    return getOrInsert(this.#answers, question, () => {
      const [before, after] = mapAll(this.#trees, ask);
      return before !== after;
    });
  }
}

function isBelowAny(folders: readonly number[], path: string): boolean {
  return enclosingFolders(path).some((folder) => folders.includes(hashText(folder)));
}

/** Leaves lines and digests out of an outline. They matter only to a result that cites places. */
function withoutPlaces(key: string, value: unknown): unknown {
  if ((key === "line" || key === "digest") && typeof value === "number") return undefined;
  const hasLines = (key === "requires" || key === "variants") && Array.isArray(value);
  return hasLines ? value.map((entry) => (Array.isArray(entry) ? entry[0] : entry)) : value;
}
