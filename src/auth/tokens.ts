/** Scoped tokens: what they look like, and how any token is compared. */
import { Buffer } from "node:buffer";
import { randomBytes, timingSafeEqual } from "node:crypto";
import { sha256 } from "../util/hash.ts";

/** Each may do all that those before it may. */
export const SCOPES = ["read", "runner", "write"] as const;

export type Scope = (typeof SCOPES)[number];

/** All that is known of a token once it has been handed out. */
export interface TokenInfo {
  readonly id: string;
  readonly name: string;
  readonly scope: Scope;
  readonly createdAt: string;
}

const ID_BYTES = 8;
const SECRET_BYTES = 32;
const FORM = /^byt\.([\w-]{1,280})\.([0-9a-f]{16})\.[0-9a-f]{64}$/;

/**
 * A token carries its repository's name. So it is checked by that repository's own object, with no
 * global table, and its holder can learn nothing about any other repository.
 */
export function mintToken(repository: string): { id: string; token: string } {
  const id = randomBytes(ID_BYTES).toString("hex");
  const secret = randomBytes(SECRET_BYTES).toString("hex");
  return { id, token: `byt.${Buffer.from(repository).toString("base64url")}.${id}.${secret}` };
}

/** What a token claims to be, which proves nothing yet. */
export function readToken(token: string): { repository: string; id: string } | undefined {
  const match = FORM.exec(token);
  return match ? { repository: Buffer.from(match[1], "base64url").toString(), id: match[2] } : undefined;
}

/** Compares digests, so the time taken shows neither the content nor the length of the real token. */
export function tokenMatches(token: string, digest: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(token)), Buffer.from(digest));
}
