/** Asks the forge what would stop Branchyard's pushes, without sending one. */

import type { Forge } from "../../src/forge/forge.ts";
import { hasCredentials } from "../../src/forge/kinds/index.ts";
import { UNSIGNED_BOARD_REMEDY, WORKFLOW_REMEDY } from "../../src/repo/push-remedy.ts";
import type { RepoConfig } from "../../src/settings/repo-config.ts";
import { isProblem } from "../../src/util/problem.ts";

export interface PushFindings {
  /** What the forge is known to refuse, each with its remedy. */
  readonly faults: readonly string[];
  /** What it may refuse, or would not say. */
  readonly warnings: readonly string[];
}

/** Asks the forge whether writes to the board are likely to be refused. A forge that cannot be read gives no warning. */
export async function boardWarnings(config: RepoConfig, forge: Forge | undefined): Promise<string[]> {
  // Without a token nothing is ever pushed.
  if (!forge || !hasCredentials(config)) return [];
  try {
    const branch = config.boardBranch ?? config.base ?? (await forge.defaultBranch());
    if (!(await forge.isProtected(branch))) return [];
    return [
      `${branch} is protected, so writes to the board may be refused. Set board.branch to a branch that the token may push to.`,
    ];
  } catch (error) {
    if (isProblem(error)) return [];
    throw error;
  }
}

/** Throws if the forge cannot be read. */
export async function readPushRules(config: RepoConfig, forge: Forge): Promise<PushFindings> {
  const base = config.base ?? (await forge.defaultBranch());
  const board = config.boardBranch ?? base;
  const faults: string[] = [];
  const warnings = await boardWarnings(config, forge);

  if (forge.mayPushWorkflows) {
    const mayPush = await forge.mayPushWorkflows();
    const pushes = "a push that changes a file in .github/workflows";
    if (mayPush === false) faults.push(`GitHub will refuse ${pushes}. ${WORKFLOW_REMEDY}`);
    if (mayPush === undefined)
      warnings.push(
        `GitHub does not say whether this token has the write access to Workflows that ${pushes} needs.`,
      );
  }

  for (const branch of new Set([board, base])) {
    const isRequired = await forge.requiresSignatures(branch);
    if (isRequired === undefined)
      warnings.push(
        `The forge does not tell this token whether ${branch} takes unsigned commits, as Branchyard's are.`,
      );
    if (!isRequired) continue;
    const rule = `${branch} takes only signed commits`;
    if (branch === board)
      faults.push(`${rule}, so writes to the board will be refused. ${UNSIGNED_BOARD_REMEDY}`);
    if (branch === base)
      warnings.push(
        `${rule}, and a phase's are unsigned. Land each phase as one squashed commit that is signed.`,
      );
  }
  return { faults, warnings };
}
