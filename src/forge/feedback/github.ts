import { z } from "zod";
import type { Oid } from "../../git/object.ts";
import type { Check } from "../forge.ts";
import { DELETED_USER } from "../forge.ts";
import type { ForgeHttp } from "../http.ts";
import type { FeedbackApi, ReviewComment } from "./feedback.ts";
import { GitHubStyleFeedback } from "./github-style.ts";

const REMARK = "databaseId body author { login }";
const QUERY = `query ($owner: String!, $name: String!, $pull: Int!) {
  repository(owner: $owner, name: $name) { pullRequest(number: $pull) {
    latestOpinionatedReviews(last: 100) { nodes { state ${REMARK} } }
    reviewThreads(last: 100) { nodes { isResolved path line comments(last: 20) { nodes { ${REMARK} } } } }
  } }
}`;

const Remark = z.object({
  databaseId: z.number(),
  body: z.string(),
  author: z.object({ login: z.string() }).nullable(),
});
const Thread = z.object({
  isResolved: z.boolean(),
  path: z.string(),
  line: z.int().nullable(),
  comments: z.object({ nodes: z.array(Remark) }),
});
const Answer = z.object({
  repository: z.object({
    pullRequest: z.object({
      latestOpinionatedReviews: z.object({ nodes: z.array(Remark.extend({ state: z.string() })) }),
      reviewThreads: z.object({ nodes: z.array(Thread) }),
    }),
  }),
});

export class GitHubFeedback extends GitHubStyleFeedback implements FeedbackApi {
  constructor(
    http: ForgeHttp,
    private readonly repository: { readonly owner: string; readonly name: string },
  ) {
    super(http);
  }

  async reviewComments(pull: number): Promise<ReviewComment[]> {
    const { repository } = await this.http.graphql(QUERY, { ...this.repository, pull }, Answer);
    const { latestOpinionatedReviews, reviewThreads } = repository.pullRequest;
    const commentOf = (
      kind: string,
      { databaseId, body, author }: z.infer<typeof Remark>,
    ): ReviewComment => ({
      id: kind + databaseId,
      author: author?.login ?? DELETED_USER,
      body,
    });
    return [
      ...latestOpinionatedReviews.nodes.flatMap((review) =>
        review.state === "CHANGES_REQUESTED" ? commentOf("r", review) : [],
      ),
      ...reviewThreads.nodes.flatMap(({ isResolved, path, line, comments }) =>
        isResolved
          ? []
          : comments.nodes.map((comment) => ({ ...commentOf("t", comment), path, line: line ?? undefined })),
      ),
    ];
  }

  async log(_sha: Oid, { url = "", service }: Check): Promise<string | undefined> {
    const job = /\/job\/(\d+)/.exec(url)?.[1];
    return job && !service ? this.http.logEnd(`/actions/jobs/${job}/logs`) : undefined;
  }
}
