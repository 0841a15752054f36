import { z } from "zod";
import type { Oid } from "../../git/object.ts";
import { mayWrite } from "../feedback/github-style.ts";
import type { OpenPull } from "../forge.ts";
import type { ForgeHttp } from "../http.ts";
import { ForgeRefusal } from "../http.ts";
import { branchPath } from "../kinds/github-style.ts";
import { ifRefused } from "../refusals.ts";
import type { Labelling, LandingApi, LandingRights, PullMerge } from "./landing.ts";

const PAGING = { limit: "50" };
/** After a push to either branch, Gitea tries the merge itself, and refuses to merge until it has. */
const BUSY_RETRY = { times: 12, waitMs: 1000 };

export const MergeSettings = z.object({
  allow_manual_merge: z.boolean().optional(),
  autodetect_manual_merge: z.boolean().optional(),
  allow_fast_forward_only_merge: z.boolean().optional(),
});
const Branch = z.object({
  user_can_push: z.boolean().optional(),
  user_can_merge: z.boolean().optional(),
  required_approvals: z.int().default(0),
  effective_branch_protection_name: z.string().optional(),
});
const MergeRule = z.object({
  enable_merge_whitelist: z.boolean(),
  merge_whitelist_usernames: z.array(z.string()).nullish(),
});
const Timeline = z
  .array(
    z.object({
      id: z.int(),
      type: z.string(),
      body: z.string(),
      created_at: z.string(),
      user: z.object({ login: z.string() }).nullish(),
      label: z.object({ name: z.string() }).nullish(),
    }),
  )
  .nullable()
  .transform((events) => events ?? []);
const Push = z.object({ is_force_push: z.boolean(), commit_ids: z.array(z.string()).nullish() });
const Labels = z.array(z.object({ id: z.int(), name: z.string() }));

export class GiteaLanding implements LandingApi {
  readonly hasExactApprovals = true;

  constructor(private readonly http: ForgeHttp) {}

  /** A fast-forward is preferred, since it is the one style that fails if the base has moved. */
  async merge({ pull, sha, isLinear, isAhead }: PullMerge): Promise<void> {
    const canForward = isAhead && (await this.http.get("", MergeSettings)).allow_fast_forward_only_merge;
    const form = {
      Do: canForward ? "fast-forward-only" : isLinear ? "rebase" : "merge",
      head_commit_id: sha,
    };
    await this.#whenIdle(() => this.http.send("POST", `/pulls/${pull}/merge`, form, z.unknown()));
  }

  async publish(pull: number, title: string): Promise<void> {
    await this.http.send("PATCH", `/pulls/${pull}`, { title }, z.unknown());
  }

  async close(pull: number): Promise<void> {
    await this.http.send("PATCH", `/pulls/${pull}`, { state: "closed" }, z.unknown());
  }

  async markMerged(pull: number, commit: Oid, holdsHead: boolean): Promise<boolean> {
    const { allow_manual_merge, autodetect_manual_merge } = await this.http.get("", MergeSettings);
    const form = { Do: "manually-merged", MergeCommitID: commit };
    // It refuses if it has just noticed the merge itself, or if the token's user may not merge here.
    const isMarked =
      allow_manual_merge &&
      (await this.http
        .send("POST", `/pulls/${pull}/merge`, form, z.unknown())
        .then(() => true, ifRefused(405, 409)));
    return isMarked || (holdsHead && !!autodetect_manual_merge);
  }

  async labelling(pull: OpenPull, label: string): Promise<Labelling | undefined> {
    const events = await this.http.all(`/issues/${pull.number}/timeline`, PAGING, Timeline);
    // The body of an event that takes a label off is empty.
    const event = events.findLast((each) => each.type === "label" && each.label?.name === label && each.body);
    if (!event?.user) return undefined;
    const push = events.findLast(({ type }) => type === "pull_push");
    const { is_force_push, commit_ids } = Push.parse(JSON.parse(push?.body ?? '{"is_force_push": false}'));
    // A forced push lists the old head first.
    const pushed = commit_ids?.slice(Number(is_force_push)) ?? [];
    return {
      id: event.id,
      actor: event.user.login,
      atMs: Date.parse(event.created_at),
      mayMerge: await this.#mayMerge(event.user.login, pull.base),
      isAtHead: !!push && push.id < event.id && pushed.includes(pull.sha),
    };
  }

  async unlabel(pull: number, label: string): Promise<void> {
    const path = `/issues/${pull}/labels`;
    for (const { id, name } of await this.http.get(path, Labels))
      if (name === label) await this.http.send("DELETE", `${path}/${id}`, undefined, z.unknown());
  }

  async rights(branch: string): Promise<LandingRights> {
    const { user_can_push, user_can_merge } = await this.http.get(branchPath(branch), Branch);
    return { mayPush: user_can_push, mayMerge: user_can_merge };
  }

  async needsApproval(branch: string): Promise<boolean> {
    return (await this.http.get(branchPath(branch), Branch)).required_approvals > 0;
  }

  /** Gitea tells only an admin of the repository what others may do. A team on the list of mergers is not looked into. */
  async #mayMerge(login: string, base: string): Promise<boolean> {
    if (!(await mayWrite(this.http, login))) return false;
    const name = (await this.http.get(branchPath(base), Branch)).effective_branch_protection_name;
    const rule = name
      ? await this.http.get(`/branch_protections/${encodeURIComponent(name)}`, MergeRule)
      : undefined;
    return !rule?.enable_merge_whitelist || !!rule.merge_whitelist_usernames?.includes(login);
  }

  async #whenIdle(request: () => Promise<unknown>): Promise<unknown> {
    for (let tries = 0; ; tries++) {
      try {
        return await request();
      } catch (error) {
        const isBusy = error instanceof ForgeRefusal && /try again later/i.test(error.message);
        if (!isBusy || tries === BUSY_RETRY.times) throw error;
        await new Promise((resolve) => setTimeout(resolve, BUSY_RETRY.waitMs));
      }
    }
  }
}
