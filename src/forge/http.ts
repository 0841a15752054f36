/** HTTP access to a forge's REST API: paging, rate limits, and error messages. */
import type { z } from "zod";
import { MIB } from "../limits.ts";
import { fetchOut, readStart, redact } from "../util/outbound.ts";
import { Problem } from "../util/problem.ts";

const TIMEOUT_MS = 20_000;
const PAGES_MAX = 100;
const ANSWER_BYTES_MAX = 16 * MIB;
const PAUSE_MS = { usual: 60_000, most: 3_600_000 };
const WORDS_MAX = 200;

/** The pause that a forge's rate limit imposed. All callers of one repository's forge share it. */
export interface RateLimitPause {
  untilMs: number;
  /** Stores the end of a new pause. */
  pause(untilMs: number): Promise<void>;
}

export interface Endpoint {
  /** The API's base URL. */
  readonly root: string;
  /** The repository's path below `root`. */
  readonly path: string;
  /** The scheme of the `Authorization` header, such as `Bearer`. */
  readonly scheme: string;
  readonly token?: string;
  readonly throttle: RateLimitPause;
  readonly timeoutMs?: number;
}

export type Query = Readonly<Record<string, string>>;

/** The forge refused a request, and will keep refusing it until a person acts. */
export class ForgeRefusal extends Problem {
  constructor(
    readonly httpStatus: number,
    detail: string,
  ) {
    super(502, "forge_refused", detail);
  }
}

export class ForgeHttp {
  readonly #host: string;

  constructor(private readonly endpoint: Endpoint) {
    this.#host = new URL(endpoint.root).host;
  }

  /** The same API, for paths outside the repository, such as `/user`. */
  get root(): ForgeHttp {
    return new ForgeHttp({ ...this.endpoint, path: "" });
  }

  async get<Body>(path: string, schema: z.ZodType<Body>): Promise<Body> {
    return this.#parse(await this.#request("GET", path), schema);
  }

  async send<Body>(method: string, path: string, body: object, schema: z.ZodType<Body>): Promise<Body> {
    return this.#parse(await this.#request(method, path, body), schema);
  }

  /** Returns the items of all pages. Stops after the first page with an item for which `stopAt` is true. */
  async all<Item>(
    path: string,
    query: Query,
    page: z.ZodType<Item[]>,
    enough?: (item: Item) => boolean,
  ): Promise<Item[]> {
    const items: Item[] = [];
    let search = new URLSearchParams(query);
    for (let number = 1; number <= PAGES_MAX; number++) {
      const answer = await this.#request("GET", `${path}?${search}`);
      const found = this.#parse(answer, page);
      items.push(...found);
      // Only the link's query is used. A forge may know itself by another address, which must not get the
      // token.
      const link = /<[^>?]*\?([^>]*)>\s*;\s*rel="?next/.exec(answer.headers.get("Link") ?? "")?.[1];
      const more = found.length > 0 && Number(answer.headers.get("X-Total-Count")) > items.length;
      if ((!link && !more) || (enough && found.some(enough))) return items;
      search = new URLSearchParams(link ?? { ...query, page: String(number + 1) });
    }
    throw this.#outage(`has more than ${PAGES_MAX} pages at ${path}`);
  }

  async #request(method: string, path: string, body?: object): Promise<{ headers: Headers; text: string }> {
    const { root, scheme, token, throttle, timeoutMs = TIMEOUT_MS } = this.endpoint;
    if (Date.now() < throttle.untilMs) throw this.#rateLimited();
    const { response, url, unfollowed, text } = await fetchOut(new URL(root + this.endpoint.path + path), {
      method,
      headers: {
        Accept: "application/json",
        "Content-Type": "application/json",
        ...(token && { Authorization: `${scheme} ${token}` }),
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(timeoutMs),
      follow: "same-host",
    })
      .then(async (reached) => ({ ...reached, text: await readStart(reached.response, ANSWER_BYTES_MAX) }))
      .catch(() =>
        Promise.reject(this.#outage("could not be reached", "Check forge.api, or try again later")),
      );
    if (response.ok) return { headers: response.headers, text };
    if (!unfollowed) throw await this.#failure(response, text, `${method} ${url.pathname}`);
    const detail = `${this.#host} redirected ${unfollowed}. Set url and forge.api to the addresses that the repository has now.`;
    throw new ForgeRefusal(response.status, detail);
  }

  async #failure({ status, headers }: Response, text: string, request: string): Promise<Problem> {
    const { throttle, token } = this.endpoint;
    const spent = headers.get("X-RateLimit-Remaining") === "0";
    if (
      status === 429 ||
      (status === 403 && (spent || headers.has("Retry-After") || /rate limit/i.test(text)))
    ) {
      const resetMs = spent ? Number(headers.get("X-RateLimit-Reset")) * 1000 - Date.now() : 0;
      const waitMs = Number(headers.get("Retry-After")) * 1000 || (resetMs > 0 ? resetMs : PAUSE_MS.usual);
      throttle.untilMs = Date.now() + Math.min(waitMs, PAUSE_MS.most);
      await throttle.pause(throttle.untilMs);
      return this.#rateLimited();
    }
    if (status >= 500 || status === 408) return this.#outage(`answered HTTP ${status}`);
    const said = [...text.matchAll(/"(?:message|error)":\s*\[?"((?:[^"\\]|\\.)+)/g)]
      .map(([, words]) => words)
      .join(": ");
    const words = redact(said, [token]).slice(0, WORDS_MAX);
    return new ForgeRefusal(
      status,
      `${this.#host} answered ${request} with HTTP ${status}${words && ` (${words})`}. ${remedyFor(status, request, said)}`,
    );
  }

  #parse<Body>({ text }: { text: string }, schema: z.ZodType<Body>): Body {
    try {
      return schema.parse(text ? JSON.parse(text) : null);
    } catch {
      throw this.#outage("gave an answer that is not its API's", "Check forge.kind and forge.api");
    }
  }

  #rateLimited(): Problem {
    const until = new Date(this.endpoint.throttle.untilMs).toISOString();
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

function remedyFor(status: number, request: string, said: string): string {
  if (status !== 401 && status !== 403)
    return "Check url, forge.kind and forge.api, and that token can see the repository.";
  if (request.endsWith("/check-runs") && said.includes("personal access token"))
    return "A fine-grained token cannot read a private repository's check runs. Set token to a classic one with the repo scope.";
  return "Set token to one that can read checks, and write pull requests and their comments.";
}
