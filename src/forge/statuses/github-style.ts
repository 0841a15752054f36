/** GitHub and Gitea keep the newest status of each name on the commit itself. */
import { z } from "zod";
import type { Oid } from "../../git/object.ts";
import type { ForgeHttp } from "../http.ts";
import { type CommitStatusFields, checkOfStatus } from "../kinds/github-style.ts";
import { ifRefused } from "../refusals.ts";
import { type CommitStatus, NO_COMMIT, type StatusApi, type WriteRate } from "./statuses.ts";

/** GitHub lets a user create 80 things a minute and 500 an hour. The rest is left for comments and pull requests. */
export const GITHUB_WRITE_RATE: WriteRate = { perMinute: 60, perHour: 400 };

export class GitHubStyleStatuses implements StatusApi {
  readonly lapses = false;

  constructor(
    private readonly http: ForgeHttp,
    private readonly list: (sha: Oid) => Promise<CommitStatusFields[]>,
    readonly rate?: WriteRate,
  ) {}

  async read(sha: Oid, name: string): Promise<CommitStatus | undefined> {
    const found = (await this.list(sha)).find(({ context }) => context === name);
    if (!found) return undefined;
    const { state, url } = checkOfStatus(found);
    // A forge takes a skipped status for a passed one.
    return {
      state: state === "pending" || state === "failure" ? state : "success",
      description: found.description ?? "",
      url,
    };
  }

  async write(
    { sha }: { sha: Oid },
    context: string,
    { state, description, url }: CommitStatus,
  ): Promise<void> {
    await this.http.send(
      "POST",
      `/statuses/${sha}`,
      { context, state, description, target_url: url },
      z.unknown(),
    );
  }

  /** Both forges look at the token first, and only then find that the state is no state. */
  async checkAccess(context: string): Promise<void> {
    await this.http
      .send("POST", `/statuses/${NO_COMMIT}`, { context, state: 0 }, z.unknown())
      .catch(ifRefused(422));
  }
}
