import { z } from "zod";
import { sortedSet } from "../../util/collections.ts";
import { currentChecks } from "../current-checks.ts";
import { GitHubFeedback } from "../feedback/github.ts";
import type { NewPull } from "../forge.ts";
import {
  type Check,
  choosePull,
  type Forge,
  type Pull,
  type PullBranches,
  type RequiredCheck,
  type WorkflowRun,
} from "../forge.ts";
import { type ForgeHttp, ForgeRefusal } from "../http.ts";
import { GitHubLanding } from "../landing/github.ts";
import { GitHubHeads } from "../readiness/github.ts";
import { ifRefused } from "../refusals.ts";
import { GITHUB_WRITE_RATE, GitHubStyleStatuses } from "../statuses/github-style.ts";
import { CheckRuns, dependsOnWorkflows, listCheckRuns, SuiteWorkflows } from "./github-checks.ts";
import { ApiPulls, branchPath, checkOfStatus, GitHubStyleForge, pullOf } from "./github-style.ts";

const Contexts = z.array(z.object({ context: z.string() }).transform(({ context }) => context)).default([]);

/** A branch tells any reader this much of its classic protection. The rest is for admins. */
const ClassicChecks = z
  .object({
    protection: z
      .object({
        required_status_checks: z
          .object({
            enforcement_level: z.string().optional(),
            contexts: z.array(z.string()).default([]),
            checks: Contexts,
          })
          .nullish(),
      })
      .nullish(),
  })
  .transform(({ protection }) => {
    const rule = protection?.required_status_checks;
    return rule && rule.enforcement_level !== "off" ? [...rule.contexts, ...rule.checks] : [];
  });

const Rules = z.array(
  z.object({ type: z.string(), parameters: z.object({ required_status_checks: Contexts }).nullish() }),
);

const WorkflowRuns = z
  .object({
    workflow_runs: z.array(
      z.object({ html_url: z.string(), created_at: z.string(), conclusion: z.string().nullish() }),
    ),
  })
  .transform(({ workflow_runs }) =>
    workflow_runs.map(
      ({ html_url, created_at, conclusion }): WorkflowRun => ({
        url: html_url,
        createdMs: Date.parse(created_at),
        conclusion: conclusion ?? undefined,
      }),
    ),
  );

const Viewer = z.object({ viewer: z.object({ databaseId: z.int() }) });

/** The client for github.com and GitHub Enterprise. */
export class GitHub extends GitHubStyleForge implements Forge {
  protected readonly paging = { per_page: "100" };
  readonly heads: GitHubHeads;
  readonly landing = new GitHubLanding(this.http);
  readonly feedback: GitHubFeedback;
  readonly ownStatuses = new GitHubStyleStatuses(this.http, (sha) => this.statuses(sha), GITHUB_WRITE_RATE);

  constructor(
    http: ForgeHttp,
    private readonly owner: string,
    name: string,
  ) {
    super(http);
    this.heads = new GitHubHeads(http, { owner, name });
    this.feedback = new GitHubFeedback(http, { owner, name });
  }

  /** Apps such as Actions report check runs, and other CI reports statuses. */
  async checks(sha: string): Promise<Check[]> {
    const [runs, statuses] = await Promise.all([
      this.http.all(`/commits/${sha}/check-runs`, this.paging, CheckRuns),
      this.statuses(sha),
    ]);
    const workflows = dependsOnWorkflows(runs)
      ? await this.http
          .all("/actions/runs", { head_sha: sha, ...this.paging }, SuiteWorkflows)
          .catch(ifRefused(404))
      : undefined;
    return currentChecks([...listCheckRuns(runs, new Map(workflows)), ...statuses.map(checkOfStatus)]);
  }

  /** Classic branch protection and rulesets both apply. */
  async requiredChecks(branch: string): Promise<RequiredCheck[]> {
    const [classic, rules] = await Promise.all([
      this.http.get(branchPath(branch), ClassicChecks),
      this.#rules(branch),
    ]);
    const fromRules = rules.flatMap(({ parameters }) => parameters?.required_status_checks ?? []);
    return sortedSet([...classic, ...fromRules]).map((name) => ({ name }));
  }

  /** Any reader sees the rulesets, but only an admin sees this part of classic protection. */
  async requiresSignatures(branch: string): Promise<boolean | undefined> {
    if ((await this.#rules(branch)).some(({ type }) => type === "required_signatures")) return true;
    if (!(await this.isProtected(branch).catch(ifRefused(404)))) return false;
    const path = `${branchPath(branch)}/protection/required_signatures`;
    return (await this.http.get(path, z.object({ enabled: z.boolean() })).catch(ifRefused(403, 404)))
      ?.enabled;
  }

  /** Only a classic or OAuth token has scopes, which every answer lists. */
  async mayPushWorkflows(): Promise<boolean | undefined> {
    const scopes = (await this.http.headers("")).get("X-OAuth-Scopes");
    return scopes ? scopes.split(/, */).includes("workflow") : undefined;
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

  /** A private repository on the free plan has no drafts. */
  override createPull(proposal: NewPull): Promise<Pull> {
    return super.createPull(proposal).catch((error) => {
      if (!(proposal.draft && error instanceof ForgeRefusal && /draft/i.test(error.message))) throw error;
      return super.createPull({ ...proposal, draft: undefined });
    });
  }

  /** An app's token is refused at `/user`. Only the GraphQL API says which user it acts as. */
  override async ownId(): Promise<number> {
    try {
      return await super.ownId();
    } catch (error) {
      if (!(error instanceof ForgeRefusal && error.httpStatus === 403)) throw error;
      return (await this.http.graphql("{ viewer { databaseId } }", {}, Viewer)).viewer.databaseId;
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

  /** A dispatch can name its own run too, but older servers refuse that request, and any run may claim the work. */
  workflowRuns(workflow: string, sinceMs: number): Promise<WorkflowRun[]> {
    const created = `>=${new Date(sinceMs).toISOString().replace(/\.\d+/, "")}`;
    return this.http.all(
      `/actions/workflows/${encodeURIComponent(workflow)}/runs`,
      { created, ...this.paging },
      WorkflowRuns,
    );
  }

  /** An old server has no rulesets, and neither has a private repository on the free plan. */
  async #rules(branch: string): Promise<z.infer<typeof Rules>> {
    try {
      return await this.http.all(`/rules${branchPath(branch)}`, this.paging, Rules);
    } catch (error) {
      if (
        error instanceof ForgeRefusal &&
        (error.httpStatus === 404 || /Upgrade to GitHub/.test(error.message))
      )
        return [];
      throw error;
    }
  }
}
