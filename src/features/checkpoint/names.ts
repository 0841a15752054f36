/** The names that checkpoints use in git. Commit subjects and branch names follow the lernie project's format. */

export const COMPACTOR_ROLE = "compactor";

const AGENT_PREFIX = "agents/";
const ROOT_ROLE = "root";
const FOUNDING = /^(?:step 001: dispatch|dispatch: ([^[\]]+)) \[(.+)\]$/s;
const COMPACTION = /^compaction (?:base|merge) \[/;

/** What a commit's subject marks it as: the founding commit that starts an agent's history, or a landed compaction. */
export type Landmark = { readonly agentId: string; readonly role: string } | "compaction";

export function landmarkOf(subject: string): Landmark | undefined {
  if (COMPACTION.test(subject)) return "compaction";
  const [, role = ROOT_ROLE, agentId] = FOUNDING.exec(subject) ?? [];
  return agentId === undefined ? undefined : { agentId, role };
}

/** Returns the subject of an agent's founding commit. An agent that no other agent started has no role. */
export function foundingSubject(agentId: string, role?: string): string {
  return role ? `dispatch: ${role} [${agentId}]` : `step 001: dispatch [${agentId}]`;
}

/** Returns the subject of the commit that a compaction lands as. */
export function compactionSubject(compactor: string): string {
  return `compaction base [${compactor}]`;
}

/** Returns the branch that an agent works on unless it names another. */
export function defaultAgentBranch(agentId: string): string {
  return AGENT_PREFIX + agentId;
}

/** Returns the agent whose default branch this is. */
export function agentOfDefaultBranch(branch: string): string | undefined {
  return branch.startsWith(AGENT_PREFIX) ? branch.slice(AGENT_PREFIX.length) : undefined;
}

/** Returns the prefix of the refs that keep the tips which compactions have replaced on a branch. */
export function backupRefPrefix(branch: string): string {
  return `refs/branchyard/backup/${branch}/`;
}
