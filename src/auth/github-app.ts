/** Trades a GitHub App's private key for installation tokens, and renews them before they run out. */

import { createPrivateKey, hash, type KeyObject } from "node:crypto";
import { importPKCS8, SignJWT } from "jose";
import { z } from "zod";
import { Lru } from "../cache/lru.ts";
import { MIB } from "../limits.ts";
import { fetchOut, readTextUpTo } from "../util/outbound.ts";
import { Problem } from "../util/problem.ts";

const TIMEOUT_MS = 20_000;
const RESPONSE_BYTES_MAX = MIB;
/** A token lasts an hour. One that is handed out must outlast a long fetch. */
const RENEWAL_MARGIN_MS = 600_000;
const TOKENS_KEPT = 1000;

/** An app, and the one repository that its tokens are narrowed to. */
export interface Installation {
  /** The API's base URL. */
  readonly root: string;
  readonly owner: string;
  readonly name: string;
  readonly appId: string;
  readonly appKey: string;
}

const Installed = z.object({ id: z.int() });
const Issued = z.object({ token: z.string(), expires_at: z.string() });

/** The tokens are never stored. An isolate that has none asks for its own. */
const tokens = new Lru<string, { token: string; untilMs: number }>(TOKENS_KEPT);

/** Reads a PEM key, also one whose line ends were lost or written as `\n`. Returns `undefined` if it is no RSA key. */
export function readAppKey(text: string): KeyObject | undefined {
  const [, label, body] = /-----BEGIN ((?:RSA )?PRIVATE KEY)-----([^-]+)-----END/.exec(text) ?? [];
  try {
    const lines = body
      .replace(/\s|\\[rn]/g, "")
      .replace(/.{64}/g, "$&\n")
      .trim();
    const key = createPrivateKey(`-----BEGIN ${label}-----\n${lines}\n-----END ${label}-----\n`);
    return key.asymmetricKeyType === "rsa" ? key : undefined;
  } catch {
    return undefined;
  }
}

export async function installationToken(installation: Installation): Promise<string> {
  const kept = tokens.get(keyOf(installation));
  if (kept && Date.now() < kept.untilMs) return kept.token;
  const { owner, name } = installation;
  const jwt = await signAsApp(installation);
  const { id } = await ask(installation, jwt, `/repos/${owner}/${name}/installation`, Installed);
  const { token, expires_at } = await ask(
    installation,
    jwt,
    `/app/installations/${id}/access_tokens`,
    Issued,
    {
      repositories: [name],
    },
  );
  tokens.set(keyOf(installation), { token, untilMs: Date.parse(expires_at) - RENEWAL_MARGIN_MS }, 1);
  return token;
}

/** Has the next request ask for a new token, after this one was refused. */
export function dropInstallationToken(installation: Installation): void {
  tokens.set(keyOf(installation), { token: "", untilMs: 0 }, 1);
}

function keyOf(installation: Installation): string {
  return hash("sha256", JSON.stringify(installation), "hex");
}

async function signAsApp({ appId, appKey }: Installation): Promise<string> {
  // GitHub issues PKCS#1, which WebCrypto does not read.
  const pkcs8 = String(readAppKey(appKey)?.export({ type: "pkcs8", format: "pem" }));
  return new SignJWT()
    .setProtectedHeader({ alg: "RS256", typ: "JWT" })
    .setIssuer(appId)
    .setIssuedAt("1 minute ago")
    .setExpirationTime("9 minutes")
    .sign(await importPKCS8(pkcs8, "RS256"));
}

async function ask<Body>(
  { root, owner, name }: Installation,
  jwt: string,
  path: string,
  schema: z.ZodType<Body>,
  body?: object,
): Promise<Body> {
  const url = new URL(root + path);
  let status = 0;
  try {
    const { response } = await fetchOut(url, {
      method: body ? "POST" : "GET",
      headers: {
        Accept: "application/json",
        "Content-Type": "application/json",
        Authorization: `Bearer ${jwt}`,
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
      follow: "same-host",
    });
    status = response.status;
    return schema.parse(JSON.parse(await readTextUpTo(response, RESPONSE_BYTES_MAX)));
  } catch {
    const refused = (remedy: string): Problem =>
      new Problem(502, "forge_refused", `${url.host} gave the app no token (HTTP ${status}). ${remedy}`);
    if (status === 401)
      throw refused("Check forge.appId, and that forge.appKey is a current key of that app.");
    if ([403, 404, 422].includes(status))
      throw refused(`Install the app on ${owner}/${name}, and check that it is not suspended.`);
    throw new Problem(
      502,
      "forge_unavailable",
      `The forge at ${url.host} gave the app no token. Try again later.`,
    );
  }
}
