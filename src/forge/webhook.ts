import { createHmac } from "node:crypto";
import { tokenMatches } from "../auth/tokens.ts";
import type { Oid } from "../git/object.ts";
import { sha256 } from "../util/hash.ts";

/**
 * Whether a webhook request proves that its sender knows the secret. GitHub and Gitea sign the body, and
 * GitLab sends the secret itself.
 */
export function isAuthenticWebhook(headers: Headers, body: Uint8Array, secret: string): boolean {
  const signature = createHmac("sha256", secret).update(body).digest("hex");
  const expected = {
    "X-Hub-Signature-256": `sha256=${signature}`,
    "X-Gitea-Signature": signature,
    "X-Forgejo-Signature": signature,
    "X-Gitlab-Token": secret,
  };
  return Object.entries(expected).some(([name, value]) =>
    tokenMatches(headers.get(name) ?? "", sha256(value)),
  );
}

/**
 * Returns the commit ids that occur anywhere in an event. Each forge's events about a check or a review name the head
 * that they concern, so no forge's format has to be known.
 */
export function commitsNamedIn(body: Uint8Array): Oid[] {
  return [...new Set(new TextDecoder().decode(body).match(/\b[0-9a-f]{40}\b/g))];
}
