/** HTTP access to a forge's API: paging, conditional requests, rate limits, and error messages. */

import { z } from "zod";
import type { Installation } from "../auth/github-app.ts";
import { dropInstallationToken, installationToken } from "../auth/github-app.ts";
import { MIB } from "../limits.ts";
import { fetchOut, readTextEnd, readTextUpTo, redact } from "../util/outbound.ts";
import { Problem } from "../util/problem.ts";
import { withDeadline } from "../util/timeout.ts";

const TIMEOUT_MS = 20_000;
const PAGES_MAX = 100;
const RESPONSE_BYTES_MAX = 16 * MIB;
/** Clean-up steps follow a failure, so far more of a log is searched than is kept. */
const LOG_CHARACTERS_READ = MIB;
const PAUSE_MS = { fallback: 60_000, max: 3_600_000 };
const REASON_CHARACTERS_MAX = 200;

/** The pause that a forge's rate limit imposed. All callers of one repository's forge share it. */
export interface RateLimitPause {
  untilMs: number;
  /** Stores the end of a new pause. */
  pause(untilMs: number): Promise<void>;
}

/** One page of a list, as it was parsed. */
export interface ListPage<Item = unknown> {
  readonly items: Item[];
  readonly etag?: string;
  /** The query of the next page, if the answer links to one. */
  readonly next?: string;
  /** How many items the whole list has, or 0 if the answer does not say. */
  readonly total: number;
}

/** Keeps pages by their address, so that the forge can answer "not modified", which GitHub does not count. */
export interface PageCache {
  get(address: string): ListPage | undefined;
  set(address: string, page: ListPage): void;
}

interface Endpoint {
  /** The API's base URL. */
  readonly root: string;
  /** The repository's path below `root`. */
  readonly path: string;
  /** The scheme of the `Authorization` header, such as `Bearer`. */
  readonly scheme: string;
  readonly token?: string;
  readonly installation?: Installation;
  readonly rateLimit: RateLimitPause;
  readonly timeoutMs?: number;
  readonly pages?: PageCache;
}

interface Answer {
  readonly status: number;
  readonly headers: Headers;
  readonly text: string;
}

const GraphQlErrors = z.object({
  errors: z.array(z.object({ type: z.string().optional(), message: z.string() })).default([]),
});

type Query = Readonly<Record<string, string>>;

/** The forge refused a request, and will keep refusing it until a person acts. */
export class ForgeRefusal extends Problem {
  constructor(
    readonly httpStatus: number,
    detail: string,
    /** The forge's own words. */
    readonly reason = "",
  ) {
    super(502, "forge_refused", detail);
  }
}

export class ForgeHttp {
  readonly #host: string;
  /** The token that was sent last. */
  #sent: string | undefined;

  constructor(private readonly endpoint: Endpoint) {
    this.#host = new URL(endpoint.root).host;
  }

  /** The same API, for paths outside the repository, such as `/user`. */
  get root(): ForgeHttp {
    return new ForgeHttp({ ...this.endpoint, path: "" });
  }

  get hasToken(): boolean {
    return !!(this.endpoint.installation ?? this.endpoint.token);
  }

  async get<Body>(path: string, schema: z.ZodType<Body>): Promise<Body> {
    return this.#parse(await this.#request("GET", path), schema);
  }

