/** HTTP access to a forge's REST API: paging, rate limits, and error messages. */
import type { z } from "zod";
import { MIB } from "../limits.ts";
import { fetchOut, readTextUpTo, redact } from "../util/outbound.ts";
import { Problem } from "../util/problem.ts";

const TIMEOUT_MS = 20_000;
const PAGES_MAX = 100;
const RESPONSE_BYTES_MAX = 16 * MIB;
const PAUSE_MS = { fallback: 60_000, max: 3_600_000 };
const REASON_CHARACTERS_MAX = 200;

/** The pause that a forge's rate limit imposed. All callers of one repository's forge share it. */
export interface RateLimitPause {
  untilMs: number;
  /** Stores the end of a new pause. */
  pause(untilMs: number): Promise<void>;
}

interface Endpoint {
  /** The API's base URL. */
  readonly root: string;
  /** The repository's path below `root`. */
  readonly path: string;
  /** The scheme of the `Authorization` header, such as `Bearer`. */
  readonly scheme: string;
  readonly token?: string;
  readonly rateLimit: RateLimitPause;
  readonly timeoutMs?: number;
}

type Query = Readonly<Record<string, string>>;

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
    stopAt?: (item: Item) => boolean,
  ): Promise<Item[]> {
    const items: Item[] = [];
    let search = new URLSearchParams(query);
    for (let number = 1; number <= PAGES_MAX; number++) {
      const response = await this.#request("GET", `${path}?${search}`);
      const found = this.#parse(response, page);
      items.push(...found);
      // Only the link's query is used. A forge may know itself by another address, which must not get the
      // token.
      const link = /<[^>?]*\?([^>]*)>\s*;\s*rel="?next/.exec(response.headers.get("Link") ?? "")?.[1];
      const more = found.length > 0 && Number(response.headers.get("X-Total-Count")) > items.length;
      if ((!link && !more) || (stopAt && found.some(stopAt))) return items;
      search = new URLSearchParams(link ?? { ...query, page: String(number + 1) });
    }
    throw this.#outage(`has more than ${PAGES_MAX} pages at ${path}`);
  }

  async #request(method: string, path: string, body?: object): Promise<{ headers: Headers; text: string }> {
    const { root, scheme, token, rateLimit, timeoutMs = TIMEOUT_MS } = this.endpoint;
    if (Date.now() < rateLimit.untilMs) throw this.#rateLimited();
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
      .then(async (reached) => ({
        ...reached,
        text: await readTextUpTo(reached.response, RESPONSE_BYTES_MAX),
      }))
      .catch(() =>
        Promise.reject(this.#outage("could not be reached", "Check forge.api, or try again later")),
      );
    if (response.ok) return { headers: response.headers, text };
    if (!unfollowed) throw await this.#failure(response, text, `${method} ${url.pathname}`);
    const detail = `${this.#host} redirected ${unfollowed}. Set url and forge.api to the addresses that the repository has now.`;
    throw new ForgeRefusal(response.status, detail);
  }

  async #failure({ status, headers }: Response, text: string, request: string): Promise<Problem> {
    const { rateLimit, token } = this.endpoint;
    const isExhausted = headers.get("X-RateLimit-Remaining") === "0";
    if (
      status === 429 ||
      (status === 403 && (isExhausted || headers.has("Retry-After") || /rate limit/i.test(text)))
    ) {
      const resetMs = isExhausted ? Number(headers.get("X-RateLimit-Reset")) * 1000 - Date.now() : 0;
      const waitMs = Number(headers.get("Retry-After")) * 1000 || (resetMs > 0 ? resetMs : PAUSE_MS.fallback);
      rateLimit.untilMs = Date.now() + Math.min(waitMs, PAUSE_MS.max);
      await rateLimit.pause(rateLimit.untilMs);
      return this.#rateLimited();
    }
    if (status >= 500 || status === 408) return this.#outage(`answered HTTP ${status}`);
    const reason = [...text.matchAll(/"(?:message|error)":\s*\[?"((?:[^"\\]|\\.)+)/g)]
      .map(([, words]) => words)
      .join(": ");
    const words = redact(reason, [token]).slice(0, REASON_CHARACTERS_MAX);
    return new ForgeRefusal(
      status,
      `${this.#host} answered ${request} with HTTP ${status}${words && ` (${words})`}. ${remedyFor(status, request, reason)}`,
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

function remedyFor(status: number, request: string, reason: string): string {
  if (status !== 401 && status !== 403)
    return "Check url, forge.kind and forge.api, and that token can see the repository.";
  if (request.endsWith("/check-runs") && reason.includes("personal access token"))
    return "A fine-grained token cannot read a private repository's check runs. Set token to a classic one with the repo scope.";
  return "Set token to one that can read checks, and write pull requests and their comments.";
}
