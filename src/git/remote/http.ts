/** The HTTP under git's protocol: credentials, redirects, time-outs, and failures put into words. */
import { Buffer } from "node:buffer";
import { Problem } from "../../problem.ts";
import { cutShort, notGit } from "./errors.ts";
import type { ByteStream } from "./packets.ts";

const REDIRECTS_MAX = 5;
const SILENCE_SECONDS_MAX = 60;
const DISCOVERY = "/info/refs?service=git-upload-pack";
const UPLOAD_PACK = "/git-upload-pack";
const RECEIVE_PACK = "/git-receive-pack";

export interface Address {
  /** May hold credentials. */
  readonly url: string;
  /** Takes the place of the password in `url`. */
  readonly token?: string;
  /** The user name for `token`, when `url` has none. */
  readonly user: string;
}

export class GitHttp {
  readonly #given: URL;
  readonly #authorization: string | undefined;
  readonly #secrets: readonly string[];
  /** Where the repository turned out to be, after redirects. */
  #location: string;

  constructor({ url, token, user }: Address) {
    this.#given = new URL(url);
    const [name, password] = [this.#given.username, this.#given.password].map(percentDecoded);
    const login = token ? `${name || user}:${token}` : name || password ? `${name}:${password}` : undefined;
    const encoded = login && Buffer.from(login).toString("base64");
    this.#authorization = encoded && `Basic ${encoded}`;
    this.#secrets = [encoded, token, password || name].filter((secret): secret is string => !!secret);
    this.#location = this.url;
  }

  /** The address without its credentials. */
  get url(): string {
    return this.#given.origin + this.#given.pathname.replace(/\/+$/, "");
  }

  /** Text from the host, which could echo what it was sent, made safe to show. */
  redact(text: string): string {
    return this.#secrets.reduce((safe, secret) => safe.replaceAll(secret, "***"), text);
  }

  discover(): Promise<ByteStream> {
    this.#location = this.url;
    return this.#send(DISCOVERY, "application/x-git-upload-pack-advertisement", true);
  }

  post(body: string, protocolV2: boolean): Promise<ByteStream> {
    return this.#send(UPLOAD_PACK, "application/x-git-upload-pack-result", protocolV2, body);
  }

  push(body: Uint8Array): Promise<ByteStream> {
    return this.#send(RECEIVE_PACK, "application/x-git-receive-pack-result", false, body);
  }

  async #send(
    suffix: string,
    expectedType: string,
    protocolV2: boolean,
    body?: string | Uint8Array,
  ): Promise<ByteStream> {
    let url = new URL(this.#location + suffix);
    for (let redirects = 0; ; redirects++) {
      const headers = new Headers({ Accept: expectedType, "User-Agent": "git/2.0 (Branchyard)" });
      if (protocolV2) headers.set("Git-Protocol", "version=2");
      if (body) headers.set("Content-Type", expectedType.replace(/result$/, "request"));
      if (this.#authorization && this.#trusts(url)) headers.set("Authorization", this.#authorization);
      const watchdog = new Watchdog(url.host);
      const init = {
        method: body ? "POST" : "GET",
        headers,
        body,
        redirect: "manual",
        signal: watchdog.signal,
      } as const;
      const response = await watchdog.guard(fetch(url, init), () => unreachable(url.host));

      const type = response.headers.get("Content-Type")?.split(";")[0].trim().toLowerCase();
      if (response.ok && type === expectedType && response.body) {
        if (url.href.endsWith(suffix)) this.#location = url.href.slice(0, -suffix.length);
        return byteStream(response.body, watchdog);
      }
      await response.body?.cancel();
      const target = response.status >= 300 && response.status < 400 && response.headers.get("Location");
      if (!target) throw this.#refusal(url, response, type);
      url = redirectTarget(url, target, redirects);
    }
  }

  /** Credentials go only to the host that they were given for, which may upgrade to HTTPS. */
  #trusts(url: URL): boolean {
    return url.origin === this.#given.origin || (url.host === this.#given.host && url.protocol === "https:");
  }

  #refusal(url: URL, { status, headers }: Response, type: string | undefined): Problem {
    const answered = `${url.host} answered HTTP ${status}`;
    if (headers.has("Retry-After"))
      return new Problem(502, "git_host_error", `${answered}, and asks for a pause. Try again later.`);
    if (url.pathname.endsWith(RECEIVE_PACK) && [401, 403, 404].includes(status))
      return new Problem(
        502,
        "git_auth_failed",
        `${answered} to a push. Set token to one that can push to the repository.`,
      );
    if (status === 401 || status === 403) {
      const remedy = !this.#authorization
        ? "it wants credentials. Set token to one that can read the repository."
        : this.#trusts(url)
          ? "it refused the token. Set token to one that is current and can read the repository."
          : "the repository has moved there, and the token is only sent to the host in url. Set url to the new address.";
      return new Problem(502, "git_auth_failed", `${answered}: ${remedy}`);
    }
    if (status === 404 || status === 410) {
      const remedy = "Check url, and token if the repository is private.";
      return new Problem(
        502,
        "git_repository_not_found",
        `${answered}: no repository was found there. ${remedy}`,
      );
    }
    if (status >= 300)
      return new Problem(502, "git_host_error", `${answered}. Try again, or check the host.`);
    const content = type === "text/html" ? "an HTML page" : "something other than git's smart HTTP protocol";
    return notGit(`${url.host} answered with ${content}, so url does not lead to a git repository.`);
  }
}

function redirectTarget(from: URL, location: string, redirects: number): URL {
  const refuse = (what: string): Problem =>
    new Problem(
      502,
      "git_bad_redirect",
      `${from.host} redirected ${what}. Set url to the repository's own address.`,
    );
  if (redirects === REDIRECTS_MAX) throw refuse(`more than ${REDIRECTS_MAX} times`);
  const target = URL.parse(location, from.href);
  if (!target) throw refuse("to something that is not a URL");
  if (target.protocol !== "https:" && target.protocol !== from.protocol)
    throw refuse("to an address that is not HTTPS");
  target.username = target.password = "";
  return target;
}

function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function unreachable(host: string): Problem {
  return new Problem(
    502,
    "git_host_unreachable",
    `Could not connect to ${host}. Check url, and that the host is up.`,
  );
}

/** Abandons a request whose host falls silent. */
class Watchdog {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;

  constructor(private readonly host: string) {}

  async guard<Value>(pending: Promise<Value>, failure: () => Problem): Promise<Value> {
    const timer = setTimeout(() => this.#controller.abort(), SILENCE_SECONDS_MAX * 1000);
    try {
      return await pending;
    } catch {
      if (!this.signal.aborted) throw failure();
      const silent = `${this.host} sent nothing for ${SILENCE_SECONDS_MAX} seconds.`;
      throw new Problem(502, "git_host_timeout", `${silent} Try again, or check the host.`);
    } finally {
      clearTimeout(timer);
    }
  }
}

function byteStream(body: ReadableStream, watchdog: Watchdog): ByteStream {
  const reader = body.getReader({ mode: "byob" });
  return {
    read: async (buffer) => (await watchdog.guard(reader.read(buffer), cutShort)).value ?? new Uint8Array(0),
    // A stream that has failed repeats its error here, and that one has been reported already.
    close: () => reader.cancel().catch(() => {}),
  };
}
