/** The keys of notices that one feature files and another looks up. They are stored, so they must not change. */

/** The key of the request for a verdict on a plan. `verdicts` counts the session's earlier verdicts. */
export function planNoticeKey(session: string, verdicts: number, digest: string): string {
  return `plan ${session} ${verdicts} ${digest}`;
}

/** Returns the session of a request for a verdict, or `undefined` for any other key. */
export function sessionOfNotice(key: string): string | undefined {
  return /^plan (.+) \d+ \w+$/s.exec(key)?.[1];
}

/** The key of a phase's notice. `occasion` tells it from the phase's others of the same kind. */
export function phaseNoticeKey(kind: string, phase: string, occasion: string | number): string {
  return `${kind} ${phase} ${occasion}`;
}

/** The key of a halt. `entry` is the halt's index in the phase's log. */
export function haltNoticeKey(phase: string, entry: number): string {
  return phaseNoticeKey("halt", phase, entry);
}

/** The key of red checks on a commit of a finished phase. */
export function checksNoticeKey(phase: string, sha: string): string {
  return phaseNoticeKey("checks", phase, sha);
}

/** Returns the phase that filed a notice, or `undefined` for any other key. */
export function phaseOfNotice(key: string): string | undefined {
  return /^(?!plan |collision |compaction |heartbeat )\S+ (\d+) /.exec(key)?.[1];
}

/** The key of a conflict that one compaction met. */
export function compactionNoticeKey(compactor: string): string {
  return `compaction ${compactor}`;
}

/** The key of a conflict that every compaction of a branch will meet while it has this origin. */
export function lastingCompactionNoticeKey(branch: string, origin: string): string {
  return `compaction ${branch} ${origin}`;
}

/** The key of the failures to compact a branch while it has this origin. */
export function failedCompactionNoticeKey(branch: string, origin: string): string {
  return `compaction failed ${branch} ${origin}`;
}

/** Returns the first word of a key, which says what filed the notice, such as `collision` or `heartbeat`. */
export function sourceOfNotice(key: string): string {
  return key.split(" ", 1)[0];
}
