/** Signs a person in through their forge, with OAuth's code flow and PKCE, and asks the forge for their rights. */

import * as oauth from "oauth4webapi";
import { z } from "zod";
import type { Scope } from "../auth/tokens.ts";
import { fetchOut, Unreachable } from "../util/outbound.ts";
import { Problem } from "../util/problem.ts";
import { ForgeHttp, ForgeRefusal } from "./http.ts";
import { apiRoot, pathParts } from "./kinds/index.ts";

const TIMEOUT_MS = 10_000;
const GITLAB_LEVELS = { reporter: 20, developer: 30 };

const KINDS = {
  github: {
    title: "GitHub",
    url: "https://github.com",
    paths: ["login/oauth/authorize", "login/oauth/access_token"],
    scope: "repo",
  },
  // With no scope of its API, Gitea would give the token every right.
  gitea: {
    title: "Gitea",
    url: undefined,
    paths: ["login/oauth/authorize", "login/oauth/access_token"],
    scope: "read:user read:repository",
  },
  gitlab: {
    title: "GitLab",
    url: "https://gitlab.com",
    paths: ["oauth/authorize", "oauth/token"],
    scope: "read_api",
  },
} as const;

export interface SignInVariables {
  /** `github`, `gitea` or `gitlab`. While it is unset, people sign in only with tokens. */
  readonly BRANCHYARD_OAUTH_KIND?: string;
  /** The forge's address, if it is not github.com or gitlab.com. */
  readonly BRANCHYARD_OAUTH_URL?: string;
  readonly BRANCHYARD_OAUTH_CLIENT_ID?: string;
  readonly BRANCHYARD_OAUTH_CLIENT_SECRET?: string;
  readonly BRANCHYARD_ALLOW_HTTP?: string;
}

export interface Person {
  /** Their login on the forge. */
  readonly name: string;
  readonly accessToken: string;
}

export interface SignedInPerson extends Person {
  readonly renewal?: { readonly refreshToken: string; readonly untilMs: number };
}

/** What the browser keeps while it is at the forge. */
export interface SignInAttempt {
  readonly state: string;
  readonly verifier: string;
  readonly returnUrl: string;
}

const Login = z.union([
  z.object({ login: z.string() }).transform(({ login }) => login),
  z.object({ username: z.string() }).transform(({ username }) => username),
]);
const Level = z.object({ access_level: z.number() }).nullish();

/** Anybody can read a public repository, so being able to read one does not show that a person belongs to its team. */
const GitHubStyleScope = z
  .object({
    private: z.boolean(),
    permissions: z.object({ push: z.boolean(), pull: z.boolean(), triage: z.boolean().optional() }),
  })
  .transform(({ private: isPrivate, permissions: { push, pull, triage } }) =>
    push ? "write" : triage || (pull && isPrivate) ? "read" : undefined,
  );

const GitLabScope = z
  .object({ permissions: z.object({ project_access: Level, group_access: Level }) })
  .transform(({ permissions }) => {
    const level = Math.max(...Object.values(permissions).map((access) => access?.access_level ?? 0));
    return level >= GITLAB_LEVELS.developer ? "write" : level >= GITLAB_LEVELS.reporter ? "read" : undefined;
  });

/** Returns the forge that people sign in through, if there is one. */
export function signInForge(env: SignInVariables): SignInForge | undefined {
  const kind = env.BRANCHYARD_OAUTH_KIND?.trim();
  if (!kind) return undefined;
  const fault = (words: string): Problem =>
    new Problem(409, "sign_in_misconfigured", `Sign-in through the forge is not set up whole. Set ${words}.`);
  if (kind !== "github" && kind !== "gitea" && kind !== "gitlab")
    throw fault("BRANCHYARD_OAUTH_KIND to github, gitea or gitlab");
  const url = URL.parse(`${env.BRANCHYARD_OAUTH_URL?.trim().replace(/\/+$/, "") || KINDS[kind].url}/`);
  const allowsHttp = String(env.BRANCHYARD_ALLOW_HTTP).trim() === "true";
  if (!url || !(url.protocol === "https:" || (url.protocol === "http:" && allowsHttp)))
    throw fault("BRANCHYARD_OAUTH_URL to the forge's address, which starts with https://");
  const [id, secret] = [env.BRANCHYARD_OAUTH_CLIENT_ID?.trim(), env.BRANCHYARD_OAUTH_CLIENT_SECRET?.trim()];
  if (!id || !secret) throw fault("BRANCHYARD_OAUTH_CLIENT_ID and BRANCHYARD_OAUTH_CLIENT_SECRET");
  return new SignInForge(kind, url, { client_id: id }, oauth.ClientSecretPost(secret));
}

export class SignInForge {
  constructor(
    private readonly kind: keyof typeof KINDS,
    private readonly url: URL,
    private readonly client: oauth.Client,
    private readonly credentials: oauth.ClientAuth,
  ) {}

  get title(): string {
    return KINDS[this.kind].title;
  }

