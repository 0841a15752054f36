import type { Bindings } from "../durable/bindings.ts";

/** The bindings of `wrangler.toml`, and the two secrets. */
export interface Env extends Bindings {
  /** The admin token. While it is unset, every request that needs a token is refused. */
  readonly BRANCHYARD_TOKEN?: string;
  /** Encrypts the secrets in repositories' settings. */
  readonly BRANCHYARD_KEY?: string;
}
