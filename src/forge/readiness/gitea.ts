/** Gitea has no way to ask about many heads at once, so each takes a request for its checks and one for its reviews. */
import { z } from "zod";
import { getOrInsert } from "../../util/collections.ts";
import { DELETED_USER, type Forge, type OpenPull } from "../forge.ts";
import type { ForgeHttp } from "../http.ts";
import { branchPath } from "../kinds/github-style.ts";
import { type AskedHead, type HeadFacts, type HeadReader, judgeReviews, type Opinion } from "./heads.ts";

const Reviews = z.array(
  z.object({
    user: z.object({ login: z.string() }).nullish(),
    state: z.string(),
    commit_id: z.string().nullish(),
    official: z.boolean(),
    dismissed: z.boolean(),
  }),
);

const Branch = z.object({ required_approvals: z.int() });

export class GiteaHeads implements HeadReader {
  readonly batchSize = 5;

  constructor(
    private readonly http: ForgeHttp,
    private readonly forge: Pick<Forge, "checks">,
  ) {}

  async read(heads: readonly AskedHead[]): Promise<HeadFacts[]> {
    const neededByBase = new Map<string, Promise<number>>();
    const facts: HeadFacts[] = [];
    for (const { sha, pulls } of heads) {
      const reviews = [];
      for (const pull of pulls) {
        const needed = await getOrInsert(neededByBase, pull.base, () => this.#approvalsNeeded(pull.base));
        reviews.push(judgeReviews(await this.#opinions(pull), sha, needed));
      }
      facts.push({ checks: await this.forge.checks(sha), reviews });
    }
    return facts;
  }

  async #approvalsNeeded(base: string): Promise<number> {
    return (await this.http.get(branchPath(base), Branch)).required_approvals;
  }

  /** Gitea marks as official only the latest verdict of each user whose word counts. */
  async #opinions({ number }: OpenPull): Promise<Opinion[]> {
    const reviews = await this.http.all(`/pulls/${number}/reviews`, { limit: "50" }, Reviews);
    return reviews
      .filter(
        ({ state, official, dismissed }) =>
          official && !dismissed && /^(APPROVED|REQUEST_CHANGES)$/.test(state),
      )
      .map(({ user, state, commit_id }) => ({
        reviewer: user?.login ?? DELETED_USER,
        approves: state === "APPROVED",
        sha: commit_id,
      }));
  }
}
