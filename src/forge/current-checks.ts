/** Picks the results that count from all that a forge lists for one commit. */
import { groupBy } from "../util/collections.ts";
import type { Check } from "./forge.ts";

export interface ListedCheck extends Check {
  /** Tells apart checks that only share their name, such as the jobs `build` of two workflows. */
  readonly origin?: string;
}

/** Whether this is the name of a status that Branchyard itself writes, which says nothing about the project's tests. */
export function isOwnCheck(name: string): boolean {
  return name.startsWith("branchyard/");
}

/**
 * Returns the newest result of each check. A run that was skipped or cancelled has found nothing out, so it never
 * hides one that has, and a cancelled run yields to any other of its name.
 */
export function currentChecks(newestFirst: readonly ListedCheck[]): Check[] {
  const theirs = newestFirst.filter(({ name }) => !isOwnCheck(name));
  const byName = groupBy(theirs, ({ name, service }) => JSON.stringify([name, service]));
  return [...byName.values()].flatMap((runs) => {
    const ran = runs.filter(({ state }) => state !== "skipped" && state !== "cancelled");
    const current =
      ran.length > 0
        ? [...groupBy(ran, ({ origin }) => origin).values()].map(([newest]) => newest)
        : [runs.find(({ state }) => state === "skipped") ?? runs[0]];
    return current.map(({ origin, ...check }) => check);
  });
}
