/**
 * Every request that leaves the service goes through here. This decides where its credentials may go, and which
 * redirects it follows.
 */
import { Buffer } from "node:buffer";

const REDIRECTS_MAX = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
const PROSE_SECRET_CHARACTERS_MIN = 6;

export interface Login {
  readonly name: string;
  readonly password: string;
}

export interface OutboundRequest extends Pick<RequestInit, "method" | "headers" | "body" | "signal"> {
  /** Which redirects are followed. A redirect from HTTPS to HTTP never is. */
  readonly follow: "none" | "same-host" | "any-host";
  /**
   * The `Authorization` header, which is sent only to the host that it was given for. With `any-host`, all other
   * headers follow a redirect, so a secret belongs here.
   */
  readonly authorization?: { readonly value: string; readonly givenFor: URL };
}

export interface OutboundResponse {
  readonly response: Response;
  /** Where the response came from. */
  readonly url: URL;
  /** Set when a redirect was not followed. It completes the sentence "It redirected …", and quotes no path. */
  readonly unfollowed?: string;
}

/** Replaces the runtime's own network error, which can quote the URL. */
export class Unreachable extends Error {
  constructor(readonly host: string) {
    super(`${host} could not be reached.`);
  }
}

/**
 * Sends a request and follows its redirects by hand. `fetch` itself would carry a header such as `PRIVATE-TOKEN`
 * or `x-api-key` to any host that it is redirected to.
 */
export async function fetchOut(
  first: URL,
  { follow, authorization, ...init }: OutboundRequest,
): Promise<OutboundResponse> {
  let url = first;
  for (let redirects = 0; ; redirects++) {
    url = Object.assign(new URL(url), { username: "", password: "" });
    const response = await fetchOnce(url, init, authorization);
    const location = REDIRECTS.includes(response.status) && response.headers.get("Location");
    if (!location) return { response, url };

    const stop = (unfollowed: string): OutboundResponse => ({ response, url, unfollowed });
    const target = URL.parse(location, url.href);
    if (!target) return stop("to something that is not a URL");
    if (target.protocol !== "https:" && target.protocol !== url.protocol)
      return stop("to an address that is not HTTPS");
    if (follow !== "any-host" && !isSameHost(url, target)) return stop("to another host");
    // A 303 says that the write was accepted, so sending the body again would write twice.
    if (follow === "none" || (response.status === 303 && init.body)) return stop("to another path");
    if (redirects === REDIRECTS_MAX) return stop(`more than ${REDIRECTS_MAX} times`);
    await response.body?.cancel().catch(() => {});
    url = target;
  }
}

async function fetchOnce(
  url: URL,
  init: RequestInit,
  authorization: OutboundRequest["authorization"],
): Promise<Response> {
  try {
    const headers = new Headers(init.headers);
    if (!headers.has("User-Agent")) headers.set("User-Agent", "Branchyard");
    if (authorization && isSameHost(authorization.givenFor, url))
      headers.set("Authorization", authorization.value);
    return await fetch(url, { ...init, headers, redirect: "manual" });
  } catch {
    throw new Unreachable(url.host);
  }
}

/**
 * Whether credentials for `given` may be sent to `other`. The host and port must match, and HTTP may upgrade to
 * HTTPS.
 */
export function isSameHost(given: URL, other: URL): boolean {
  return other.host === given.host && [given.protocol, "https:"].includes(other.protocol);
}

/** Returns the credentials in a URL. As in git, a `%` that starts no escape stands for itself. */
export function loginOf(url: string): Login {
  const decoded = (text: string): string =>
    text.replace(/(%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
  const { username, password } = new URL(url);
  return { name: decoded(username), password: decoded(password) };
}

/** Returns the value of an `Authorization` header, or `undefined` for an empty login. */
export function basicAuthorization({ name, password }: Login): string | undefined {
  return name || password ? `Basic ${Buffer.from(`${name}:${password}`).toString("base64")}` : undefined;
}

/** Replaces each secret with `***`, also in its URL-encoded and base64 forms, since a host may echo any of them. */
export function redact(text: string, secrets: readonly (string | undefined)[]): string {
  const base64 = (secret: string): string => Buffer.from(secret).toString("base64").replace(/=+$/, "");
  return secrets
    .flatMap((secret) => (secret ? [secret, encodeURIComponent(secret.toWellFormed()), base64(secret)] : []))
    .sort((a, b) => b.length - a.length)
    .reduce((safe, form) => safe.replaceAll(form, "***"), text);
}

/**
 * Redacts text that is mostly our own or the user's. Short secrets are left alone: they would match ordinary
 * words, and hiding those words would give the secret away.
 */
export function redactProse(text: string, secrets: readonly (string | undefined)[]): string {
  return redact(
    text,
    secrets.filter((secret = "") => secret.length >= PROSE_SECRET_CHARACTERS_MIN),
  );
}

/** Returns the body as text, and stops reading once it has more than `bytesMax` bytes. */
export async function readTextUpTo({ body }: Response, bytesMax: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > bytesMax) break;
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** Reads the whole body, and keeps only its last `characters`. */
export async function readTextEnd({ body }: Response, characters: number): Promise<string> {
  const decoder = new TextDecoder();
  let text = "";
  for await (const chunk of body ?? []) {
    text += decoder.decode(chunk, { stream: true });
    if (text.length > 2 * characters) text = text.slice(-characters);
  }
  return text.slice(-characters);
}
