import type { Mirror } from "../durable/mirror.ts";
import type { Registry } from "../durable/registry.ts";
import type { Repository } from "../durable/repository.ts";

/** The bindings of `wrangler.toml`, and the two secrets. */
export interface Env {
  /** The admin token. While it is unset, every request that needs a token is refused. */
  readonly BRANCHYARD_TOKEN?: string;
  /** Encrypts the secrets in repositories' settings. */
  readonly BRANCHYARD_KEY?: string;
  readonly REGISTRY: DurableObjectNamespace<Registry>;
  /** One for each `owner/name`. */
  readonly REPOSITORY: DurableObjectNamespace<Repository>;
  /** One for each `owner/name`. */
  readonly MIRROR: DurableObjectNamespace<Mirror>;
}
