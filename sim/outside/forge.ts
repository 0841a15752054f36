/** The pull requests and commit statuses of GitHub and Gitea. */
import type { Journal } from "../journal.ts";
import { type SimRequest, SimResponse } from "../runtime/http.ts";
import type { Loop } from "../runtime/loop.ts";
import type { Server } from "../runtime/service.ts";
import { REPOSITORY } from "../scenario.ts";
import { BASE, type GitHost, HEADS, SERVICE } from "./git-host.ts";
import type { Oid } from "./history.ts";

export type CheckState = "pending" | "success" | "failure";

export interface Pull {
  readonly number: number;
  readonly head: string;
  readonly base: string;
  readonly openedMs: number;
  state: "open" | "merged" | "closed";
  endedMs?: number;
  readonly comments: string[];
}

export class Forge implements Server {
  readonly pulls: Pull[] = [];
  readonly statuses = new Map<Oid, Map<string, CheckState>>();
  /** Hears of a request for a pull request before it is judged, and of when its sender had last listed them as it left. */
  onProposal: (head: string, listedMs: number | undefined) => void = () => {};
  readonly #listedMs = new Map<string, number>();
  readonly #listedBefore = new WeakMap<SimRequest, number | undefined>();

  constructor(
    private readonly kind: string,
    private readonly host: GitHost,
    private readonly loop: Loop,
    private readonly journal: Journal,
  ) {
    host.watchers.push((updates) => {
      for (const pull of this.pulls) {
        if (
          pull.state !== "open" ||
          !updates.some(({ ref }) => [pull.head, pull.base].includes(ref.slice(HEADS.length)))
        )
          continue;
        const [head, base] = [host.tip(pull.head), host.tip(pull.base)];
        if (!head || !base) this.end(pull, "closed");
        // Gitea does not notice a merge that was pushed.
        else if (kind === "github" && host.history.contains(base, head)) this.end(pull, "merged");
      }
    });
  }

  end(pull: Pull, state: "merged" | "closed"): void {
    Object.assign(pull, { state, endedMs: this.loop.nowMs });
    this.journal.note("forge", `pull request ${pull.number} is ${state}`);
  }

  describe(request: SimRequest, sender: string) {
    const { method, url } = request;
    if (url.endsWith("/graphql")) return { label: "forge query", weighty: false };
    this.#listedBefore.set(request, this.#listedMs.get(sender));
    return {
      label: `forge ${method} ${url.includes("/pulls") ? "pulls" : "checks"}`,
      weighty: method !== "GET",
    };
  }

