import { mapAll } from "../../git/errors.ts";
import type { Oid } from "../../git/object.ts";
import { dirname } from "../../git/path.ts";
import { diffTrees, type TreeChange } from "../../git/tree-diff.ts";
import { BASE_COMMITS_MAX, BRANCH_FILES_MAX } from "../../limits.ts";
import type { RepoReader } from "../../repo/reader.ts";
import { extensionOf } from "../../symbols/languages/paths.ts";
import { isConfig } from "../../symbols/languages/registry.ts";
import { NameResolver } from "../../symbols/name-resolver.ts";
import { getOrInsert } from "../../util/collections.ts";
import { openTree } from "../semantic/context.ts";
import { PlaceMapper } from "../semantic/places.ts";
import type { BaseCommit } from "./base-commit.ts";
import { RebuiltBranches } from "./rebuilt-branches.ts";

/** Read access to the newest commits of the base, along first parents. */
export class BaseHistory {
  /** Newest first. It reaches twice as far as breaks are looked for, since a break's first cause is older. */
  readonly commits: BaseCommit[] = [];
  readonly mapper: PlaceMapper;
  readonly #resolvers = new Map<Oid, NameResolver>();
  readonly #resolved = new Map<string, boolean>();
  #beforeLosses: readonly Oid[] | undefined;
  #rebuilt: RebuiltBranches | undefined;

  constructor(
    private readonly repo: RepoReader,
    tip: Oid,
  ) {
    for (let sha: Oid | undefined = tip; sha && this.commits.length <= 2 * BASE_COMMITS_MAX; ) {
      const commit: BaseCommit = { sha, ...repo.objects.commit(sha) };
      this.commits.push(commit);
      sha = commit.parents[0];
    }
    this.mapper = new PlaceMapper(repo.objects);
  }

  resolver(tree: Oid): NameResolver {
    return getOrInsert(this.#resolvers, tree, () => new NameResolver(openTree(this.repo, tree)));
  }

  /** Only the last commit's are kept, so ask about one commit at a time. */
  rebuiltAt(index: number): RebuiltBranches {
    const [commit, parent] = this.commits.slice(index);
    if (this.#rebuilt?.commit !== commit) this.#rebuilt = new RebuiltBranches(this.repo, commit, parent);
    return this.#rebuilt;
  }

  /** Whether an import that finds nothing now may have found something in these commits. */
  mayHaveResolved(from: string, specifier: string): boolean {
    // A relative import may have been written when its file was elsewhere.
    if (specifier.startsWith(".")) return true;
    return getOrInsert(this.#resolved, `${dirname(from)} ${extensionOf(from)} ${specifier}`, () =>
      mapAll(this.#treesBeforeLosses(), (tree) => this.resolver(tree).destination(from, specifier).is).some(
        (is) => is === "module" || is === "dependency",
      ),
    );
  }

  /** Returns the trees just before a file was deleted, or a manifest or its like was changed. */
  #treesBeforeLosses(): readonly Oid[] {
    const isLoss = ({ path, after }: TreeChange): boolean => !after || isConfig(path);
    this.#beforeLosses ??= this.commits
      .slice(1)
      .filter(({ tree }, at) =>
        diffTrees(this.repo.objects, tree, this.commits[at].tree, BRANCH_FILES_MAX).some(isLoss),
      )
      .map(({ tree }) => tree);
    return this.#beforeLosses;
  }

  /** Whether the commit at `index` changed any of these files or folders. */
  changes(index: number, paths: readonly string[]): boolean {
    const [after, before] = this.commits.slice(index, index + 2).map(({ tree }) => this.resolver(tree).files);
    return !!before && paths.some((path) => before.entry(path)?.oid !== after.entry(path)?.oid);
  }
}
