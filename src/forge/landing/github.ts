import { z } from "zod";
import type { Oid } from "../../git/object.ts";
import { mayWrite } from "../feedback/github-style.ts";
import type { OpenPull } from "../forge.ts";
import type { ForgeHttp } from "../http.ts";
import { branchPath } from "../kinds/github-style.ts";
import { ifRefused } from "../refusals.ts";
import type { Labelling, LandingApi, LandingRights, PullMerge } from "./landing.ts";

const PAGING = { per_page: "100" };
const PUBLISH =
  "mutation ($id: ID!) { markPullRequestReadyForReview(input: { pullRequestId: $id }) { clientMutationId } }";

const Events = z.array(
  z.object({
    id: z.int(),
    event: z.string(),
    created_at: z.string(),
    actor: z.object({ login: z.string() }).nullish(),
    label: z.object({ name: z.string() }).nullish(),
  }),
);
const Activity = z.array(z.object({ after: z.string(), timestamp: z.string() }));

export class GitHubLanding implements LandingApi {
  readonly hasExactApprovals = true;

  constructor(private readonly http: ForgeHttp) {}

  async merge({ pull, sha, isLinear }: PullMerge): Promise<void> {
    const form = { sha, merge_method: isLinear ? "rebase" : "merge" };
    await this.http.send("PUT", `/pulls/${pull}/merge`, form, z.unknown());
  }

  /** Only the GraphQL API can end a draft. */
  async publish(pull: number): Promise<void> {
    const Draft = z.object({ node_id: z.string(), draft: z.boolean().optional() });
    const { node_id, draft } = await this.http.get(`/pulls/${pull}`, Draft);
    if (draft) await this.http.graphql(PUBLISH, { id: node_id }, z.unknown());
  }

  async close(pull: number): Promise<void> {
    await this.http.send("PATCH", `/pulls/${pull}`, { state: "closed" }, z.unknown());
  }

  async markMerged(_pull: number, _commit: Oid, holdsHead: boolean): Promise<boolean> {
    return holdsHead;
  }

  async labelling(pull: OpenPull, label: string): Promise<Labelling | undefined> {
    const events = await this.http.all(`/issues/${pull.number}/events`, PAGING, Events);
    const event = events.findLast((each) => each.event === "labeled" && each.label?.name === label);
    if (!event?.actor) return undefined;
    const { login } = event.actor;
    const atMs = Date.parse(event.created_at);
    return {
      id: event.id,
      actor: login,
      atMs,
      mayMerge: await mayWrite(this.http, login),
      isAtHead: await this.#hadHead(pull, atMs),
    };
  }

  async unlabel(pull: number, label: string): Promise<void> {
    const path = `/issues/${pull}/labels/${encodeURIComponent(label)}`;
    await this.http.send("DELETE", path, undefined, z.unknown()).catch(ifRefused(404));
  }

  /** GitHub does not say who is exempt from a branch's protection. */
  async rights(branch: string): Promise<LandingRights> {
    const Repository = z.object({ permissions: z.object({ push: z.boolean() }).optional() });
    const isWriter = (await this.http.get("", Repository)).permissions?.push;
    return {
      mayMerge: isWriter,
      mayPush: isWriter && ((await this.needsApproval(branch)) ? undefined : true),
    };
  }

  async needsApproval(branch: string): Promise<boolean> {
    return (await this.http.get(branchPath(branch), z.object({ protected: z.boolean() }))).protected;
  }

  /**
   * A commit's own date can be anything, so the time of the push is read. A fork's pushes are not listed here, but a
   * fork also needs an approval of its very head.
   */
  async #hadHead({ branch, sha }: OpenPull, atMs: number): Promise<boolean> {
    if (!branch) return true;
    const query = new URLSearchParams({ ref: `refs/heads/${branch}`, per_page: "1" });
    const [push] = await this.http.get(`/activity?${query}`, Activity);
    return push?.after === sha && Date.parse(push.timestamp) < atMs;
  }
}
