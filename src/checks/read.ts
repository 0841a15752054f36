/** Reads the checks of commits from both of their sources: those posted to the service, and the forge's. */
import type { Check } from "../forge/forge.ts";

export interface PostedChecks {
  readonly checks: readonly Check[];
  /** When the commit was first seen. The grace period and the timeout both run from then. */
  readonly seenMs: number;
}

export interface CommitChecks extends PostedChecks {
  /** Why the forge could not be read. `checks` then holds only the posted ones. */
  readonly unreadable?: string;
}
