import { z } from "zod";
import { currentChecks } from "../current-checks.ts";
import { GiteaFeedback } from "../feedback/gitea.ts";
import {
  ANY_CHECK,
  type Check,
  choosePull,
  type Forge,
  type NewPull,
  type Pull,
  type PullBranches,
  type RequiredCheck,
} from "../forge.ts";
import { ForgeRefusal } from "../http.ts";
import { GiteaLanding, MergeSettings } from "../landing/gitea.ts";
import { GiteaHeads } from "../readiness/gitea.ts";
import { ifRefused } from "../refusals.ts";
import { GitHubStyleStatuses } from "../statuses/github-style.ts";
import {
  type ApiPull,
  ApiPulls,
  branchPath,
  type CommitStatusFields,
  checkOfStatus,
  GitHubStyleForge,
  isFromSameRepository,
  pullOf,
} from "./github-style.ts";

/** Gitea Actions names a job's status `workflow / job (event)`. */
const ACTIONS_JOB = / \/ .* \(\w+\)$/;

const Branch = z.object({
  protected: z.boolean(),
  effective_branch_protection_name: z.string().optional(),
  enable_status_check: z.boolean().optional(),
  status_check_contexts: z.array(z.string()).nullish(),
});

/** For about two seconds after a repository's first push, Gitea refuses a new pull request with 404. */
const NOT_FOUND_RETRY = { times: 4, waitMs: 800 };

/** The client for Gitea and Forgejo. */
export class Gitea extends GitHubStyleForge implements Forge {
  protected readonly paging = { limit: "50" };
  readonly heads: GiteaHeads = new GiteaHeads(this.http, this);
  readonly ownStatuses = new GitHubStyleStatuses(this.http, (sha) => this.statuses(sha));

  readonly landing = new GiteaLanding(this.http);
  readonly feedback = new GiteaFeedback(this.http);

  async checks(sha: string): Promise<Check[]> {
    return currentChecks((await this.statuses(sha)).map(checkOf));
  }

  async requiredChecks(branch: string): Promise<RequiredCheck[]> {
    const { enable_status_check, status_check_contexts } = await this.http.get(branchPath(branch), Branch);
    if (!enable_status_check) return [];
    const required = (status_check_contexts ?? []).map((name) => ({
      name,
      isPattern: /[*?[{\\]/.test(name),
    }));
    return required.length > 0 ? required : [ANY_CHECK];
  }

  /** Only an admin learns which rule protects a branch, and what that rule says. */
  async requiresSignatures(name: string): Promise<boolean | undefined> {
    const branch = await this.http.get(branchPath(name), Branch).catch(ifRefused(404));
    if (!branch?.protected) return false;
    const rule = branch.effective_branch_protection_name;
    if (!rule) return undefined;
    const Rule = z.object({ require_signed_commits: z.boolean() });
    const path = `/branch_protections/${encodeURIComponent(rule)}`;
    return (await this.http.get(path, Rule).catch(ifRefused(403, 404)))?.require_signed_commits;
  }

  /** Gitea cannot filter by head branch, so closed pull requests are read newest first, back to `sinceMs`. */
  async findPull({ head, base }: PullBranches, sinceMs: number): Promise<Pull | undefined> {
    const isOld = ({ updated_at }: ApiPull): boolean => Date.parse(updated_at ?? "") < sinceMs;
    for (const state of sinceMs < Infinity ? ["open", "closed"] : ["open"]) {
      const query = { state, base_branch: base, sort: "recentupdate", ...this.paging };
      const pulls = await this.http.all("/pulls", query, ApiPulls, state === "closed" ? isOld : undefined);
      // Once the branch is deleted, only the label still holds its name.
      const own = pulls.filter(
        (pull) =>
          isFromSameRepository(pull) &&
          pull.base.ref === base &&
          [pull.head.ref, pull.head.label].includes(head),
      );
      const pull = choosePull(own.map(pullOf), sinceMs);
      if (pull) return pull;
    }
    return undefined;
  }

  override async createPull({ draft, ...given }: NewPull): Promise<Pull> {
    const proposal = { ...given, title: draft ? `WIP: ${given.title}` : given.title };
    for (let tries = 0; ; tries++) {
      try {
        return await super.createPull(proposal);
      } catch (error) {
        if (!(error instanceof ForgeRefusal && error.httpStatus === 404) || tries === NOT_FOUND_RETRY.times)
          throw error;
        await new Promise((resolve) => setTimeout(resolve, NOT_FOUND_RETRY.waitMs));
      }
    }
  }

  async mayPush(): Promise<boolean> {
    return (await this.http.get("", z.object({ permissions: z.object({ push: z.boolean() }) }))).permissions
      .push;
  }

  /** Where the repository lets Gitea neither be told of the merge nor notice it, the pull request can only be closed. */
  async markMerged(branches: PullBranches, merge: string): Promise<void> {
    const pull = await this.findPull(branches, Infinity);
    if (pull && !(await this.landing.markMerged(pull.number, merge, true)))
      await this.landing.close(pull.number);
  }

  async mergeMarkAdvice(): Promise<string | undefined> {
    const { allow_manual_merge, autodetect_manual_merge } = await this.http.get("", MergeSettings);
    if (allow_manual_merge || autodetect_manual_merge) return undefined;
    return "A merged card's pull request will show as closed. To have it show as merged, allow the merge style \"Manually merged\" in the repository's settings.";
  }
}

/** Older versions give a skipped job the state `success`, and say the truth only in its description. */
function checkOf(status: CommitStatusFields): Check {
  const check = checkOfStatus(status);
  if (!ACTIONS_JOB.test(check.name)) return check;
  return {
    ...check,
    service: undefined,
    state: status.description === "Has been skipped" ? "skipped" : check.state,
  };
}
