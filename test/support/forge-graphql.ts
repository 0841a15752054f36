/** The GraphQL APIs of the stand-ins, as far as they tell of checks and reviews. */

/** A test gives a pull request's `reviews` oldest first, each as `{ by, state, sha, mayWrite }`. */
function latestOpinions({ reviews = [] }) {
  const opinions = reviews.filter(({ state }) => state !== "COMMENTED");
  return [...new Map(opinions.map((review) => [review.by, review])).values()];
}

/** `runsOf` gives a commit's check runs as the REST API lists them. */
export function answerGitHubQuery(forge, { query, variables }, runsOf) {
  const commits = [...query.matchAll(/(\w+): object\(oid: "(\w+)"\).*?first: (\d+), after: "?(\w+)/gs)];
  const pulls = [...query.matchAll(/(\w+): pullRequest\(number: (\d+)\)/g)];
  if (!variables.owner || !variables.name)
    return { errors: [{ type: "NOT_FOUND", message: "No repository" }] };
  if (commits.some(([, , , first]) => first > 100))
    return { errors: [{ type: "EXCESSIVE_PAGINATION", message: "The limit is 100 records" }] };

  const commit = (sha, first, start) => {
    const runs = runsOf(sha).map(({ id, name, status, conclusion, app, check_suite }) => ({
      databaseId: id,
      name,
      status: status.toUpperCase(),
      conclusion: conclusion?.toUpperCase() ?? null,
      checkSuite: {
        app,
        workflowRun:
          app.slug === "github-actions"
            ? { workflow: { databaseId: forge.workflows[check_suite.id] ?? 1 } }
            : null,
      },
    }));
    const statuses = (forge.statuses[sha] ?? []).map(({ context, state }) => ({
      context,
      state: state.toUpperCase(),
    }));
    const all = [...runs, ...statuses];
    const pageInfo = { hasNextPage: all.length > start + first, endCursor: String(start + first) };
    const contexts = { pageInfo, nodes: all.slice(start, start + first) };
    return { statusCheckRollup: all.length > 0 ? { contexts } : null };
  };
  const pull = (number) => {
    const all = latestOpinions(forge.pulls.find((each) => each.number === number));
    const counted = all.filter(({ mayWrite = true }) => mayWrite);
    const having = (wanted) => counted.filter(({ state }) => state === wanted).length;
    const enough = having("APPROVED") >= forge.approvalsNeeded ? "APPROVED" : "REVIEW_REQUIRED";
    const nodes = (query.includes("writersOnly: true") ? counted : all).map(({ by, state, sha }) => ({
      state,
      author: { login: by },
      commit: { oid: sha },
    }));
    return {
      reviewDecision: forge.approvalsNeeded
        ? having("CHANGES_REQUESTED")
          ? "CHANGES_REQUESTED"
          : enough
        : null,
      latestOpinionatedReviews: { nodes },
    };
  };
  return {
    data: {
      commits: Object.fromEntries(
        commits.map(([, alias, sha, first, after]) => [
          alias,
          commit(sha, Number(first), Number(after) || 0),
        ]),
      ),
      pulls: Object.fromEntries(pulls.map(([, alias, number]) => [alias, pull(Number(number))])),
    },
  };
}

/** The project is taken to reset its approvals on a push. */
export function answerGitLabQuery(forge, { variables }) {
  const nodes = forge.pulls
    .filter(({ number }) => variables.numbers.includes(String(number)))
    .map((pull) => {
      const opinions = latestOpinions(pull).filter(({ mayWrite = true }) => mayWrite);
      const approvers = opinions.filter(({ state, sha }) => state === "APPROVED" && sha === pull.sha);
      const met = approvers.length >= forge.approvalsNeeded ? "SUCCESS" : "FAILED";
      const reviewers = opinions.map(({ by, state }) => ({
        username: by,
        mergeRequestInteraction: {
          reviewState: state === "CHANGES_REQUESTED" ? "REQUESTED_CHANGES" : "REVIEWED",
        },
      }));
      return {
        iid: String(pull.number),
        mergeabilityChecks: [
          { identifier: "NOT_APPROVED", status: forge.approvalsNeeded ? met : "INACTIVE" },
        ],
        approvedBy: { nodes: approvers.map(({ by }) => ({ username: by })) },
        reviewers: { nodes: reviewers },
      };
    });
  return { data: { project: { mergeRequests: { nodes } } } };
}
