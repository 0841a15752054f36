import { DurableObject } from "cloudflare:workers";
import { RateLimiter } from "../src/auth/rate-limiter.ts";
import { hashToken, mintToken, type Scope, type TokenInfo, tokenMatches } from "../src/auth/tokens.ts";
import { checkChatTargets } from "../src/settings/check-chat-targets.ts";
import { mergePatch } from "../src/settings/merge-patch.ts";
import { RepoSettings, type StoredSettings } from "../src/settings/repo-settings.ts";
import { requireHttps } from "../src/settings/require-https.ts";
import { INVALID_SETTINGS, Settings } from "../src/settings/schema.ts";
import { hideSecrets, restoreSecrets } from "../src/settings/secrets.ts";
import { Vault } from "../src/settings/vault.ts";
import { Problem } from "../src/util/problem.ts";
import { validate } from "../src/util/validation.ts";
import { migrate, schemaVersion } from "./stores/migrate.ts";
import { REPOSITORY_MIGRATIONS } from "./stores/migrations.ts";
import { type TokenRow, TokenTable } from "./stores/token-table.ts";

interface SettingsVariables {
  /** Encrypts the secrets in repositories' settings. */
  readonly BRANCHYARD_KEY?: string;
  /** `true` lets settings hold `http://` URLs. */
  readonly BRANCHYARD_ALLOW_HTTP?: string;
}

export interface RepositoryBinding extends SettingsVariables {
  readonly REPOSITORY: DurableObjectNamespace<Repository>;
}

export interface TokenHolder extends Pick<TokenInfo, "name" | "scope"> {
  /** How long the token must wait because of its rate limit. It is 0 when the request may go ahead. */
  readonly waitMs: number;
  /** The settings come along, since nearly every request needs them next. */
  readonly settings: StoredSettings;
}

/**
 * One repository's settings and tokens. Any request can wake this object under any name, so it has no tables until
 * the repository is registered. No method awaits between a read and its write.
 */
export class Repository extends DurableObject<SettingsVariables> {
  readonly #tokens = new TokenTable(this.ctx.storage);
  readonly #requests = new RateLimiter();

  constructor(ctx: DurableObjectState, env: SettingsVariables) {
    super(ctx, env);
    if (schemaVersion(ctx.storage) > 0) migrate(ctx.storage, REPOSITORY_MIGRATIONS);
  }

  settings(): StoredSettings {
    const stored = this.#stored();
    if (!stored) throw notRegistered();
    return stored;
  }

  isRegistered(): boolean {
    return !!this.#stored();
  }

  replaceSettings(repository: string, settings: Settings): { stored: StoredSettings; created: boolean } {
    const created = !this.isRegistered();
    return { stored: this.#save(repository, settings), created };
  }

  patchSettings(patch: object): StoredSettings {
    const { repository, shown } = this.settings();
    return this.#save(repository, validate(Settings, mergePatch(JSON.parse(shown), patch), INVALID_SETTINGS));
  }

  /** Counts one request against the token. Returns null if the token is not one of this repository's. */
  authenticate(id: string, token: string, perMinute: number): TokenHolder | null {
    const settings = this.#stored();
    const row = settings && this.#tokens.find(id);
    if (!row || !tokenMatches(token, row.digest)) return null;
    const waitMs = this.#requests.take(id, perMinute, Date.now());
    return { name: row.name, scope: row.scope, waitMs, settings };
  }

  issueToken(name: string, scope: Scope): TokenInfo & { token: string } {
    const { id, token } = mintToken(this.settings().repository);
    const createdAt = new Date().toISOString();
    this.#tokens.add([{ id, name, scope, createdAt, digest: hashToken(token) }]);
    return { id, token, name, scope, createdAt };
  }

  listTokens(afterId: string, count: number): TokenInfo[] {
    return this.#registeredTokens.list(afterId, count);
  }

  revokeToken(id: string): void {
    this.#registeredTokens.remove(id);
  }

  exportTokens(): TokenRow[] {
    return this.#registeredTokens.all();
  }

  importTokens(rows: readonly TokenRow[]): void {
    this.#registeredTokens.add(rows);
  }

  /** Erases the settings and tokens. Returns whether the repository was registered. */
  async forget(): Promise<boolean> {
    if (!this.isRegistered()) return false;
    await this.ctx.storage.deleteAll();
    return true;
  }

  get #registeredTokens(): TokenTable {
    if (!this.isRegistered()) throw notRegistered();
    return this.#tokens;
  }

  #stored(): StoredSettings | undefined {
    if (schemaVersion(this.ctx.storage) === 0) return undefined;
    return this.ctx.storage.sql.exec<StoredSettings>("SELECT * FROM settings").toArray()[0];
  }

  #save(repository: string, given: Settings): StoredSettings {
    const { BRANCHYARD_KEY, BRANCHYARD_ALLOW_HTTP } = this.env;
    const vault = new Vault(BRANCHYARD_KEY, repository);
    const old = this.#stored();
    const settings = restoreSecrets(
      given,
      () => old && new RepoSettings(old, BRANCHYARD_KEY).withSecrets,
      vault,
    );
    requireHttps(settings, BRANCHYARD_ALLOW_HTTP);
    checkChatTargets(settings);
    const whole = JSON.stringify(settings);
    const shown = JSON.stringify(hideSecrets(settings, vault));
    const sealed = whole === shown ? null : vault.seal(whole);
    migrate(this.ctx.storage, REPOSITORY_MIGRATIONS);
    this.ctx.storage.sql.exec("INSERT OR REPLACE INTO settings VALUES (?, ?, ?)", repository, shown, sealed);
    return { repository, shown, sealed };
  }
}

/** Reads a repository's settings from its object, and refuses one that is not registered. */
export async function readSettings(env: RepositoryBinding, repository: string): Promise<RepoSettings> {
  return new RepoSettings(await env.REPOSITORY.getByName(repository).settings(), env.BRANCHYARD_KEY);
}

export function notRegistered(): Problem {
  const detail =
    'No repository is registered under this name. Register it with a PUT of {"url": "https://…"}.';
  return new Problem(404, "repository_not_found", detail);
}
