/** A branch that is not compared, and the reason. */
export interface Omission {
  readonly name: string;
  readonly why: string;
}

const UNRELATED = "It shares no history with";

export function unrelated(name: string, base: string): Omission {
  return { name, why: `${UNRELATED} ${base}.` };
}

/** A branch with a history of its own, such as gh-pages, can never be merged. Leaving out any other may hide a conflict. */
export function mayHideConflict({ why }: Omission): boolean {
  return !why.startsWith(UNRELATED);
}
