/** GitHub tells the checks and reviews of many heads in one GraphQL query. */
import { z } from "zod";
import type { Oid } from "../../git/object.ts";
import { CHECKS_PER_COMMIT_MAX } from "../../limits.ts";
import { Problem } from "../../util/problem.ts";
import { currentChecks } from "../current-checks.ts";
import { type Check, DELETED_USER } from "../forge.ts";
import type { ForgeHttp } from "../http.ts";
import { listCheckRuns } from "../kinds/github-checks.ts";
import { checkOfStatus } from "../kinds/github-style.ts";
import {
  type AskedHead,
  type HeadFacts,
  type HeadReader,
  judgeReviews,
  type ReviewVerdict,
} from "./heads.ts";

const PAGE_ITEMS = 100;

const CHECK_FIELDS = `pageInfo { hasNextPage endCursor } nodes {
  ... on StatusContext { context state }
  ... on CheckRun {
    databaseId name status conclusion checkSuite { app { slug } workflowRun { workflow { databaseId } } }
  }
}`;

const REVIEW_FIELDS = `reviewDecision
  latestOpinionatedReviews(first: ${PAGE_ITEMS}, writersOnly: true) { nodes { state author { login } commit { oid } } }`;

/** The REST API spells the same states in lower case. */
const State = z.string().toLowerCase();

const Status = z.object({ context: z.string(), state: State });

const Run = z.object({
  databaseId: z.int(),
  name: z.string(),
  status: State,
  conclusion: State.nullable(),
  checkSuite: z.object({
    app: z.object({ slug: z.string() }).nullable(),
    workflowRun: z.object({ workflow: z.object({ databaseId: z.int() }) }).nullable(),
  }),
});

const Commit = z.object({
  statusCheckRollup: z
    .object({
      contexts: z.object({
        pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
        nodes: z.array(z.union([Status, Run])),
      }),
    })
    .nullable(),
});

const Reviews = z.object({
  reviewDecision: z.string().nullable(),
  latestOpinionatedReviews: z.object({
    nodes: z.array(
      z.object({
        state: z.string(),
        author: z.object({ login: z.string() }).nullable(),
        commit: z.object({ oid: z.string() }).nullable(),
      }),
    ),
  }),
});

const Answer = z.object({
  commits: z.record(z.string(), Commit.nullable()),
  pulls: z.record(z.string(), Reviews).default({}),
});

type Result = z.infer<typeof Status> | z.infer<typeof Run>;

/** One page of a commit's checks. The first has no cursor. */
interface ChecksPage {
  readonly sha: Oid;
  readonly cursor: string | null;
}

export class GitHubHeads implements HeadReader {
  /** GitHub ends a query after ten seconds, which the checks of 50 heads can take. */
  readonly batchSize = 32;

  constructor(
    private readonly http: ForgeHttp,
    private readonly repository: { readonly owner: string; readonly name: string },
  ) {}

  async read(heads: readonly AskedHead[]): Promise<HeadFacts[]> {
    if (!this.http.hasToken)
      throw new Problem(502, "forge_refused", "GitHub tells checks and reviews only to a token. Set token.");
    const results = new Map(heads.map(({ sha }) => [sha, [] as Result[]]));
    const reviews: z.infer<typeof Answer>["pulls"] = {};
    let numbers = heads.flatMap(({ pulls }) => pulls.map(({ number }) => number));
    let pages: ChecksPage[] = [...results.keys()].map((sha) => ({ sha, cursor: null }));
    for (let read = 0; pages.length > 0; read += PAGE_ITEMS) {
      if (read >= CHECKS_PER_COMMIT_MAX) {
        const detail = `${pages[0].sha} has more than ${CHECKS_PER_COMMIT_MAX} checks. Leave its branch out with branches.exclude.`;
        throw new Problem(502, "forge_unavailable", detail);
      }
      const { commits, pulls } = await this.http.graphql(queryFor(pages, numbers), this.repository, Answer);
      Object.assign(reviews, pulls);
      numbers = [];
      pages = pages.flatMap(({ sha }) => {
        const contexts = commits[`c${sha}`]?.statusCheckRollup?.contexts;
        results.get(sha)?.push(...(contexts?.nodes ?? []));
        return contexts?.pageInfo.hasNextPage ? { sha, cursor: contexts.pageInfo.endCursor } : [];
      });
    }
    return heads.map(({ sha, pulls }) => ({
      checks: checksOf(results.get(sha) ?? []),
      reviews: pulls.map(({ number }) => verdictOn(reviews[`p${number}`], sha)),
    }));
  }
}

function queryFor(pages: readonly ChecksPage[], numbers: readonly number[]): string {
  const commits = pages.map(
    ({ sha, cursor }) => `c${sha}: object(oid: "${sha}") { ... on Commit { statusCheckRollup {
      contexts(first: ${PAGE_ITEMS}, after: ${JSON.stringify(cursor)}) { ${CHECK_FIELDS} } } } }`,
  );
  const pulls = numbers.map((number) => `p${number}: pullRequest(number: ${number}) { ${REVIEW_FIELDS} }`);
  const part = (alias: string, fields: readonly string[]): string =>
    fields.length > 0 ? `${alias}: repository(owner: $owner, name: $name) { ${fields.join("\n")} }` : "";
  return `query ($owner: String!, $name: String!) { ${part("commits", commits)} ${part("pulls", pulls)} }`;
}

function checksOf(results: readonly Result[]): Check[] {
  const runs = results.filter((result) => "name" in result);
  const statuses = results.filter((result) => "context" in result);
  // A run stands in for its suite, since each says which workflow it is of.
  const workflows = runs.flatMap(({ databaseId, checkSuite: { workflowRun } }) =>
    workflowRun ? [[databaseId, workflowRun.workflow.databaseId] as const] : [],
  );
  const listed = runs.map(({ databaseId: id, checkSuite, ...run }) => ({
    ...run,
    id,
    app: checkSuite.app,
    check_suite: { id },
  }));
  return currentChecks([...listCheckRuns(listed, new Map(workflows)), ...statuses.map(checkOfStatus)]);
}

/** `reviewDecision` is null where no rule asks for a review, and may rest on the approval of an older commit. */
function verdictOn(
  { reviewDecision, latestOpinionatedReviews }: z.infer<typeof Reviews>,
  head: Oid,
): ReviewVerdict {
  const opinions = latestOpinionatedReviews.nodes
    .filter(({ state }) => state === "APPROVED" || state === "CHANGES_REQUESTED")
    .map(({ state, author, commit }) => ({
      reviewer: author?.login ?? DELETED_USER,
      approves: state === "APPROVED",
      sha: commit?.oid,
    }));
  return judgeReviews(opinions, head, !reviewDecision ? 0 : reviewDecision === "APPROVED" ? 1 : Infinity);
}
