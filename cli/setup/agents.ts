/** The agents that `branchyard init` can set up. */
export const SETUP_AGENTS = ["claude", "codex", "opencode"] as const;
