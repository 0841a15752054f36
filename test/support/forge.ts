/**
 * Stand-ins for GitHub and GitLab, written from their API descriptions. A page holds at most 30 items, so that
 * paging is tested, except that pull requests come as many as are asked for.
 */
import { createHash } from "node:crypto";
import { json } from "node:stream/consumers";
import { answerGitHubQuery, answerGitLabQuery } from "./forge-graphql.ts";
import { postGitHubStatus, postGitLabStatus } from "./forge-statuses.ts";
import { serve } from "./server.ts";

const PAGE_ITEMS = 30;
/** The id of the user that the token belongs to. */
export const OWN_ID = 7;

/**
 * Starts a forge that runs until the test ends. A test reads and changes its state through the returned object,
 * where it may also set `intercept` to answer a call itself, or `beforeAnswer` to act before the answer is sent.
 */
export async function startForge(kind) {
  const forge = {
    pulls: [],
    checks: {},
    statuses: {},
    dispatches: [],
    /** GitHub: the run that each dispatch started, oldest first. It stays queued until a test ends it. */
    workflowRuns: [],
    requests: [],
    protected: [],
    /** The names of the checks that main requires. GitLab has no names, and requires the pipeline if there is any. */
    required: [],
    /** GitHub: the rules of main's rulesets, and the workflow of each check suite, which is the same unless set here. */
    rules: [],
    workflows: {},
    /** GitHub: the scopes of a classic token. A fine-grained one has none. */
    scopes: "repo, workflow",
    /** GitLab: the project's push rule. */
    pushRule: null,
    comments: [],
    approvalsNeeded: 0,
    /** The commit statuses that were posted. */
    written: [],
    /** How many requests counted against the rate limit, which on GitHub is all but a 304 to a token. */
    spent: 0,
  };
  forge.api = await serve(async (request, response) => {
    const url = new URL(request.url, "http://forge");
    const body = request.method === "GET" ? undefined : await json(request);
    const path = url.pathname.replace(/^\/(repos\/[^/]+\/[^/]+|api\/v4(\/projects\/[^/]+)?)/, "");
    const call = { method: request.method, path, query: url.searchParams, body, headers: request.headers };
    forge.requests.push(call);
    const page = (items, wrap = (some) => some) => {
      const size =
        path === "/pulls" ? Math.min(Number(call.query.get("per_page")) || PAGE_ITEMS, 100) : PAGE_ITEMS;
      const number = Number(url.searchParams.get("page") ?? 1);
      const next = new URLSearchParams({ ...Object.fromEntries(url.searchParams), page: number + 1 });
      const headers =
        items.length > number * size ? { Link: `<${forge.api}${url.pathname}?${next}>; rel="next"` } : {};
      return [200, wrap(items.slice((number - 1) * size, number * size)), headers];
    };
    const [status, answer, headers] = (await forge.intercept?.(call)) ??
      ANSWERS[kind](forge, call, page) ?? [404, { message: "Not Found" }];
    await forge.beforeAnswer?.(call);
    const text = JSON.stringify(answer);
    const isTagged = kind === "github" && request.method === "GET" && status === 200;
    const tag = isTagged && { ETag: `W/"${createHash("sha1").update(String(text)).digest("hex")}"` };
    const isUnchanged = tag && request.headers["if-none-match"] === tag.ETag;
    if (!isUnchanged || !request.headers.authorization) forge.spent++;
    if (isUnchanged) response.writeHead(304, tag).end();
    else response.writeHead(status, { "Content-Type": "application/json", ...tag, ...headers }).end(text);
  });
  forge.settings = { token: "forge-token", forge: { kind, api: forge.api, secret: "hook-secret" } };
  forge.into = (base) => forge.pulls.filter((pull) => pull.base === base);
  return forge;
}

function openPull(forge, pull, show, duplicateStatus) {
  if (
    forge.pulls.some(({ head, base, state }) => head === pull.head && base === pull.base && state === "open")
  )
    return [duplicateStatus, { message: "It already exists" }];
  forge.pulls.push({ ...pull, number: forge.pulls.length + 1, state: "open" });
  return [201, show(forge.pulls.at(-1))];
}

