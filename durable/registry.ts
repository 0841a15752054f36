import { DurableObject } from "cloudflare:workers";
import { migrate } from "./stores/migrate.ts";
import { REGISTRY_MIGRATIONS } from "./stores/migrations.ts";

export interface RegistryBinding {
  readonly REGISTRY: DurableObjectNamespace<Registry>;
}

/** The names of the registered repositories. The service has only one registry, so it is kept off the path of most requests. */
export class Registry extends DurableObject<unknown> {
  readonly #sql = this.ctx.storage.sql;

  constructor(ctx: DurableObjectState, env: unknown) {
    super(ctx, env);
    migrate(ctx.storage, REGISTRY_MIGRATIONS);
  }

  add(name: string): void {
    this.#sql.exec("INSERT OR IGNORE INTO repositories VALUES (?)", name);
  }

  has(name: string): boolean {
    return !this.#sql.exec("SELECT 1 FROM repositories WHERE name = ?", name).next().done;
  }

  remove(name: string): void {
    this.#sql.exec("DELETE FROM repositories WHERE name = ?", name);
  }

  list(after: string, count: number): string[] {
    return this.#sql
      .exec<{ name: string }>(
        "SELECT name FROM repositories WHERE name > ? ORDER BY name LIMIT ?",
        after,
        count,
      )
      .toArray()
      .map(({ name }) => name);
  }
}

export function registryObject(env: RegistryBinding): DurableObjectStub<Registry> {
  return env.REGISTRY.getByName("registry");
}
