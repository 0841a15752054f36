/** The part of the client that GitHub and Gitea share, since Gitea's API is modelled on GitHub's. */
import { z } from "zod";
import {
  type Check,
  type DatedPull,
  DELETED_USER,
  type NewPull,
  type OpenPull,
  type Pull,
  type PullComment,
} from "../forge.ts";
import type { ForgeHttp } from "../http.ts";

const PullSide = z.object({
  ref: z.string(),
  label: z.string().nullish(),
  sha: z.string().optional(),
  repo: z.object({ full_name: z.string().optional() }).nullish(),
});

export const ApiPull = z.object({
  number: z.int(),
  html_url: z.string(),
  state: z.string(),
  title: z.string().default(""),
  user: z.object({ login: z.string() }).nullish(),
  draft: z.boolean().default(false),
  merged: z.boolean().optional(),
  merged_at: z.string().nullish(),
  closed_at: z.string().nullish(),
  updated_at: z.string().nullish(),
  labels: z.array(z.object({ name: z.string() })).nullish(),
  head: PullSide,
  base: PullSide,
});

export type ApiPull = z.infer<typeof ApiPull>;

export const ApiPulls = z.array(ApiPull);

const User = z.object({ id: z.int(), login: z.string().optional() });

const Comments = z.array(
  z.object({ id: z.int(), body: z.string().nullish(), user: User.nullish() }).transform(
    ({ id, body, user }): PullComment => ({
      id,
      body: body ?? "",
      authorId: user?.id,
      author: user?.login,
    }),
  ),
);

/** GitHub calls the result `state`, and Gitea `status`. */
const CommitStatusFields = z.object({
  context: z.string(),
  state: z.string().optional(),
  status: z.string().optional(),
  description: z.string().nullish(),
  target_url: z.string().nullish(),
});

export type CommitStatusFields = z.infer<typeof CommitStatusFields>;

const Statuses = z
  .object({ statuses: z.array(CommitStatusFields).nullish() })
  .nullable()
  .transform((page) => page?.statuses ?? []);

const STATUS_STATES = new Map<string, Check["state"]>([
  ["pending", "pending"],
  ["success", "success"],
  ["warning", "success"],
  ["skipped", "skipped"],
]);

export abstract class GitHubStyleForge {
  readonly pullSign = "#";
  /** The query that asks for the largest page size. */
  protected abstract readonly paging: Record<string, string>;

  constructor(protected readonly http: ForgeHttp) {}

  async createPull({ head, base, title, body, draft }: NewPull): Promise<Pull> {
    const { number, url, state } = pullOf(
      await this.http.send("POST", "/pulls", { head, base, title, body, draft }, ApiPull),
    );
    return { number, url, state };
  }

  async openPulls(): Promise<OpenPull[]> {
    const pulls = await this.http.all("/pulls", { state: "open", ...this.paging }, ApiPulls);
    return pulls.map((pull) => ({
      number: pull.number,
      sha: pull.head.sha ?? "",
      branch: isFromSameRepository(pull) ? pull.head.ref : undefined,
      base: pull.base.ref,
      title: pull.title,
      author: pull.user?.login ?? DELETED_USER,
      url: pull.html_url,
      draft: pull.draft,
      updatedAt: pull.updated_at,
      labels: pull.labels?.map(({ name }) => name),
    }));
  }

  /** GitHub changes the state of a review that was dismissed, and Gitea flags it. */
  async hasApproval(pull: number): Promise<boolean> {
    const Reviews = z.array(z.object({ state: z.string(), dismissed: z.boolean().optional() }));
    const reviews = await this.http.all(`/pulls/${pull}/reviews`, this.paging, Reviews);
    return reviews.some(({ state, dismissed }) => state === "APPROVED" && !dismissed);
  }

  async defaultBranch(): Promise<string> {
    return (await this.http.get("", z.object({ default_branch: z.string() }))).default_branch;
  }

  async isProtected(branch: string): Promise<boolean> {
    return (await this.http.get(branchPath(branch), z.object({ protected: z.boolean() }))).protected;
  }

  async ownId(): Promise<number> {
    return (await this.http.root.get("/user", User)).id;
  }

  comments(pull: number): Promise<PullComment[]> {
    return this.http.all(`/issues/${pull}/comments`, this.paging, Comments);
  }

  async postComment(pull: number, body: string): Promise<void> {
    await this.http.send("POST", `/issues/${pull}/comments`, { body }, z.unknown());
  }

  async editComment(_pull: number, id: number, body: string): Promise<void> {
    await this.http.send("PATCH", `/issues/comments/${id}`, { body }, z.unknown());
  }

  /** Returns the latest commit status of each context. */
  protected statuses(sha: string): Promise<CommitStatusFields[]> {
    return this.http.all(`/commits/${sha}/status`, this.paging, Statuses);
  }
}

export function branchPath(branch: string): string {
  return `/branches/${branch.split("/").map(encodeURIComponent).join("/")}`;
}

/** A status does not say who wrote it, but services start its name with their own, as in `ci/circleci: test`. */
export function checkOfStatus({
  context,
  state,
  status = state,
  target_url,
  description,
}: CommitStatusFields): Check {
  const result = STATUS_STATES.get(status ?? "") ?? "failure";
  return {
    name: context,
    state: result,
    log: (result === "failure" && description) || undefined,
    url: target_url || undefined,
    service: /[\p{L}\p{N}_-]+/u.exec(context)?.[0] ?? context,
  };
}

/** Whether the pull request comes from the repository itself, and not from a fork. */
export function isFromSameRepository({ head, base }: ApiPull): boolean {
  return head.repo?.full_name === base.repo?.full_name;
}

export function pullOf({ number, html_url, state, merged, merged_at, closed_at }: ApiPull): DatedPull {
  return {
    number,
    url: html_url,
    state: state === "open" ? "open" : merged || merged_at ? "merged" : "closed",
    endedAt: merged_at ?? closed_at,
  };
}
