import { DurableObject } from "cloudflare:workers";
import { RateLimiter } from "../src/auth/rate-limiter.ts";
import { tokenMatches } from "../src/auth/tokens.ts";
import { matchesAny } from "../src/git/glob.ts";
import { migrate } from "./stores/migrate.ts";
import { REGISTRY_MIGRATIONS } from "./stores/migrations.ts";
import type { TeamTokenInfo } from "./stores/team-token-table.ts";
import { TeamTokenTable } from "./stores/team-token-table.ts";

export interface RegistryBinding {
  readonly REGISTRY: DurableObjectNamespace<Registry>;
}

/** The names of the registered repositories, and the team tokens. The service has only one registry, so it is kept off the path of most requests. */
export class Registry extends DurableObject<unknown> {
  readonly #sql = this.ctx.storage.sql;
  readonly #requests = new RateLimiter();

  constructor(ctx: DurableObjectState, env: unknown) {
    super(ctx, env);
    migrate(ctx.storage, REGISTRY_MIGRATIONS);
  }

  get tokens(): TeamTokenTable {
    return new TeamTokenTable(this.ctx.storage);
  }

  /** Counts one request against a team token. Returns null if it is none. */
  authenticate(
    id: string,
    token: string,
    perMinute: number,
  ): (Pick<TeamTokenInfo, "name" | "scope" | "repositories"> & { waitMs: number }) | null {
    const row = this.tokens.find(id);
    if (!row || !tokenMatches(token, row.digest)) return null;
    const { name, scope, repositories } = row;
    return { name, scope, repositories, waitMs: this.#requests.take(id, perMinute, Date.now()) };
  }

  /** Returns the one of these repositories that has waited longest for a runner, and sends it to the back. */
  takeTurn(names: readonly string[]): string | undefined {
    const query = `UPDATE repositories SET turn = (SELECT max(turn) + 1 FROM repositories) WHERE name = (
      SELECT name FROM repositories WHERE name IN (SELECT value FROM json_each(?)) ORDER BY turn, name LIMIT 1
    ) RETURNING name`;
    return this.#sql.exec<{ name: string }>(query, JSON.stringify(names)).toArray()[0]?.name;
  }

  add(name: string): void {
    this.#sql.exec("INSERT OR IGNORE INTO repositories (name) VALUES (?)", name);
  }

  has(name: string): boolean {
    return !this.#sql.exec("SELECT 1 FROM repositories WHERE name = ?", name).next().done;
  }

  remove(name: string): void {
    this.#sql.exec("DELETE FROM repositories WHERE name = ?", name);
  }

  /** With `patterns`, it lists only the names that match one. */
  list(after: string, count: number, patterns?: readonly string[]): string[] {
    const names: string[] = [];
    const query = "SELECT name FROM repositories WHERE name > ? ORDER BY name";
    for (const { name } of this.#sql.exec<{ name: string }>(query, after))
      if ((!patterns || matchesAny(patterns, name)) && names.push(name) >= count) break;
    return names;
  }
}

export function registryObject(env: RegistryBinding): DurableObjectStub<Registry> {
  return env.REGISTRY.getByName("registry");
}
