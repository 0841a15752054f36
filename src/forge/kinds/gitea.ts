import { z } from "zod";
import { type Check, choosePull, type Forge, type NewPull, type Pull, type PullBranches } from "../forge.ts";
import { ForgeRefusal } from "../http.ts";
import { type ApiPull, ApiPulls, GitHubStyleForge, isFromSameRepository, pullOf } from "./github-style.ts";

/** For about two seconds after a repository's first push, Gitea refuses a new pull request with 404. */
const NOT_FOUND_RETRY = { times: 4, waitMs: 800 };

/** The client for Gitea and Forgejo. */
export class Gitea extends GitHubStyleForge implements Forge {
  protected readonly paging = { limit: "50" };

  checks(sha: string): Promise<Check[]> {
    return this.statuses(sha);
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

  override async createPull(proposal: NewPull): Promise<Pull> {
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

  async markMerged(branches: PullBranches): Promise<void> {
    const pull = await this.findPull(branches, Infinity);
    if (pull) await this.http.send("PATCH", `/pulls/${pull.number}`, { state: "closed" }, z.unknown());
  }
}
