/** A branch that is left out of the analysis, and the reason. */
export interface Omission {
  readonly name: string;
  readonly why: string;
}

const UNRELATED = "It shares no history with";

/** Returns the omission of a branch that shares no history with the base. */
export function unrelatedOmission(name: string, base: string): Omission {
  return { name, why: `${UNRELATED} ${base}.` };
}

/**
 * Whether leaving this branch out may hide a conflict. That is so for every branch except one with a history
 * of its own, such as gh-pages, which can never be merged.
 */
export function mayHideConflict({ why }: Omission): boolean {
  return !why.startsWith(UNRELATED);
}
