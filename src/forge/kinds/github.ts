import { z } from "zod";
import { type Check, choosePull, type Forge, type Pull, type PullBranches } from "../forge.ts";
import { type ForgeHttp, ForgeRefusal } from "../http.ts";
import { ApiPulls, GitHubStyleForge, pullOf } from "./github-style.ts";

const PASSING = ["success", "neutral", "skipped"];

const CheckRuns = z
  .object({
    check_runs: z.array(
      z.object({
        name: z.string(),
        status: z.string(),
        conclusion: z.string().nullish(),
        html_url: z.string().nullish(),
      }),
    ),
  })
  .transform((page) => page.check_runs);

const Viewer = z.object({ data: z.object({ viewer: z.object({ databaseId: z.int() }) }) });

/** The client for github.com and GitHub Enterprise. */
export class GitHub extends GitHubStyleForge implements Forge {
  protected readonly paging = { per_page: "100" };

  constructor(
    http: ForgeHttp,
    private readonly owner: string,
  ) {
    super(http);
  }

  /** Apps such as Actions report check runs, and other CI reports statuses. */
  async checks(sha: string): Promise<Check[]> {
    const [runs, statuses] = await Promise.all([
      this.http.all(`/commits/${sha}/check-runs`, this.paging, CheckRuns),
      this.statuses(sha),
    ]);
    const checks = runs.map(
      ({ name, status, conclusion, html_url }): Check => ({
        name,
        state:
          status !== "completed" ? "pending" : PASSING.includes(conclusion ?? "") ? "success" : "failure",
        url: html_url ?? undefined,
      }),
    );
    return [...checks, ...statuses];
  }

  async findPull({ head, base }: PullBranches, sinceMs: number): Promise<Pull | undefined> {
    const pulls = await this.http.all(
      "/pulls",
      { head: `${this.owner}:${head}`, base, state: "all", ...this.paging },
      ApiPulls,
    );
    return choosePull(
      pulls.filter((pull) => pull.head.ref === head && pull.base.ref === base).map(pullOf),
      sinceMs,
    );
  }

  /** An app's token is refused at `/user`. Only the GraphQL API says which user it acts as. */
  override async ownId(): Promise<number> {
    try {
      return await super.ownId();
    } catch (error) {
      if (!(error instanceof ForgeRefusal && error.httpStatus === 403)) throw error;
      // GitHub Enterprise Server has GraphQL beside /api/v3. At api.github.com, the `..` has no effect.
      const query = "{ viewer { databaseId } }";
      return (await this.http.root.send("POST", "/../graphql", { query }, Viewer)).data.viewer.databaseId;
    }
  }

  async dispatch(workflow: string, ref: string): Promise<void> {
    await this.http.send(
      "POST",
      `/actions/workflows/${encodeURIComponent(workflow)}/dispatches`,
      { ref },
      z.unknown(),
    );
  }
}
