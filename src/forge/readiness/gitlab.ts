/** GitLab tells the reviews of many merge requests in one query, and pipelines for one commit at a time. */
import { z } from "zod";
import type { Oid } from "../../git/object.ts";
import { Problem } from "../../util/problem.ts";
import type { Forge } from "../forge.ts";
import type { ForgeHttp } from "../http.ts";
import {
  type AskedHead,
  type HeadFacts,
  type HeadReader,
  judgeReviews,
  type ReviewVerdict,
} from "./heads.ts";

const QUERY = `query ($project: ID!, $numbers: [String!]) {
  project(fullPath: $project) {
    mergeRequests(iids: $numbers) {
      nodes {
        iid
        mergeabilityChecks { identifier status }
        approvedBy { nodes { username } }
        reviewers { nodes { username mergeRequestInteraction { reviewState } } }
      }
    }
  }
}`;

const Reviewer = z.object({
  username: z.string(),
  mergeRequestInteraction: z.object({ reviewState: z.string().nullish() }).nullish(),
});

const Reviewers = z.object({ nodes: z.array(Reviewer) });

const MergeRequest = z.object({
  iid: z.string(),
  mergeabilityChecks: z.array(z.object({ identifier: z.string(), status: z.string() })),
  approvedBy: Reviewers,
  reviewers: Reviewers,
});

const Project = z
  .object({ project: z.object({ mergeRequests: z.object({ nodes: z.array(MergeRequest) }) }) })
  .transform(({ project }) => project.mergeRequests.nodes);

export class GitLabHeads implements HeadReader {
  readonly batchSize = 5;

  constructor(
    private readonly http: ForgeHttp,
    private readonly forge: Pick<Forge, "checks">,
    /** The project's path, such as `group/name`. */
    private readonly project: string,
  ) {}

  async read(heads: readonly AskedHead[]): Promise<HeadFacts[]> {
    const numbers = heads.flatMap(({ pulls }) => pulls.map(({ number }) => String(number)));
    const requests =
      numbers.length > 0 ? await this.http.graphql(QUERY, { project: this.project, numbers }, Project) : [];
    const facts: HeadFacts[] = [];
    for (const { sha, pulls } of heads) {
      const reviews = pulls.map(({ number }) => {
        const request = requests.find(({ iid }) => iid === String(number));
        if (request) return verdictOn(request, sha);
        throw new Problem(
          502,
          "forge_unavailable",
          `GitLab did not tell the reviews of !${number}. Try again later.`,
        );
      });
      facts.push({ checks: await this.forge.checks(sha), reviews });
    }
    return facts;
  }
}

/** An approval names no commit here. Whether a push takes it away is the project's own setting. */
function verdictOn(
  { mergeabilityChecks, approvedBy, reviewers }: z.infer<typeof MergeRequest>,
  sha: Oid,
): ReviewVerdict {
  const objectors = reviewers.nodes.filter(
    (user) => user.mergeRequestInteraction?.reviewState === "REQUESTED_CHANGES",
  );
  const lacksApproval = mergeabilityChecks.some(
    ({ identifier, status }) => identifier === "NOT_APPROVED" && !["SUCCESS", "INACTIVE"].includes(status),
  );
  const opinions = [
    ...objectors.map(({ username }) => ({ reviewer: username, approves: false })),
    ...approvedBy.nodes.map(({ username }) => ({ reviewer: username, approves: true, sha })),
  ];
  return judgeReviews(opinions, sha, lacksApproval ? Infinity : 0);
}
