import { createHmac } from "node:crypto";
import { tokenMatches } from "../auth/tokens.ts";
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
