import type { Notice } from "./message.ts";

/** An inbox entry that nobody has acknowledged, and that Branchyard has not closed. */
export type OpenEntry = Pick<Notice, "key" | "kind" | "causes">;

/** Returns the entries that name their causes, and of whose causes none is among those that still stand. */
export function entriesWithoutCause(
  entries: readonly OpenEntry[],
  standing: ReadonlySet<string>,
): OpenEntry[] {
  return entries.filter(({ causes }) => causes && !causes.some((cause) => standing.has(cause)));
}
