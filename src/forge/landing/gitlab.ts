import { z } from "zod";
import type { Oid } from "../../git/object.ts";
import { ACCESS, accessLevel } from "../feedback/gitlab.ts";
import type { OpenPull } from "../forge.ts";
import type { ForgeHttp } from "../http.ts";
import type { Labelling, LandingApi, LandingRights, PullMerge } from "./landing.ts";

const PAGING = { per_page: "100" };

const Branch = z.object({
  protected: z.boolean(),
  can_push: z.boolean().optional(),
  developers_can_merge: z.boolean().optional(),
});
const LabelEvents = z.array(
  z.object({
    id: z.int(),
    action: z.string(),
    created_at: z.string(),
    user: z.object({ id: z.int(), username: z.string() }).nullish(),
    label: z.object({ name: z.string() }).nullish(),
  }),
);
/** Newest first. Each push makes one. */
const Versions = z.array(z.object({ head_commit_sha: z.string(), created_at: z.string() }));

export class GitLabLanding implements LandingApi {
  readonly hasExactApprovals = false;

  constructor(private readonly http: ForgeHttp) {}

  /** The project's own setting decides whether there is a merge commit. */
  async merge({ pull, sha }: PullMerge): Promise<void> {
    await this.http.send("PUT", `/merge_requests/${pull}/merge`, { sha, squash: false }, z.unknown());
  }

  publish(pull: number, title: string): Promise<void> {
    return this.#change(pull, { title });
  }

  close(pull: number): Promise<void> {
    return this.#change(pull, { state_event: "close" });
  }

  async markMerged(_pull: number, _commit: Oid, holdsHead: boolean): Promise<boolean> {
    return holdsHead;
  }

  async labelling(pull: OpenPull, label: string): Promise<Labelling | undefined> {
    const path = `/merge_requests/${pull.number}`;
    const events = await this.http.all(`${path}/resource_label_events`, PAGING, LabelEvents);
    const event = events.findLast((each) => each.action === "add" && each.label?.name === label);
    if (!event?.user) return undefined;
    const atMs = Date.parse(event.created_at);
    const [version] = await this.http.get(`${path}/versions`, Versions);
    const branch = await this.#branch(pull.base);
    const needed = branch.protected && !branch.developers_can_merge ? ACCESS.maintainer : ACCESS.developer;
    return {
      id: event.id,
      actor: event.user.username,
      atMs,
      mayMerge: (await accessLevel(this.http, event.user.id)) >= needed,
      isAtHead: version?.head_commit_sha === pull.sha && Date.parse(version.created_at) < atMs,
    };
  }

  unlabel(pull: number, label: string): Promise<void> {
    return this.#change(pull, { remove_labels: label });
  }

  async rights(branch: string): Promise<LandingRights> {
    return { mayPush: (await this.#branch(branch)).can_push };
  }

  async needsApproval(branch: string): Promise<boolean> {
    return (await this.#branch(branch)).protected;
  }

  #branch(name: string): Promise<z.infer<typeof Branch>> {
    return this.http.get(`/repository/branches/${encodeURIComponent(name)}`, Branch);
  }

  async #change(pull: number, fields: object): Promise<void> {
    await this.http.send("PUT", `/merge_requests/${pull}`, fields, z.unknown());
  }
}
