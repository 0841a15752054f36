/** How the stand-ins take a commit status. Each that is taken is also listed in `forge.written`. */

const isCommit = (sha) => !/^0+$/.test(sha);

export function postGitHubStatus(forge, sha, status) {
  const { context, state, description = "" } = status;
  const fault = [
    !["error", "failure", "pending", "success"].includes(state) && "state is not included in the list",
    !isCommit(sha) && "No commit found for SHA",
    description.length > 140 && "description is too long (maximum is 140 characters)",
    /[\u{10000}-\u{10ffff}]/u.test(description) && "description doesn't accept 4-byte Unicode",
  ].find(Boolean);
  if (fault) return [422, { message: fault }];
  forge.statuses[sha] = [status, ...(forge.statuses[sha] ?? []).filter((each) => each.context !== context)];
  forge.written.push({ sha, ...status });
  return [201, status];
}

/** The status joins the commit's newest pipeline for its ref as a job, or makes a pipeline of its own. */
export function postGitLabStatus(forge, sha, { name, state, ref, description, target_url = "" }) {
  if (!isCommit(sha)) return [404, { message: "404 Commit Not Found" }];
  if (!["pending", "running", "success", "failed", "canceled"].includes(state) || target_url.length > 255)
    return [400, { error: "The status is not valid" }];
  forge.checks[sha] ??= [];
  const ofRef = () => forge.checks[sha].find((each) => each.ref === ref);
  if (!ofRef()) forge.checks[sha].unshift({ source: "external", ref });
  const pipeline = ofRef();
  const jobs = pipeline.jobs ?? [];
  if (state === "pending" && jobs.some((job) => job.name === name && job.status === state))
    return [400, { message: "Cannot transition status via :enqueue from :pending" }];
  const job = { name, status: state, description, target_url };
  pipeline.jobs = [...jobs.filter((each) => each.name !== name), job];
  forge.written.push({ sha, context: name, state, description, target_url });
  return [201, job];
}
