/** The subjects of the commits that a checkpoint clock runs from, as the lernie project writes them. */

export const COMPACTOR_ROLE = "compactor";

const AGENT_PREFIX = "agents/";
const ROOT_ROLE = "root";
const FOUNDING = /^(?:step 001: dispatch|dispatch: ([^[\]]+)) \[(.+)\]$/s;
const COMPACTION = /^compaction (?:base|merge) \[/;

/** A founding commit, or a landed compaction. */
export type Landmark = { readonly agentId: string; readonly role: string } | "compaction";

export function landmarkOf(subject: string): Landmark | undefined {
  if (COMPACTION.test(subject)) return "compaction";
  const [, role = ROOT_ROLE, agentId] = FOUNDING.exec(subject) ?? [];
  return agentId === undefined ? undefined : { agentId, role };
}

/** Without a role, that of an agent which has no parent. */
export function foundingSubject(agentId: string, role?: string): string {
  return role ? `dispatch: ${role} [${agentId}]` : `step 001: dispatch [${agentId}]`;
}

export function baseSubject(compactor: string): string {
  return `compaction base [${compactor}]`;
}

export function usualBranch(agentId: string): string {
  return AGENT_PREFIX + agentId;
}

/** The agent whose usual branch this is. */
export function usualAgent(branch: string): string | undefined {
  return branch.startsWith(AGENT_PREFIX) ? branch.slice(AGENT_PREFIX.length) : undefined;
}

/** Where the tips that compaction has replaced on a branch are kept. */
export function backupFolder(branch: string): string {
  return `refs/branchyard/backup/${branch}/`;
}
