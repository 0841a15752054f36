import type { CoordinatorBinding } from "../../durable/coordinator.ts";
import type { RegistryBinding } from "../../durable/registry.ts";
import type { SignInVariables } from "../forge/sign-in.ts";

/** The bindings of `wrangler.toml`, the two secrets, and the variables of the API. */
export interface Env extends CoordinatorBinding, RegistryBinding, SignInVariables {
  /** The admin token. While it is unset, every request that needs a token is refused. */
  readonly BRANCHYARD_TOKEN?: string;
  /** Each of these three is a number of requests a minute, where 0 means no limit. */
  readonly BRANCHYARD_ADMIN_RATE?: string | number;
  readonly BRANCHYARD_TOKEN_RATE?: string | number;
  readonly BRANCHYARD_SIGN_IN_RATE?: string | number;
  /** The header in which a proxy that cannot be bypassed gives the client's address. */
  readonly BRANCHYARD_ADDRESS_HEADER?: string;
  /** `true` has the portfolio page refresh every second. `branchyard watch --serve` sets it. */
  readonly BRANCHYARD_WATCH?: string;
  /** `requests` logs every request. */
  readonly BRANCHYARD_LOG?: string;
}
