/** Makes, parses, hashes and compares access tokens. */
import { Buffer } from "node:buffer";
import { hash, randomBytes, timingSafeEqual } from "node:crypto";

/** Each scope allows everything that the scopes before it allow. */
export const SCOPES = ["read", "runner", "write"] as const;

export type Scope = (typeof SCOPES)[number];

/** What can be shown of a token after it has been handed out. The secret itself is never stored. */
export interface TokenInfo {
  readonly id: string;
  readonly name: string;
  readonly scope: Scope;
  readonly createdAt: string;
}

const ID_BYTES = 8;
const SECRET_BYTES = 32;
const TOKEN_PATTERN = /^byt\.([\w-]{1,280})\.([0-9a-f]{16})\.[0-9a-f]{64}$/;

/**
 * Makes a token that carries its repository's name. That repository's own Durable Object can then check
 * it with no global table, and its holder can learn nothing about any other repository.
 */
export function mintToken(repository: string): { id: string; token: string } {
  const id = randomBytes(ID_BYTES).toString("hex");
  const secret = randomBytes(SECRET_BYTES).toString("hex");
  return { id, token: `byt.${Buffer.from(repository).toString("base64url")}.${id}.${secret}` };
}

/** Returns the repository and id that a token claims. It does not verify them. */
export function readToken(token: string): { repository: string; id: string } | undefined {
  const match = TOKEN_PATTERN.exec(token);
  return match ? { repository: Buffer.from(match[1], "base64url").toString(), id: match[2] } : undefined;
}

/** Returns the hex SHA-256 digest that is stored in place of a token. */
export function hashToken(token: string): string {
  return hash("sha256", token, "hex");
}

/** Compares digests, so the time taken shows neither the content nor the length of the real token. */
export function tokenMatches(token: string, digest: string): boolean {
  return timingSafeEqual(Buffer.from(hashToken(token)), Buffer.from(digest));
}

const TEAM_TOKEN_PATTERN = /^byt\.\.([0-9a-f]{16})\.[0-9a-f]{64}$/;

/** Makes a token that names no repository. The registry checks it. */
export function mintTeamToken(): { id: string; token: string } {
  return mintToken("");
}

/** Returns the id that a team token claims. It does not verify it. */
export function readTeamToken(token: string): string | undefined {
  return TEAM_TOKEN_PATTERN.exec(token)?.[1];
}