  async headers(path: string): Promise<Headers> {
    return (await this.#request("GET", path)).headers;
  }

  async send<Body>(
    method: string,
    path: string,
    body: object | undefined,
    schema: z.ZodType<Body>,
  ): Promise<Body> {
    return this.#parse(await this.#request(method, path, { body }), schema);
  }

  /**
   * Returns the end of a job's log, with the token hidden. A forge may keep its logs on another host, which does not get
   * the token. Returns `undefined` if the log cannot be read in time.
   */
  logEnd(path: string): Promise<string | undefined> {
    const { root, scheme, timeoutMs = TIMEOUT_MS } = this.endpoint;
    const url = new URL(root + this.endpoint.path + path);
    return withDeadline(timeoutMs, async (signal) => {
      const token = await this.#token();
      const authorization = token ? { value: `${scheme} ${token}`, givenFor: url } : undefined;
      const { response } = await fetchOut(url, { signal, authorization, follow: "any-host" });
      const text = await readTextEnd(response, LOG_CHARACTERS_READ);
      return response.ok ? redact(text, [token]) : undefined;
    }).catch(() => undefined);
  }

  /** Asks the GraphQL API, which answers a failure with 200 too. An answer with any error is not used. */
  async graphql<Data>(query: string, variables: object, data: z.ZodType<Data>): Promise<Data> {
    // On a team's own server, GraphQL lies beside /api/v3 or /api/v4. At api.github.com, the `..` has no effect.
    const answer = await this.root.#request("POST", "/../graphql", { body: { query, variables } });
    const [error] = this.#parse(answer, GraphQlErrors).errors;
    if (!error) return this.#parse(answer, z.object({ data })).data;
    if (error.type?.startsWith("RATE_LIMIT")) throw await this.#pause(answer.headers);
    const remedy = "Check that token can read pull requests and checks";
    throw this.#outage(`refused a query (${this.#quote(error.message)})`, remedy);
  }

  /** Returns the items of all pages. Stops after the first page with an item for which `stopAt` is true. */
  async all<Item>(
    path: string,
    query: Query,
    page: z.ZodType<Item[]>,
    stopAt?: (item: Item) => boolean,
  ): Promise<Item[]> {
    const items: Item[] = [];
    let search = new URLSearchParams(query);
    for (let number = 1; number <= PAGES_MAX; number++) {
      const { items: found, next, total } = await this.#page(`${path}?${search}`, page);
      items.push(...found);
      // An ETag covers only the body, so a kept page that is full may have gained a next one.
      const mayHaveGrown = !!this.endpoint.pages && found.length === Number(query.per_page);
      const more = found.length > 0 && (total > items.length || mayHaveGrown);
      if ((!next && !more) || (stopAt && found.some(stopAt))) return items;
      search = new URLSearchParams(next ?? { ...query, page: String(number + 1) });
    }
    throw this.#outage(`has more than ${PAGES_MAX} pages at ${path}`);
  }

  async #page<Item>(path: string, schema: z.ZodType<Item[]>): Promise<ListPage<Item>> {
    const { pages } = this.endpoint;
    const address = this.endpoint.root + this.endpoint.path + path;
    const kept = pages?.get(address) as ListPage<Item> | undefined;
    const answer = await this.#request("GET", path, { etag: kept?.etag });
    if (kept && answer.status === 304) return kept;
    const { headers } = answer;
    const page = {
      items: this.#parse(answer, schema),
      etag: headers.get("ETag") ?? undefined,
      // Only the link's query is used. A forge may know itself by another address, which must not get the token.
      next: /<[^>?]*\?([^>]*)>\s*;\s*rel="?next/.exec(headers.get("Link") ?? "")?.[1],
      total: Number(headers.get("X-Total-Count")) || 0,
    };
    if (page.etag) pages?.set(address, page);
    return page;
  }

