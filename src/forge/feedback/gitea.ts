import { z } from "zod";
import type { Oid } from "../../git/object.ts";
import { groupBy } from "../../util/collections.ts";
import type { Check } from "../forge.ts";
import { DELETED_USER } from "../forge.ts";
import { ifRefused } from "../refusals.ts";
import type { FeedbackApi, ReviewComment } from "./feedback.ts";
import { GitHubStyleFeedback } from "./github-style.ts";

const PAGING = { limit: "50" };
const Runs = z.object({ workflow_runs: z.array(z.object({ id: z.int() })) });
const Jobs = z
  .object({ jobs: z.array(z.object({ id: z.int(), name: z.string(), conclusion: z.string().nullish() })) })
  .transform(({ jobs }) => jobs);
const RUNS_SEARCHED_MAX = 5;

const Remark = z.object({ id: z.int(), body: z.string(), user: z.object({ login: z.string() }).nullish() });
const Reviews = z.array(
  Remark.extend({ state: z.string(), dismissed: z.boolean(), comments_count: z.int() }),
);
const LineComments = z.array(
  Remark.extend({
    path: z.string(),
    position: z.int(),
    original_position: z.int(),
    resolver: z.unknown().optional(),
  }),
);

export class GiteaFeedback extends GitHubStyleFeedback implements FeedbackApi {
  /** A thread is all the comments on one line, and only its first says whether it is resolved. */
  async reviewComments(pull: number): Promise<ReviewComment[]> {
    const path = `/pulls/${pull}/reviews`;
    const reviews = (await this.http.all(path, PAGING, Reviews)).filter(({ state }) => state !== "PENDING");
    const onLines: z.infer<typeof LineComments> = [];
    for (const { id, comments_count } of reviews)
      if (comments_count > 0) onLines.push(...(await this.http.get(`${path}/${id}/comments`, LineComments)));
    const threads = groupBy(onLines, (each) => `${each.position} ${each.original_position} ${each.path}`);
    const commentOf = (kind: string, { id, body, user }: z.infer<typeof Remark>): ReviewComment => ({
      id: kind + id,
      author: user?.login ?? DELETED_USER,
      body,
    });
    return [
      ...reviews.flatMap((review) =>
        review.state === "REQUEST_CHANGES" && !review.dismissed ? commentOf("r", review) : [],
      ),
      ...[...threads.values()]
        .filter((thread) => !thread.some(({ resolver }) => resolver))
        .flat()
        .map((each) => ({
          ...commentOf("t", each),
          path: each.path,
          line: each.position || each.original_position,
        })),
    ];
  }

  /** A status links to its run by a number that the API does not take, so the job is found by its name. */
  async log(sha: Oid, { name, service }: Check): Promise<string | undefined> {
    if (service) return undefined;
    const query = new URLSearchParams({ head_sha: sha, status: "failure" });
    const runs = await this.http.get(`/actions/runs?${query}`, Runs).catch(ifRefused(403, 404));
    for (const { id } of runs?.workflow_runs.slice(0, RUNS_SEARCHED_MAX) ?? []) {
      const jobs = await this.http.all(`/actions/runs/${id}/jobs`, PAGING, Jobs);
      const job = jobs.find((each) => each.conclusion === "failure" && name.includes(` / ${each.name} (`));
      if (job) return this.http.logEnd(`/actions/jobs/${job.id}/logs`);
    }
    return undefined;
  }
}
