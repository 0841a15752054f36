import type { PhaseView } from "./view.ts";

/** Words how far a phase has come, as in "2 of 5 merged, 1 skipped". `verb` follows the first count. */
export function describeProgress(
  members: readonly Pick<PhaseView["members"][number], "status">[],
  verb = " merged",
): string {
  const [merged, skipped] = ["merged", "skipped"].map(
    (wanted) => members.filter(({ status }) => status === wanted).length,
  );
  return `${merged} of ${members.length}${verb}${skipped > 0 ? `, ${skipped} skipped` : ""}`;
}
