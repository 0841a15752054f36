/** Every request that leaves the service: where its credentials may go, and which redirects it follows. */
import { Buffer } from "node:buffer";

const REDIRECTS_MAX = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
const PROSE_SECRET_CHARACTERS_MIN = 6;

export interface Login {
  readonly name: string;
  readonly password: string;
}

export interface Outbound extends Pick<RequestInit, "method" | "headers" | "body" | "signal"> {
  /** Which redirects are followed. None ever leads from HTTPS to HTTP. */
  readonly follow: "none" | "same-host" | "any-host";
  /** With `any-host`, every other header goes along, so a secret belongs here. */
  readonly authorization?: { readonly value: string; readonly givenFor: URL };
}

export interface Reached {
  readonly response: Response;
  /** Where the response came from. */
  readonly url: URL;
  /** For a redirect that was not followed, words that go on from "It redirected". They quote no path. */
  readonly unfollowed?: string;
}

/** Stands for the runtime's own error, which can quote the URL. */
export class Unreachable extends Error {
  constructor(readonly host: string) {
    super(`${host} could not be reached.`);
  }
}

/** Left to itself, `fetch` would take a header such as `PRIVATE-TOKEN` or `x-api-key` wherever it is redirected. */
export async function fetchOut(first: URL, { follow, authorization, ...init }: Outbound): Promise<Reached> {
  let url = first;
  for (let redirects = 0; ; redirects++) {
    url = Object.assign(new URL(url), { username: "", password: "" });
    const response = await fetchOnce(url, init, authorization);
    const location = REDIRECTS.includes(response.status) && response.headers.get("Location");
    if (!location) return { response, url };

    const stop = (unfollowed: string): Reached => ({ response, url, unfollowed });
    const target = URL.parse(location, url.href);
    if (!target) return stop("to something that is not a URL");
    if (target.protocol !== "https:" && target.protocol !== url.protocol)
      return stop("to an address that is not HTTPS");
    if (follow !== "any-host" && !isSameHost(url, target)) return stop("to another host");
    // A 303 says that the write was taken, so sending it on would make it twice.
    if (follow === "none" || (response.status === 303 && init.body)) return stop("to another path");
    if (redirects === REDIRECTS_MAX) return stop(`more than ${REDIRECTS_MAX} times`);
    await response.body?.cancel().catch(() => {});
    url = target;
  }
}

async function fetchOnce(
  url: URL,
  init: RequestInit,
  authorization: Outbound["authorization"],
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

/** Whether what was given for one address may go to another: the same host and port, which may upgrade to HTTPS. */
export function isSameHost(given: URL, other: URL): boolean {
  return other.host === given.host && [given.protocol, "https:"].includes(other.protocol);
}

/** The credentials in a URL. As in git, a `%` that starts no escape stands for itself. */
export function loginOf(url: string): Login {
  const decoded = (text: string): string =>
    text.replace(/(%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
  const { username, password } = new URL(url);
  return { name: decoded(username), password: decoded(password) };
}

/** The value of an `Authorization` header, unless the login is empty. */
export function basicAuthorization({ name, password }: Login): string | undefined {
  return name || password ? `Basic ${Buffer.from(`${name}:${password}`).toString("base64")}` : undefined;
}

/** A host may quote what it was sent, as it was or encoded. */
export function redact(text: string, secrets: readonly (string | undefined)[]): string {
  const base64 = (secret: string): string => Buffer.from(secret).toString("base64").replace(/=+$/, "");
  return secrets
    .flatMap((secret) => (secret ? [secret, encodeURIComponent(secret.toWellFormed()), base64(secret)] : []))
    .sort((a, b) => b.length - a.length)
    .reduce((safe, form) => safe.replaceAll(form, "***"), text);
}

/** For text that is mostly our own or the user's. A short secret would match its words, and hiding those would give it away. */
export function redactProse(text: string, secrets: readonly (string | undefined)[]): string {
  return redact(
    text,
    secrets.filter((secret = "") => secret.length >= PROSE_SECRET_CHARACTERS_MIN),
  );
}

/** The body as text. Reading stops once it has passed `bytesMax`. */
export async function readStart({ body }: Response, bytesMax: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > bytesMax) break;
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
