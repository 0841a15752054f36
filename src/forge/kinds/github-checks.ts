/** GitHub's check runs. Each event starts a suite of its own, and a commit lists the runs of all its suites. */
import { z } from "zod";
import { groupBy } from "../../util/collections.ts";
import type { ListedCheck } from "../current-checks.ts";
import type { Check } from "../forge.ts";

const ACTIONS_APP = "github-actions";

const CONCLUSIONS = new Map<string, Check["state"]>([
  ["success", "success"],
  ["neutral", "success"],
  ["skipped", "skipped"],
  ["cancelled", "cancelled"],
]);

const CheckRun = z.object({
  id: z.int().default(0),
  name: z.string(),
  status: z.string(),
  conclusion: z.string().nullish(),
  html_url: z.string().nullish(),
  app: z.object({ slug: z.string().nullish() }).nullish(),
  check_suite: z.object({ id: z.int() }).nullish(),
});

export type CheckRun = z.infer<typeof CheckRun>;

export const CheckRuns = z.object({ check_runs: z.array(CheckRun) }).transform((page) => page.check_runs);

/** Pairs of a suite's id and its workflow's id. */
export const SuiteWorkflows = z
  .object({ workflow_runs: z.array(z.object({ check_suite_id: z.int().nullish(), workflow_id: z.int() })) })
  .transform((page) => page.workflow_runs.map((run) => [run.check_suite_id, run.workflow_id] as const));

/** `workflowOf` gives the workflow of each suite, where that is known. */
export function listCheckRuns(
  runs: readonly CheckRun[],
  workflowOf: ReadonlyMap<unknown, number> = new Map(),
): ListedCheck[] {
  return newestFirst(runs).map((run) => ({
    name: run.name,
    state: stateOf(run),
    url: run.html_url ?? undefined,
    service: (run.app?.slug !== ACTIONS_APP && run.app?.slug) || undefined,
    origin: workflowOf.get(run.check_suite?.id)?.toString(),
  }));
}

/** Whether a job that failed or still runs has a newer namesake, which replaces it only if both are of one workflow. */
export function dependsOnWorkflows(runs: readonly CheckRun[]): boolean {
  const jobs = newestFirst(runs).filter(({ app }) => app?.slug === ACTIONS_APP);
  return [...groupBy(jobs, ({ name }) => name).values()].some((namesakes) =>
    namesakes
      .map(stateOf)
      .filter((state) => state !== "skipped" && state !== "cancelled")
      .some((state, index) => index > 0 && state !== "success"),
  );
}

function newestFirst(runs: readonly CheckRun[]): CheckRun[] {
  return runs.toSorted((a, b) => b.id - a.id);
}

function stateOf({ status, conclusion }: CheckRun): Check["state"] {
  return status === "completed" ? (CONCLUSIONS.get(conclusion ?? "") ?? "failure") : "pending";
}
