import { z } from "zod";
import type { Oid } from "../../git/object.ts";
import type { Check } from "../forge.ts";
import type { ForgeHttp } from "../http.ts";
import { ifRefused } from "../refusals.ts";
import type { FeedbackApi } from "./feedback.ts";

const PAGING = { limit: "50" };
const Runs = z.object({ workflow_runs: z.array(z.object({ id: z.int() })) });
const Jobs = z
  .object({ jobs: z.array(z.object({ id: z.int(), name: z.string(), conclusion: z.string().nullish() })) })
  .transform(({ jobs }) => jobs);
const RUNS_SEARCHED_MAX = 5;

export class GiteaFeedback implements FeedbackApi {
  constructor(private readonly http: ForgeHttp) {}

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