  answer(request: SimRequest, sender: string): SimResponse {
    const { pathname, searchParams } = new URL(request.url);
    if (pathname.endsWith("/graphql")) return this.#query(request);
    const [area, name, part] = pathname.split(REPOSITORY)[1].split("/").slice(1);
    if (!area) return SimResponse.json({ default_branch: BASE, allow_fast_forward_only_merge: true });
    if (area === "statuses") return SimResponse.json({});
    if (part === "comments") return this.#comments(request, this.pulls[Number(name) - 1]);
    if (part === "merge") return this.#merge(request, this.pulls[Number(name) - 1]);
    if (area === "branches") return SimResponse.json({ protected: false, required_approvals: 0 });
    if (part === "check-runs") return SimResponse.json({ check_runs: [] });
    if (part === "status") {
      const field = this.kind === "gitea" ? "status" : "state";
      const statuses = [...(this.statuses.get(name) ?? [])].map(([context, state]) => ({
        context,
        [field]: state,
      }));
      return SimResponse.json({ statuses });
    }
    if (area !== "pulls") return SimResponse.json({ message: "Not Found" }, { status: 404 });
    if (part === "reviews") return SimResponse.json([]);
    if (request.method === "POST") return this.#open(request);
    if (request.method === "PATCH") {
      const pull = this.pulls[Number(name) - 1];
      if (pull.state === "open" && JSON.parse(request.take().toString()).state) this.end(pull, "closed");
      return SimResponse.json(this.#show(pull), { status: 201 });
    }
    if (name) return SimResponse.json({ ...this.#show(this.pulls[Number(name) - 1]), node_id: name });
    const [state, head] = [searchParams.get("state"), searchParams.get("head")?.split(":")[1]];
    if (state !== "closed") this.#listedMs.set(sender, this.loop.nowMs);
    const wanted = this.pulls.filter(
      (pull) =>
        (head ?? pull.head) === pull.head &&
        (state === "all" || (state === "open") === (pull.state === "open")),
    );
    return SimResponse.json(wanted.map((pull) => this.#show(pull)).reverse());
  }

  #comments(request: SimRequest, { comments }: Pull): SimResponse {
    if (request.method === "POST") comments.push(JSON.parse(request.take().toString()).body);
    return SimResponse.json(comments.map((body, id) => ({ id, body })));
  }

  /** Only Gitea's fast-forward is simulated, which is the one merge by a forge that pins the base. */
  #merge(request: SimRequest, pull: Pull): SimResponse {
    const { host } = this;
    const { Do, head_commit_id: head } = JSON.parse(request.take().toString());
    const isAhead = head === host.tip(pull.head) && host.history.contains(head, host.tip(pull.base) ?? "");
    if (pull.state !== "open" || Do !== "fast-forward-only" || !isAhead)
      return SimResponse.json({ message: "It cannot be merged" }, { status: 405 });
    this.end(pull, "merged");
    host.move(SERVICE, pull.base, head);
    return SimResponse.json({});
  }

  /** Answers GitHub's query for the checks of commits and the reviews of pull requests, by the aliases in it. */
  #query(request: SimRequest): SimResponse {
    const query: string = JSON.parse(request.take().toString()).query;
    const commits = [...query.matchAll(/(\w+): object\(oid: "(\w+)"/g)].map(([, alias, oid]) => {
      const nodes = [...(this.statuses.get(oid) ?? [])].map(([context, state]) => ({
        context,
        state: state.toUpperCase(),
      }));
      const contexts = { pageInfo: { hasNextPage: false, endCursor: null }, nodes };
      return [alias, { statusCheckRollup: nodes.length > 0 ? { contexts } : null }];
    });
    const unreviewed = { reviewDecision: null, latestOpinionatedReviews: { nodes: [] } };
    const pulls = [...query.matchAll(/(\w+): pullRequest\(/g)].map(([, alias]) => [alias, unreviewed]);
    return SimResponse.json({
      data: { commits: Object.fromEntries(commits), pulls: Object.fromEntries(pulls) },
    });
  }

  #open(request: SimRequest): SimResponse {
    const { head, base }: Pick<Pull, "head" | "base"> = JSON.parse(request.take().toString());
    this.onProposal(head, this.#listedBefore.get(request));
    const refuse = (status: number, message: string): SimResponse =>
      SimResponse.json({ message }, { status });
    const [from, into] = [this.host.tip(head), this.host.tip(base)];
    const isGitea = this.kind === "gitea";
    if (!from || !into) return refuse(isGitea ? 404 : 422, "No such branch");
    if (this.pulls.some((pull) => pull.state === "open" && pull.head === head && pull.base === base))
      return refuse(isGitea ? 409 : 422, "A pull request already exists");
    if (!isGitea && this.host.history.contains(into, from))
      return refuse(422, `No commits between ${base} and ${head}`);
    const pull: Pull = {
      number: this.pulls.length + 1,
      head,
      base,
      state: "open",
      openedMs: this.loop.nowMs,
      comments: [],
    };
    this.pulls.push(pull);
    this.journal.note(SERVICE, `opens pull request ${pull.number}, ${head} into ${base}`);
    return SimResponse.json(this.#show(pull), { status: 201 });
  }

  #show({ number, head, base, state, openedMs, endedMs }: Pull): object {
    const repo = { full_name: REPOSITORY };
    const endedAt = endedMs ? new Date(endedMs).toISOString() : null;
    return {
      number,
      html_url: `https://forge.test/pull/${number}`,
      state: state === "open" ? "open" : "closed",
      merged_at: state === "merged" ? endedAt : null,
      closed_at: endedAt,
      updated_at: endedAt ?? new Date(openedMs).toISOString(),
      head: { ref: head, sha: this.host.tip(head), repo },
      base: { ref: base, repo },
    };
  }
}
