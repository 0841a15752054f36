/** On GitLab a status is a job in one pipeline, and only a commit's newest pipeline decides about the merge. */
import { z } from "zod";
import type { Oid } from "../../git/object.ts";
import type { PullHead } from "../forge.ts";
import { type ForgeHttp, ForgeRefusal } from "../http.ts";
import { type CommitStatus, NO_COMMIT, type StatusApi } from "./statuses.ts";

const STATES = { pending: "pending", success: "success", failure: "failed" } as const;

const Pipeline = z.object({ id: z.int(), ref: z.string() });

const Jobs = z.array(
  z.object({
    pipeline_id: z.int(),
    status: z.string(),
    description: z.string().nullish(),
    target_url: z.string().nullish(),
  }),
);

export class GitLabStatuses implements StatusApi {
  /** A new pipeline for the same commit starts without the status. */
  readonly lapses = true;

  constructor(private readonly http: ForgeHttp) {}

  async read(sha: Oid, name: string): Promise<CommitStatus | undefined> {
    const pipeline = await this.#newestPipeline(sha);
    if (!pipeline) return undefined;
    const jobs = await this.http.all(`/repository/commits/${sha}/statuses`, { name, per_page: "100" }, Jobs);
    const job = jobs.find(({ pipeline_id }) => pipeline_id === pipeline.id);
    const state = (["pending", "success", "failure"] as const).find((each) => STATES[each] === job?.status);
    return job && state && { state, description: job.description ?? "", url: job.target_url || undefined };
  }

  async write(
    { number, sha, branch }: PullHead,
    name: string,
    { state, description, url }: CommitStatus,
  ): Promise<void> {
    const pipeline = await this.#newestPipeline(sha);
    const ref = pipeline?.ref ?? branch ?? `refs/merge-requests/${number}/head`;
    const post = async (state: string): Promise<true> => {
      const job = { name, state, description, target_url: url, ref, pipeline_id: pipeline?.id };
      await this.http.send("POST", `/statuses/${sha}`, job, z.unknown());
      return true;
    };
    if (await post(STATES[state]).catch(expectRefusal(400, "Cannot transition"))) return;
    // A pending job cannot be made pending again with other words, so another takes its place.
    await post("canceled");
    await post(STATES[state]);
  }

  /** GitLab looks for the commit only after it has checked the token's role. */
  async checkAccess(name: string): Promise<void> {
    await this.http
      .send("POST", `/statuses/${NO_COMMIT}`, { name, state: "pending" }, z.unknown())
      .catch(expectRefusal(404, "Commit Not Found"));
  }

  async #newestPipeline(sha: Oid): Promise<z.infer<typeof Pipeline> | undefined> {
    return (await this.http.get(`/pipelines?sha=${sha}&per_page=1`, z.array(Pipeline))).at(0);
  }
}

/** For `promise.catch`: lets the expected refusal pass, and throws any other error again. */
function expectRefusal(httpStatus: number, words: string): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof ForgeRefusal && error.httpStatus === httpStatus && error.message.includes(words))
      return undefined;
    throw error;
  };
}
