import { z } from "zod";
import { GitLabFeedback } from "../feedback/gitlab.ts";
import {
  ANY_CHECK,
  type Check,
  choosePull,
  type DatedPull,
  DELETED_USER,
  type Forge,
  type NewPull,
  type OpenPull,
  type Pull,
  type PullBranches,
  type PullComment,
  type RequiredCheck,
} from "../forge.ts";
import type { ForgeHttp } from "../http.ts";
import { GitLabLanding } from "../landing/gitlab.ts";
import { GitLabHeads } from "../readiness/gitlab.ts";
import { ifRefused } from "../refusals.ts";
import { GitLabStatuses } from "../statuses/gitlab.ts";
import { Jobs, Pipelines, pipelineChecks } from "./gitlab-checks.ts";

const PAGING = { per_page: "100" };

const MergeRequest = z.object({
  iid: z.int(),
  web_url: z.string(),
  state: z.string(),
  sha: z.string().nullish(),
  title: z.string().default(""),
  author: z.object({ username: z.string() }).nullish(),
  draft: z.boolean().default(false),
  updated_at: z.string().nullish(),
  labels: z.array(z.string()).optional(),
  source_branch: z.string(),
  target_branch: z.string().default(""),
  source_project_id: z.int().nullish(),
  target_project_id: z.int().nullish(),
  merged_at: z.string().nullish(),
  closed_at: z.string().nullish(),
});

type MergeRequest = z.infer<typeof MergeRequest>;

const User = z.object({ id: z.int(), username: z.string().optional() });

const Notes = z.array(
  z
    .object({
      id: z.int(),
      body: z.string().nullish(),
      author: User.nullish(),
      system: z.boolean().optional(),
    })
    .transform(
      ({ id, body, author, system }): PullComment => ({
        id,
        body: system ? "" : (body ?? ""),
        authorId: author?.id,
        author: author?.username,
      }),
    ),
);

/** The client for GitLab, where a pull request is called a merge request. */
export class GitLab implements Forge {
  readonly pullSign = "!";
  readonly heads: GitLabHeads;
  readonly ownStatuses: GitLabStatuses;
  readonly landing: GitLabLanding;
  readonly feedback: GitLabFeedback;

  /** `project` is the project's path, such as `group/name`. */
  constructor(
    private readonly http: ForgeHttp,
    project: string,
  ) {
    this.heads = new GitLabHeads(http, this, project);
    this.ownStatuses = new GitLabStatuses(http);
    this.landing = new GitLabLanding(http);
    this.feedback = new GitLabFeedback(http);
  }

  async checks(sha: string): Promise<Check[]> {
    const pipelines = await this.http.all("/pipelines", { sha, ...PAGING }, Pipelines);
    if (pipelines.length === 0) return [];
    const jobs = await this.http
      .all(`/repository/commits/${sha}/statuses`, PAGING, Jobs)
      .catch(ifRefused(404));
    return pipelineChecks(pipelines, jobs ?? []);
  }

  /** GitLab's gate is the whole pipeline, and is the same for every branch. */
  async requiredChecks(): Promise<RequiredCheck[]> {
    const Project = z.object({ only_allow_merge_if_pipeline_succeeds: z.boolean().nullish() });
    return (await this.http.get("", Project)).only_allow_merge_if_pipeline_succeeds ? [ANY_CHECK] : [];
  }

  /** A push rule holds for every branch. Only the paid tiers have them, and only a maintainer may read them. */
  async requiresSignatures(): Promise<boolean | undefined> {
    const PushRule = z.object({ reject_unsigned_commits: z.boolean().nullish() }).nullable();
    return this.http
      .get("/push_rule", PushRule)
      .catch(ifRefused(404))
      .then((rule) => !!rule?.reject_unsigned_commits, ifRefused(403));
  }

  async findPull({ head, base }: PullBranches, sinceMs: number): Promise<Pull | undefined> {
    const requests = await this.#requests({ source_branch: head, target_branch: base });
    return choosePull(requests.filter(isFromSameRepository).map(pullOf), sinceMs);
  }

  async createPull({ head, base, title, body, draft }: NewPull): Promise<Pull> {
    const request = {
      source_branch: head,
      target_branch: base,
      title: draft ? `Draft: ${title}` : title,
      description: body,
    };
    const { number, url, state } = pullOf(
      await this.http.send("POST", "/merge_requests", request, MergeRequest),
    );
    return { number, url, state };
  }

  async openPulls(): Promise<OpenPull[]> {
    return (await this.#requests({ state: "opened" })).map((request) => ({
      number: request.iid,
      sha: request.sha ?? "",
      branch: isFromSameRepository(request) ? request.source_branch : undefined,
      base: request.target_branch,
      title: request.title,
      author: request.author?.username ?? DELETED_USER,
      url: request.web_url,
      draft: request.draft,
      updatedAt: request.updated_at,
      labels: request.labels,
    }));
  }

  /** An old server of the free edition has no approvals. */
  async hasApproval(pull: number): Promise<boolean> {
    const Approvals = z.object({ approved_by: z.array(z.unknown()) });
    const approvals = await this.http
      .get(`/merge_requests/${pull}/approvals`, Approvals)
      .catch(ifRefused(404));
    return !!approvals?.approved_by.length;
  }

  async defaultBranch(): Promise<string> {
    return (await this.http.get("", z.object({ default_branch: z.string() }))).default_branch;
  }

  async isProtected(branch: string): Promise<boolean> {
    const path = `/repository/branches/${encodeURIComponent(branch)}`;
    return (await this.http.get(path, z.object({ protected: z.boolean() }))).protected;
  }

  async ownId(): Promise<number> {
    return (await this.http.root.get("/user", User)).id;
  }

  comments(pull: number): Promise<PullComment[]> {
    return this.http.all(`/merge_requests/${pull}/notes`, { sort: "asc", ...PAGING }, Notes);
  }

  async postComment(pull: number, body: string): Promise<void> {
    await this.http.send("POST", `/merge_requests/${pull}/notes`, { body }, z.unknown());
  }

  async editComment(pull: number, id: number, body: string): Promise<void> {
    await this.http.send("PUT", `/merge_requests/${pull}/notes/${id}`, { body }, z.unknown());
  }

  #requests(query: Record<string, string>): Promise<MergeRequest[]> {
    return this.http.all("/merge_requests", { ...query, ...PAGING }, z.array(MergeRequest));
  }
}

function isFromSameRepository({ source_project_id, target_project_id }: MergeRequest): boolean {
  return source_project_id === target_project_id;
}

function pullOf({ iid, web_url, state, merged_at, closed_at }: MergeRequest): DatedPull {
  return {
    number: iid,
    url: web_url,
    state: state === "merged" || state === "closed" ? state : "open",
    endedAt: merged_at ?? closed_at,
  };
}
