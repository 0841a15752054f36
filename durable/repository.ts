import { DurableObject } from "cloudflare:workers";
import { z } from "zod";
import { mintToken, SCOPES, type Scope, type TokenInfo, tokenMatches } from "../src/auth/tokens.ts";
import { type ChatTarget, tagOf } from "../src/chat/message.ts";
import { TOKENS_PER_REPOSITORY_MAX } from "../src/limits.ts";
import { checkChatTargets } from "../src/settings/chat.ts";
import { Name } from "../src/settings/fields.ts";
import { requireHttps } from "../src/settings/https.ts";
import { mergePatch } from "../src/settings/merge-patch.ts";
import { type RepoConfig, repoConfigOf } from "../src/settings/repo-config.ts";
import { INVALID_SETTINGS, Settings } from "../src/settings/schema.ts";
import { hideSecrets, restoreSecrets } from "../src/settings/secrets.ts";
import { Vault } from "../src/settings/vault.ts";
import { sha256 } from "../src/util/hash.ts";
import { attempt, type Outcome } from "../src/util/outcome.ts";
import { Problem } from "../src/util/problem.ts";
import { RateLimiter } from "../src/util/rate-limiter.ts";
import { validate } from "../src/util/validation.ts";
import { migrate, schemaVersion } from "./stores/migrate.ts";
import { REPOSITORY_MIGRATIONS } from "./stores/migrations.ts";

type SettingsRow = {
  repository: string;
  /** The settings as JSON, with stand-ins for the secrets. */
  shown: string;
  /** The whole settings, encrypted; null when they hold no secret. */
  sealed: string | null;
};

/** All that is stored of a token. Its digest cannot be turned back into it. */
export const TokenRow = z.strictObject({
  id: z.string().regex(/^[0-9a-f]{16}$/, "must be 16 hex digits"),
  name: Name,
  scope: z.enum(SCOPES),
  createdAt: z.iso.datetime().max(30),
  digest: z.string().regex(/^[0-9a-f]{64}$/, "must be 64 hex digits"),
});

export type TokenRow = z.output<typeof TokenRow>;

interface Variables {
  readonly BRANCHYARD_KEY?: string;
  readonly BRANCHYARD_ALLOW_HTTP?: string;
}

export function notRegistered(): Problem {
  const detail =
    'No repository is registered under this name. Register it with a PUT of {"url": "https://…"}.';
  return new Problem(404, "repository_not_found", detail);
}

/**
 * One repository's settings and tokens. Any request can wake an object under any name, so it has no
 * tables until it is registered. No method awaits between a read and its write.
 */
export class Repository extends DurableObject<Variables> {
  readonly #sql = this.ctx.storage.sql;
  readonly #requests = new RateLimiter();

  constructor(ctx: DurableObjectState, env: Variables) {
    super(ctx, env);
    if (schemaVersion(ctx.storage) > 0) migrate(ctx.storage, REPOSITORY_MIGRATIONS);
  }

