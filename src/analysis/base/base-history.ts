import type { Commit } from "../../git/commit.ts";
import type { Oid } from "../../git/object.ts";
import type { RepoReader } from "../../repo/reader.ts";
import { NameResolver } from "../../symbols/name-resolver.ts";
import { SourceTree } from "../../symbols/source-tree.ts";
import { getOrInsert } from "../../util/collections.ts";
import { PlaceMapper } from "../semantic/places.ts";

/** How many of the base's newest commits are searched for breaks that still stand. */
export const BASE_COMMITS_MAX = 50;

export interface BaseCommit extends Commit {
  readonly sha: Oid;
}

/** Read access to the newest commits of the base, along first parents. */
export class BaseHistory {
  /** Newest first. It reaches twice as far as breaks are looked for, since a break's first cause is older. */
  readonly commits: BaseCommit[] = [];
  readonly mapper: PlaceMapper;
  readonly #resolvers = new Map<Oid, NameResolver>();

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
    const { objects, memo } = this.repo;
    return getOrInsert(this.#resolvers, tree, () => new NameResolver(new SourceTree(objects, memo, tree)));
  }

  /** Whether the commit at `index` changed any of these files or folders. */
  changes(index: number, paths: readonly string[]): boolean {
    const [after, before] = this.commits.slice(index, index + 2).map(({ tree }) => this.resolver(tree).files);
    return !!before && paths.some((path) => before.entry(path)?.oid !== after.entry(path)?.oid);
  }
}