  async #request(
    method: string,
    path: string,
    { body, etag }: { body?: object; etag?: string } = {},
  ): Promise<Answer> {
    const { root, scheme, installation, rateLimit, timeoutMs = TIMEOUT_MS } = this.endpoint;
    if (Date.now() < rateLimit.untilMs) throw this.#rateLimited();
    const token = await this.#token();
    const { response, url, unfollowed, text } = await withDeadline(timeoutMs, async (signal) => {
      const reached = await fetchOut(new URL(root + this.endpoint.path + path), {
        method,
        headers: {
          Accept: "application/json",
          "Content-Type": "application/json",
          ...(token && { Authorization: `${scheme} ${token}` }),
          ...(etag && { "If-None-Match": etag }),
        },
        body: body && JSON.stringify(body),
        signal,
        follow: "same-host",
      });
      return { ...reached, text: await readTextUpTo(reached.response, RESPONSE_BYTES_MAX) };
    }).catch(() =>
      Promise.reject(this.#outage("could not be reached", "Check forge.api, or try again later")),
    );
    const { ok, status, headers } = response;
    if (ok || (etag && status === 304)) return { status, headers, text };
    if (installation && status === 401) dropInstallationToken(installation);
    if (!unfollowed) throw await this.#failure(response, text, `${method} ${url.pathname}`);
    const detail = `${this.#host} redirected ${unfollowed}. Set url and forge.api to the addresses that the repository has now.`;
    throw new ForgeRefusal(status, detail);
  }

  async #token(): Promise<string | undefined> {
    const { installation, token } = this.endpoint;
    this.#sent = installation ? await installationToken(installation) : token;
    return this.#sent;
  }

  async #failure({ status, headers }: Response, text: string, request: string): Promise<Problem> {
    const saysLimit = isExhausted(headers) || headers.has("Retry-After") || /rate limit/i.test(text);
    if (status === 429 || (status === 403 && saysLimit)) return this.#pause(headers);
    if (status >= 500 || status === 408) return this.#outage(`answered HTTP ${status}`);
    const reason = [...text.matchAll(/"(?:message|error)":\s*\[?"((?:[^"\\]|\\.)+)/g)]
      .map(([, words]) => words)
      .join(": ");
    const words = this.#quote(reason);
    return new ForgeRefusal(
      status,
      `${this.#host} answered ${request} with HTTP ${status}${words && ` (${words})`}. ${remedyFor(status, request, reason, !!this.endpoint.installation)}`,
      words,
    );
  }

  /** Starts the pause that an answer asks for. */
  async #pause(headers: Headers): Promise<Problem> {
    const { rateLimit } = this.endpoint;
    const resetMs = isExhausted(headers) ? Number(headers.get("X-RateLimit-Reset")) * 1000 - Date.now() : 0;
    const waitMs = Number(headers.get("Retry-After")) * 1000 || (resetMs > 0 ? resetMs : PAUSE_MS.fallback);
    rateLimit.untilMs = Date.now() + Math.min(waitMs, PAUSE_MS.max);
    await rateLimit.pause(rateLimit.untilMs);
    return this.#rateLimited();
  }

  #quote(reason: string): string {
    return redact(reason, [this.endpoint.token, this.#sent]).slice(0, REASON_CHARACTERS_MAX);
  }

  #parse<Body>({ text }: { text: string }, schema: z.ZodType<Body>): Body {
    try {
      return schema.parse(text ? JSON.parse(text) : null);
    } catch {
      throw this.#outage("gave an answer that is not its API's", "Check forge.kind and forge.api");
    }
  }

  #rateLimited(): Problem {
    const until = new Date(this.endpoint.rateLimit.untilMs).toISOString();
    return new Problem(
      502,
      "forge_rate_limited",
      `${this.#host} is limiting requests. None is sent before ${until}.`,
    );
  }

  #outage(what: string, remedy = "Try again later"): Problem {
    return new Problem(502, "forge_unavailable", `The forge at ${this.#host} ${what}. ${remedy}.`);
  }
}

function isExhausted(headers: Headers): boolean {
  return headers.get("X-RateLimit-Remaining") === "0";
}

function remedyFor(status: number, request: string, reason: string, isApp: boolean): string {
  if (isApp && [401, 403, 404].includes(status))
    return "Check that the app has the permissions that docs/teams.md lists.";
  // GitHub answers 404 to a token that may read a repository, and may not write to it.
  if (/^POST .*\/statuses\/\w+$/.test(request) && status !== 400 && status !== 422)
    return "Set token to one that can write commit statuses.";
  if (status !== 401 && status !== 403)
    return "Check url, forge.kind and forge.api, and that token can see the repository.";
  if (request.endsWith("/check-runs") && reason.includes("personal access token"))
    return "A fine-grained token cannot read a private repository's check runs. Set token to a classic one with the repo scope.";
  return "Set token to one that can read checks, and write pull requests and their comments.";
}