/** Lists a pull request's comments, posts one, or edits comment `id`. `author` is the forge's name for the user field. */
function comments(forge, { method, body }, page, author, pull, id) {
  const show = ({ id, body, by }) => ({ id, body, [author]: { id: by } });
  if (method === "GET")
    return page(forge.comments.filter((comment) => comment.pull === Number(pull)).map(show));
  if (id) return [200, show(Object.assign(forge.comments[id - 1], body))];
  forge.comments.push({ ...body, id: forge.comments.length + 1, pull: Number(pull), by: OWN_ID });
  return [201, show(forge.comments.at(-1))];
}

/** Dispatches a workflow, or lists its runs. */
function workflow(forge, { method, query, body }, page, file) {
  if (method === "GET") {
    const since = query.get("created")?.replace(">=", "") ?? "";
    const runs = forge.workflowRuns.filter(({ created_at }) => created_at >= since);
    return page(runs.toReversed(), (workflow_runs) => ({ workflow_runs }));
  }
  const id = forge.dispatches.push({ workflow: file, ...body });
  const created_at = new Date().toISOString().replace(/\.\d+/, "");
  forge.workflowRuns.push({
    html_url: `${forge.api}/actions/runs/${id}`,
    created_at,
    status: "queued",
    conclusion: null,
  });
  return [204];
}

/** Lists the newest run of each name in each suite, newest first. A test gives the runs oldest first. */
function checkRunsOf(forge, sha) {
  const runs = (forge.checks[sha] ?? []).map(({ suite = 1, app = "github-actions", ...run }, index) => ({
    id: index + 1,
    check_suite: { id: suite },
    app: { slug: app },
    ...run,
  }));
  return [...new Map(runs.map((run) => [`${run.check_suite.id} ${run.name}`, run])).values()].reverse();
}

/** A test gives the pipelines newest first. One that lists its `jobs` has the status that they add up to. */
function pipelinesOf(forge, sha) {
  return (forge.checks[sha] ?? []).map(({ jobs = [], ...pipeline }, index, { length }) => {
    const counted = jobs.filter((job) => !job.allow_failure).map((job) => job.status);
    const status = ["running", "pending", "failed", "canceled", "success"].find((each) =>
      counted.includes(each),
    );
    return { id: length - index, source: "push", status, jobs, ...pipeline };
  });
}

/** A review updates its pull request, and a check does not. */
function updatedAt(reviews = []) {
  return new Date(Date.UTC(2026, 0, 1, 0, reviews.length)).toISOString();
}

