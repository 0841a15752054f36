import { z } from "zod";
import type { Oid } from "../../git/object.ts";
import type { Check } from "../forge.ts";
import type { ForgeHttp } from "../http.ts";
import { ifRefused } from "../refusals.ts";
import type { FeedbackApi, ForgeIssue, ReviewComment } from "./feedback.ts";

const Jobs = z.array(z.object({ id: z.int(), allow_failure: z.boolean().nullish() }));

const Note = z.object({
  id: z.int(),
  body: z.string(),
  author: z.object({ id: z.int(), username: z.string() }),
  resolvable: z.boolean().optional(),
  resolved: z.boolean().nullish(),
  position: z.object({ new_path: z.string().nullish(), new_line: z.int().nullish() }).nullish(),
});
const Discussions = z.array(z.object({ notes: z.array(Note) }));

/** The levels of the roles Developer and Maintainer. */
export const ACCESS = { developer: 30, maintainer: 40 };

export async function accessLevel(http: ForgeHttp, user: number): Promise<number> {
  const Member = z.object({ access_level: z.int() });
  return (await http.get(`/members/all/${user}`, Member).catch(ifRefused(404)))?.access_level ?? 0;
}

export class GitLabFeedback implements FeedbackApi {
  constructor(private readonly http: ForgeHttp) {}

  async reviewComments(pull: number): Promise<ReviewComment[]> {
    const discussions = await this.http.all(
      `/merge_requests/${pull}/discussions`,
      { per_page: "100" },
      Discussions,
    );
    return discussions
      .flatMap(({ notes }) => notes.filter(({ resolvable, resolved }) => resolvable && !resolved))
      .map(({ id, body, author, position }) => ({
        id: `c${id}`,
        author: author.username,
        authorId: author.id,
        body,
        path: position?.new_path ?? undefined,
        line: position?.new_line ?? undefined,
      }));
  }

  async mayWrite(_login: string, id?: number): Promise<boolean> {
    return id !== undefined && (await accessLevel(this.http, id)) >= ACCESS.developer;
  }

  async issue(number: number): Promise<ForgeIssue | undefined> {
    const Issue = z.object({ title: z.string(), description: z.string().nullish() });
    const issue = await this.http.get(`/issues/${number}`, Issue).catch(ifRefused(404));
    return issue && { title: issue.title, body: issue.description ?? "" };
  }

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
