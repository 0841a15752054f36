/** Encrypts one repository's secrets under `BRANCHYARD_KEY`. */
import { Buffer } from "node:buffer";
import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from "node:crypto";
import { Problem } from "../util/problem.ts";

const CIPHER = "aes-256-gcm";
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const AUTH_TAG_BYTES = 16;
const LABEL_DIGITS = 12;

/** Its methods are synchronous, so that a Durable Object can read, change and write without being interrupted. */
export class Vault {
  constructor(
    private readonly masterKey: string | undefined,
    private readonly repository: string,
  ) {}

  seal(text: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#key("seal"), nonce);
    const encrypted = Buffer.concat([cipher.update(Buffer.from(text)), cipher.final()]);
    return Buffer.concat([nonce, encrypted, cipher.getAuthTag()]).toString("base64");
  }

  open(sealed: string): string {
    const bytes = Buffer.from(sealed, "base64");
    const decipher = createDecipheriv(CIPHER, this.#key("seal"), bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(-AUTH_TAG_BYTES));
    try {
      return Buffer.concat([
        decipher.update(bytes.subarray(NONCE_BYTES, -AUTH_TAG_BYTES)),
        decipher.final(),
      ]).toString();
    } catch {
      const detail = `The secrets of ${this.repository} were stored under another BRANCHYARD_KEY. Restore that key, or PUT the settings with every secret in full.`;
      throw new Problem(409, "secrets_unreadable", detail);
    }
  }

  /** Returns a short label for a secret. The hash is keyed, so the label cannot be used to test a guess. */
  label(secret: string): string {
    return createHmac("sha256", this.#key("label")).update(secret).digest("hex").slice(0, LABEL_DIGITS);
  }

  #key(purpose: string): Buffer {
    if (!this.masterKey) {
      const detail =
        "Secrets are stored encrypted, and BRANCHYARD_KEY is not set. Set it with: npx wrangler secret put BRANCHYARD_KEY.";
      throw new Problem(409, "key_missing", detail);
    }
    return Buffer.from(hkdfSync("sha256", this.masterKey, this.repository, purpose, KEY_BYTES));
  }
}
