import { z } from "zod";
import type { Oid } from "../../git/object.ts";
import type { Check } from "../forge.ts";
import type { ForgeHttp } from "../http.ts";
import { ifRefused } from "../refusals.ts";
import type { FeedbackApi } from "./feedback.ts";

const Jobs = z.array(z.object({ id: z.int(), allow_failure: z.boolean().nullish() }));

export class GitLabFeedback implements FeedbackApi {
  constructor(private readonly http: ForgeHttp) {}

  /** A check is a whole pipeline here, so this reads one of the jobs that failed it. */
  async log(_sha: Oid, { url = "" }: Check): Promise<string | undefined> {
    const pipeline = /\/pipelines\/(\d+)/.exec(url)?.[1];
    if (!pipeline) return undefined;
    const jobs = await this.http
      .get(`/pipelines/${pipeline}/jobs?scope=failed`, Jobs)
      .catch(ifRefused(403, 404));
    const job = jobs?.find(({ allow_failure }) => !allow_failure);
    return job && this.http.logEnd(`/jobs/${job.id}/trace`);
  }
}
