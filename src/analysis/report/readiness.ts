/** What the forge and the posted checks say of the branches. It changes their next steps, and never the order. */
import type { ReportBranch } from "./schema.ts";

export interface BranchReadiness extends Pick<ReportBranch, "checks" | "pulls"> {
  /** The failed checks when `checks` is `red`, and the awaited ones when it is `pending`. */
  readonly checkNames: readonly string[];
  /** Why `checks` is `unknown`, as a sentence. */
  readonly whyUnknown?: string;
}

export interface Readiness {
  /** Whether the repository has a forge, where a branch needs a pull request. */
  readonly hasForge: boolean;
  /** By branch name. A branch that is absent has no checks and no pull request. */
  readonly branches: ReadonlyMap<string, BranchReadiness>;
}

const NOTHING_REPORTED: BranchReadiness = { checks: "none", checkNames: [], pulls: [] };

export function readinessOf({ branches }: Readiness, name: string): BranchReadiness {
  return branches.get(name) ?? NOTHING_REPORTED;
}