  /** The settings with their secrets hidden, as `replace` and `patch` also give them. */
  settings(): Outcome<Settings> {
    return attempt(() => JSON.parse(this.#registered().shown));
  }

  replace(repository: string, settings: Settings): Outcome<{ settings: Settings; created: boolean }> {
    return attempt(() => {
      const created = !this.#row();
      return { settings: this.#save(repository, settings), created };
    });
  }

  patch(patch: object): Outcome<Settings> {
    return attempt(() => {
      const { repository, shown } = this.#registered();
      return this.#save(
        repository,
        validate(Settings, mergePatch(JSON.parse(shown), patch), INVALID_SETTINGS),
      );
    });
  }

  /** With the secrets in the clear. Never for an answer. */
  secretSettings(): Outcome<Settings> {
    return attempt(() => this.#open(this.#registered()));
  }

  /** The target that the settings show as `<kind> <url>`, with its secrets. */
  chatTarget(tag: string): Outcome<ChatTarget | undefined> {
    return attempt(() => {
      const row = this.#registered();
      const shown: Settings = JSON.parse(row.shown);
      return this.#open(row).chat[shown.chat.map(tagOf).indexOf(tag)];
    });
  }

  config(): Outcome<RepoConfig> {
    return attempt(() => {
      const row = this.#registered();
      return repoConfigOf(row.repository, this.#open(row));
    });
  }

  exportState(withSecrets: boolean): Outcome<{ settings: Settings; tokens: TokenRow[] }> {
    return attempt(() => {
      const row = this.#registered();
      return {
        settings: withSecrets ? this.#open(row) : JSON.parse(row.shown),
        tokens: this.#sql.exec<TokenRow>("SELECT * FROM tokens ORDER BY id").toArray(),
      };
    });
  }

  /** Adds all of them or none. One whose id is here already takes its place. */
  importTokens(rows: readonly TokenRow[]): Outcome<void> {
    return attempt(() => {
      this.#registered();
      this.#addTokens(rows);
    });
  }

  /** Says whether there was anything to forget. */
  async forget(): Promise<boolean> {
    if (!this.#row()) return false;
    await this.ctx.storage.deleteAll();
    return true;
  }

  issueToken(name: string, scope: Scope): Outcome<TokenInfo & { token: string }> {
    return attempt(() => {
      const { id, token } = mintToken(this.#registered().repository);
      const createdAt = new Date().toISOString();
      this.#addTokens([{ id, name, scope, createdAt, digest: sha256(token) }]);
      return { id, token, name, scope, createdAt };
    });
  }

  listTokens(after: string, count: number): Outcome<TokenInfo[]> {
    return attempt(() => {
      this.#registered();
      const query = "SELECT id, name, scope, createdAt FROM tokens WHERE id > ? ORDER BY id LIMIT ?";
      return this.#sql.exec<Omit<TokenRow, "digest">>(query, after, count).toArray();
    });
  }

  revokeToken(id: string): Outcome<void> {
    return attempt(() => {
      this.#registered();
      if (this.#sql.exec("DELETE FROM tokens WHERE id = ? RETURNING id", id).toArray().length > 0) return;
      throw new Problem(
        404,
        "token_not_found",
        "This repository has no token with that id. GET its tokens to see the ids.",
      );
    });
  }

  /** Counts one request against the token. Null when it is not one of this repository's. */
  authenticate(
    id: string,
    token: string,
    perMinute: number,
  ): (Pick<TokenInfo, "name" | "scope"> & { waitMs: number }) | null {
    if (!this.#row()) return null;
    const [row] = this.#sql.exec<TokenRow>("SELECT * FROM tokens WHERE id = ?", id).toArray();
    if (!row || !tokenMatches(token, row.digest)) return null;
    return { name: row.name, scope: row.scope, waitMs: this.#requests.take(id, perMinute, Date.now()) };
  }

  #addTokens(rows: readonly TokenRow[]): void {
    this.ctx.storage.transactionSync(() => {
      for (const { id, name, scope, createdAt, digest } of rows)
        this.#sql.exec(
          "INSERT OR REPLACE INTO tokens VALUES (?, ?, ?, ?, ?)",
          id,
          name,
          scope,
          createdAt,
          digest,
        );
      const { count } = this.#sql.exec<{ count: number }>("SELECT count(*) AS count FROM tokens").one();
      if (count <= TOKENS_PER_REPOSITORY_MAX) return;
      const detail = `A repository has at most ${TOKENS_PER_REPOSITORY_MAX} tokens. Revoke some first.`;
      throw new Problem(422, "too_many_tokens", detail);
    });
  }

  #save(repository: string, given: Settings): Settings {
    const vault = new Vault(this.env.BRANCHYARD_KEY, repository);
    const row = this.#row();
    const settings = restoreSecrets(given, () => row && this.#open(row), vault);
    requireHttps(settings, this.env.BRANCHYARD_ALLOW_HTTP);
    checkChatTargets(settings);
    const whole = JSON.stringify(settings);
    const shown = JSON.stringify(hideSecrets(settings, vault));
    const sealed = whole === shown ? null : vault.seal(whole);
    migrate(this.ctx.storage, REPOSITORY_MIGRATIONS);
    this.#sql.exec("INSERT OR REPLACE INTO settings VALUES (?, ?, ?)", repository, shown, sealed);
    return JSON.parse(shown);
  }

  #open({ repository, shown, sealed }: SettingsRow): Settings {
    return JSON.parse(sealed ? new Vault(this.env.BRANCHYARD_KEY, repository).open(sealed) : shown);
  }

  #row(): SettingsRow | undefined {
    if (schemaVersion(this.ctx.storage) === 0) return undefined;
    return this.#sql.exec<SettingsRow>("SELECT * FROM settings").toArray()[0];
  }

  #registered(): SettingsRow {
    const row = this.#row();
    if (!row) throw notRegistered();
    return row;
  }
}