  /** Returns where to send the browser. */
  async begin(returnUrl: string): Promise<{ location: string; attempt: SignInAttempt }> {
    const attempt = {
      state: oauth.generateRandomState(),
      verifier: oauth.generateRandomCodeVerifier(),
      returnUrl,
    };
    const query = new URLSearchParams({
      client_id: this.client.client_id,
      redirect_uri: returnUrl,
      response_type: "code",
      scope: KINDS[this.kind].scope,
      state: attempt.state,
      code_challenge: await oauth.calculatePKCECodeChallenge(attempt.verifier),
      code_challenge_method: "S256",
    });
    return { location: `${this.#server.authorization_endpoint}?${query}`, attempt };
  }

  /** `query` is the one with which the forge sent the browser back. */
  async finish(
    { state, verifier, returnUrl }: SignInAttempt,
    query: URLSearchParams,
  ): Promise<SignedInPerson> {
    const { client, credentials } = this;
    // The issuer only tells several forges apart, and a forge may know itself by another address.
    const answer = new URLSearchParams([...query].filter(([name]) => name !== "iss"));
    const tokens = await this.#tokensFrom(async () => {
      const checked = oauth.validateAuthResponse(this.#server, client, answer, state);
      const response = await oauth.authorizationCodeGrantRequest(
        this.#server,
        client,
        credentials,
        checked,
        returnUrl,
        verifier,
        this.#options,
      );
      return oauth.processAuthorizationCodeResponse(this.#server, client, response);
    });
    return { ...tokens, name: await this.#api(tokens.accessToken).get("/user", Login) };
  }

  async renew(name: string, refreshToken: string): Promise<SignedInPerson> {
    const { client, credentials } = this;
    const tokens = await this.#tokensFrom(async () => {
      const response = await oauth.refreshTokenGrantRequest(
        this.#server,
        client,
        credentials,
        refreshToken,
        this.#options,
      );
      return oauth.processRefreshTokenResponse(this.#server, client, response);
    });
    return { ...tokens, name };
  }

  /** Returns what a person may do with the repository at a clone URL. On another host, that is nothing. */
  async scopeOn({ accessToken }: Person, cloneUrl: string): Promise<Scope | undefined> {
    const { origin, pathname } = new URL(cloneUrl);
    if (origin !== this.url.origin || !pathname.startsWith(this.url.pathname)) return undefined;
    const parts = pathParts(cloneUrl).slice(pathParts(this.url.href).length);
    const api = this.#api(accessToken);
    try {
      if (this.kind === "gitlab") return await api.get(`/projects/${parts.join("%2F")}`, GitLabScope);
      return parts.length === 2 ? await api.get(`/repos/${parts.join("/")}`, GitHubStyleScope) : undefined;
    } catch (error) {
      if (!(error instanceof ForgeRefusal)) throw error;
      if (error.httpStatus !== 401) return undefined;
      throw new Problem(401, "unauthorized", `${this.title} has ended this sign-in. Sign in again.`);
    }
  }

  async #tokensFrom(
    grant: () => Promise<oauth.TokenEndpointResponse>,
  ): Promise<Omit<SignedInPerson, "name">> {
    try {
      const { access_token: accessToken, refresh_token: refreshToken, expires_in: seconds } = await grant();
      const renewal =
        refreshToken && seconds ? { refreshToken, untilMs: Date.now() + 1000 * seconds } : undefined;
      return { accessToken, renewal };
    } catch (error) {
      const code = /^\w{1,40}$/.exec(Object(error).error ?? "");
      const what =
        error instanceof Unreachable
          ? "could not be reached"
          : `did not confirm this sign-in${code ? ` (${code})` : ""}`;
      const remedy =
        "Start it again. If that fails too, the admin should check the BRANCHYARD_OAUTH variables.";
      throw new Problem(401, "unauthorized", `${this.title} ${what}. ${remedy}`);
    }
  }

  #api(token: string): ForgeHttp {
    const forgeApi = this.kind === "github" ? undefined : this.url.href;
    const root = apiRoot({ forge: this.kind, url: this.url.href, forgeApi }) ?? "";
    return new ForgeHttp({
      root,
      path: "",
      scheme: "Bearer",
      token,
      timeoutMs: TIMEOUT_MS,
      rateLimit: { untilMs: 0, async pause() {} },
    });
  }

  get #server(): oauth.AuthorizationServer {
    const [authorization_endpoint, token_endpoint] = KINDS[this.kind].paths.map(
      (path) => this.url.href + path,
    );
    return { issuer: this.url.href, authorization_endpoint, token_endpoint };
  }

  get #options(): oauth.TokenEndpointRequestOptions {
    return {
      [oauth.allowInsecureRequests]: this.url.protocol === "http:",
      [oauth.customFetch]: async (url, { method, headers, body }) => {
        const signal = AbortSignal.timeout(TIMEOUT_MS);
        return (await fetchOut(new URL(url), { method, headers, body, signal, follow: "none" })).response;
      },
    };
  }
}