const ANSWERS = {
  github(forge, call, page) {
    const { method, path, query, body } = call;
    const show = ({ number, head, base, state, sha, fork, title, draft, reviews }) => ({
      number,
      title,
      draft,
      user: { login: "author" },
      updated_at: updatedAt(reviews),
      html_url: `${forge.api}/pull/${number}`,
      state: state === "open" ? "open" : "closed",
      merged_at: state === "merged" ? new Date().toISOString() : null,
      head: { ref: head, sha, repo: { full_name: fork ? "else/shop" : "acme/shop" } },
      base: { ref: base, repo: { full_name: "acme/shop" } },
    });
    const [, area, name, part] = path.split("/");
    if (!area) return [200, { default_branch: "main" }, forge.scopes && { "X-OAuth-Scopes": forge.scopes }];
    if (area === "user") return [200, { id: OWN_ID }];
    if (area === "graphql" && body.query.includes("viewer"))
      return [200, { data: { viewer: { databaseId: OWN_ID } } }];
    if (area === "graphql") return [200, answerGitHubQuery(forge, body, (sha) => checkRunsOf(forge, sha))];
    if (area === "statuses") return postGitHubStatus(forge, name, body);
    if (area === "issues" && part === "comments") return comments(forge, call, page, "user", name);
    if (area === "issues" && method === "PATCH") return comments(forge, call, page, "user", undefined, part);
    // Only an admin may read a branch's protection.
    if (area === "branches" && part === "protection") return undefined;
    if (area === "branches") {
      const contexts = name === "main" ? forge.required : [];
      const required_status_checks = {
        enforcement_level: contexts.length > 0 ? "non_admins" : "off",
        contexts,
      };
      return [200, { protected: forge.protected.includes(name), protection: { required_status_checks } }];
    }
    if (area === "rules") return page(part === "main" ? forge.rules : []);
    if (part === "check-runs") return page(checkRunsOf(forge, name), (check_runs) => ({ check_runs }));
    if (path === "/actions/runs") {
      const suites = new Set(checkRunsOf(forge, query.get("head_sha")).map((run) => run.check_suite.id));
      const runs = [...suites].map((id) => ({ check_suite_id: id, workflow_id: forge.workflows[id] ?? 1 }));
      return page(runs, (workflow_runs) => ({ workflow_runs }));
    }
    if (part === "status")
      return page(forge.statuses[name] ?? [], (statuses) => ({ state: "pending", statuses }));
    if (area === "actions") return workflow(forge, call, page, part);
    if (area !== "pulls") return undefined;
    if (part === "reviews")
      return page(
        (forge.pulls[name - 1].approvers ?? []).map((login) => ({ user: { login }, state: "APPROVED" })),
      );
    if (method === "POST") return openPull(forge, body, show, 422);
    const wanted = ({ head, state }) =>
      (query.get("head")?.split(":")[1] ?? head) === head && ["all", state].includes(query.get("state"));
    return page(forge.pulls.filter(wanted).map(show));
  },

  gitlab(forge, call, page) {
    const { method, path, query, body } = call;
    const show = ({ number, head, base, state, sha, fork, title, draft, reviews }) => ({
      iid: number,
      title,
      draft,
      author: { username: "author" },
      updated_at: updatedAt(reviews),
      target_branch: base,
      web_url: `${forge.api}/pull/${number}`,
      state: state === "open" ? "opened" : state,
      sha,
      source_branch: head,
      source_project_id: fork ? 2 : 1,
      target_project_id: 1,
    });
    if (!path)
      return [
        200,
        { default_branch: "main", only_allow_merge_if_pipeline_succeeds: forge.required.length > 0 },
      ];
    if (path.startsWith("/repository/branches/"))
      return [200, { protected: forge.protected.includes(path.split("/")[3]) }];
    if (path === "/push_rule") return [200, forge.pushRule];
    if (path === "/api/graphql") return [200, answerGitLabQuery(forge, body)];
    if (path.startsWith("/statuses/")) return postGitLabStatus(forge, path.split("/")[2], body);
    if (path === "/user") return [200, { id: OWN_ID }];
    const [, pull, note] = /^\/merge_requests\/(\d+)\/notes(?:\/(\d+))?$/.exec(path) ?? [];
    if (pull && !!note === (method === "PUT")) return comments(forge, call, page, "author", pull, note);
    if (path === "/pipelines")
      return page(pipelinesOf(forge, query.get("sha")).map(({ jobs, ...rest }) => rest));
    const [, commit] = /^\/repository\/commits\/(\w+)\/statuses$/.exec(path) ?? [];
    if (commit)
      return page(
        pipelinesOf(forge, commit).flatMap(({ id, jobs }) =>
          jobs
            .filter(({ name }) => name === (query.get("name") ?? name))
            .map((job) => ({ pipeline_id: id, ...job })),
        ),
      );
    const [, approved] = /^\/merge_requests\/(\d+)\/approvals$/.exec(path) ?? [];
    if (approved)
      return [
        200,
        {
          approved_by: (forge.pulls[approved - 1].approvers ?? []).map((username) => ({
            user: { username },
          })),
        },
      ];
    if (path !== "/merge_requests") return undefined;
    if (method === "POST")
      return openPull(
        forge,
        { head: body.source_branch, base: body.target_branch, body: body.description },
        show,
        409,
      );
    const wanted = ({ head, state }) =>
      (query.get("source_branch") ?? head) === head && (!query.has("state") || state === "open");
    return page(forge.pulls.filter(wanted).map(show));
  },
};
