/** The keys of notices that one feature files and another looks up. They are stored, so they must not change. */

/** The key of the request for a verdict on a plan. `verdicts` counts the session's earlier verdicts. */
export function planNoticeKey(session: string, verdicts: number, digest: string): string {
  return `plan ${session} ${verdicts} ${digest}`;
}
