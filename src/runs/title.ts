import type { RunView } from "./view.ts";
/** Says what a run is for, as in "Card 12, repair 2 (checks)". */
export function runTitle({
  kind,
  card,
  branch,
  repair,
}: Pick<RunView, "kind" | "card" | "branch" | "repair">): string {
  const subject = card ? `Card ${card}` : branch;
  const deed = repair
    ? `repair ${repair.attempt} (${repair.cause})`
    : { plan: "plan", compact: "compaction" }[kind as string];
  return deed ? `${subject}, ${deed}` : subject;
}

/** A run that has finished with an exit code other than 0 reads as failed. */
export function outcomeOf({
  state,
  exitCode,
}: Pick<RunView, "state" | "exitCode">): RunView["state"] | "failed" {
  return state === "finished" && exitCode !== 0 ? "failed" : state;
}
