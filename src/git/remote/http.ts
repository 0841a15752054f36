/** The HTTP requests of git's protocol, with their credentials, redirects, pauses and error messages. */

import type { Installation } from "../../auth/github-app.ts";
import { dropInstallationToken, installationToken } from "../../auth/github-app.ts";
import {
  basicAuthorization,
  fetchOut,
  isSameHost,
  loginOf,
  redact,
  Unreachable,
} from "../../util/outbound.ts";
import { Problem } from "../../util/problem.ts";
import { cutShort, notGit } from "./errors.ts";
import type { ByteStream } from "./packets.ts";
import { type HostPauseStore, hostPaused, pauseAskedBy } from "./pause.ts";
import { Watchdog } from "./watchdog.ts";

const DISCOVERY = "/info/refs?service=git-upload-pack";
const PUSH_DISCOVERY = "/info/refs?service=git-receive-pack";
const UPLOAD_PACK = "/git-upload-pack";
const RECEIVE_PACK = "/git-receive-pack";

export interface RemoteAddress {
  /** May hold credentials. */
  readonly url: string;
  /** Takes the place of the password in `url`. */
  readonly token?: string;
  /** A GitHub App, whose tokens take the place of `token`. */
  readonly installation?: Installation;
  /** The user name for `token`, when `url` has none. */
  readonly user: string;
}

/**
 * Chooses the user name to send with the token. Bitbucket's access tokens, GitLab's OAuth tokens and GitHub's
 * app tokens each need a particular one. Other tokens work with any.
 */
export function addressOf({
  url,
  token,
  installation,
  forge,
}: Omit<RemoteAddress, "user"> & { readonly forge: string }): RemoteAddress {
  if (new URL(url).hostname === "bitbucket.org") return { url, token, user: "x-token-auth" };
  return { url, token, installation, user: forge === "gitlab" ? "oauth2" : "x-access-token" };
}

export class GitHttp {
  readonly #given: URL;
  #authorization: string | undefined;
  #secrets: readonly (string | undefined)[] = [];
  /** Where the repository turned out to be, after redirects. */
  #location: string;

  constructor(
    private readonly address: RemoteAddress,
    private readonly pauses?: HostPauseStore,
  ) {
    this.#given = new URL(address.url);
    this.#location = this.url;
    this.#use(address.token);
  }

  /** The address without its credentials. */
  get url(): string {
    return this.#given.origin + this.#given.pathname.replace(/\/+$/, "");
  }

  /** Removes the credentials from text that came from the host, which could echo what it was sent. */
  redact(text: string): string {
    return redact(text, this.#secrets);
  }

  discover(): Promise<ByteStream> {
    this.#location = this.url;
    return this.#send(DISCOVERY, "application/x-git-upload-pack-advertisement", true);
  }

  /** Asks what the host offers for a push. This changes nothing, but needs the same permission as a push. */
  discoverPush(): Promise<ByteStream> {
    return this.#send(PUSH_DISCOVERY, "application/x-git-receive-pack-advertisement", false);
  }

  post(body: string, protocolV2: boolean): Promise<ByteStream> {
    return this.#send(UPLOAD_PACK, "application/x-git-upload-pack-result", protocolV2, body);
  }

  push(body: Uint8Array): Promise<ByteStream> {
    return this.#send(RECEIVE_PACK, "application/x-git-receive-pack-result", false, body);
  }

  #use(token: string | undefined): void {
    const { name, password } = loginOf(this.address.url);
    this.#authorization = basicAuthorization(
      token ? { name: name || this.address.user, password: token } : { name, password },
    );
    this.#secrets = [this.#authorization?.split(" ")[1], token, password || name];
  }

  async #send(
    suffix: string,
    expectedType: string,
    protocolV2: boolean,
    body?: string | Uint8Array,
  ): Promise<ByteStream> {
    const { host } = this.#given;
    const lastPause = this.pauses?.read();
    if (lastPause?.host === host && Date.now() < lastPause.untilMs) throw hostPaused(lastPause);
    const { installation } = this.address;
    if (installation) this.#use(await installationToken(installation));
    const first = new URL(this.#location + suffix);
    const headers = new Headers({ Accept: expectedType, "User-Agent": "git/2.0 (Branchyard)" });
    if (protocolV2) headers.set("Git-Protocol", "version=2");
    if (body) headers.set("Content-Type", expectedType.replace(/result$/, "request"));
    const watchdog = new Watchdog(first.host, suffix === RECEIVE_PACK);
    const reaching = fetchOut(first, {
      method: body ? "POST" : "GET",
      headers,
      body,
      signal: watchdog.signal,
      follow: "any-host",
      authorization: this.#authorization ? { value: this.#authorization, givenFor: this.#given } : undefined,
    }).catch((error) => {
      throw unreachable(error instanceof Unreachable ? error.host : first.host);
    });
    const { response, url, unfollowed } = await watchdog.guard(reaching);

    const type = response.headers.get("Content-Type")?.split(";")[0].trim().toLowerCase();
    if (response.ok && type === expectedType && response.body) {
      if (url.href.endsWith(suffix)) this.#location = url.href.slice(0, -suffix.length);
      return byteStream(response.body, watchdog);
    }
    if (installation && response.status === 401) dropInstallationToken(installation);
    const pause = pauseAskedBy(host, response);
    await Promise.all([pause && this.pauses?.write(pause), response.body?.cancel()]);
    if (pause) throw hostPaused(pause);
    if (!unfollowed) throw this.#refusal(url, response, type);
    const detail = `${url.host} redirected ${unfollowed}. Set url to the repository's own address.`;
    throw new Problem(502, "git_bad_redirect", detail);
  }

  #refusal(url: URL, { status }: Response, type: string | undefined): Problem {
    const answered = `${url.host} answered HTTP ${status}`;
    if (url.href.endsWith("git-receive-pack") && [401, 403, 404].includes(status))
      return new Problem(
        502,
        "git_auth_failed",
        `${answered} to a push. Set token to one that can push to the repository.`,
      );
    if (status === 401 || status === 403) {
      const remedy = !this.#authorization
        ? "it wants credentials. Set token to one that can read the repository."
        : isSameHost(this.#given, url)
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

function unreachable(host: string): Problem {
  return new Problem(
    502,
    "git_host_unreachable",
    `Could not connect to ${host}. Check url, and that the host is up.`,
  );
}

function byteStream(body: ReadableStream, watchdog: Watchdog): ByteStream {
  const reader = body.getReader({ mode: "byob" });
  return {
    async read(buffer) {
      const reading = reader.read(buffer).catch(() => Promise.reject(cutShort()));
      const { value = new Uint8Array(0) } = await watchdog.guard(reading);
      watchdog.received(value.length);
      return value;
    },
    // Cancelling a failed stream throws its error again, and that error has been reported already.
    close: () => reader.cancel().catch(() => {}),
  };
}
