/** Groups a report's branches by step, under the titles that the terminal, the Markdown and the dashboard share. */
import { compareText, groupBy } from "../../util/collections.ts";
import { count } from "../../util/wording.ts";
import type { NextStep, Report, ReportBranch } from "../report/schema.ts";

/** In reading order: what can land, then what needs a person, and then what needs nobody. */
export const STEP_WORDS = {
  land: { title: "Land", counted: "can land" },
  fix: { title: "Fix", counted: "to fix" },
  update: { title: "Update", counted: "to update" },
  choose: { title: "Choose", counted: "to choose from" },
  review: { title: "Review", counted: "to review" },
  inspect: { title: "Inspect", counted: "to inspect" },
  wait: { title: "Wait", counted: "waiting" },
  duplicate: { title: "Duplicates", counted: "duplicated" },
  landed: { title: "Landed", counted: "landed" },
} as const satisfies Record<NextStep["step"], object>;

export interface StepGroup {
  readonly step: NextStep["step"];
  readonly title: string;
  /** What follows the number of its branches, as in `3 to fix`. */
  readonly counted: string;
  /** Those that can land are in the landing order. In the other groups, the newest comes first. */
  readonly branches: readonly ReportBranch[];
}

/** Returns the groups that have a branch. */
export function groupByStep({ branches, order }: Pick<Report, "branches" | "order">): StepGroup[] {
  const places = new Map(order.land.map((name, index) => [name, index]));
  const place = ({ name, next }: ReportBranch): number =>
    next.step === "land" ? (places.get(name) ?? 0) : 0;
  const sorted = branches.toSorted(
    (a, b) => place(a) - place(b) || compareText(b.committedAt, a.committedAt),
  );
  const groups = groupBy(sorted, ({ next }) => next.step);
  return (Object.keys(STEP_WORDS) as NextStep["step"][]).flatMap((step) => {
    const branches = groups.get(step);
    return branches ? { step, ...STEP_WORDS[step], branches } : [];
  });
}

/** Sums up a report, as in `12 branches: 5 can land, 4 to update, 3 landed`. */
export function headline(report: Report): string {
  const parts = groupByStep(report).map(({ branches, counted }) => `${branches.length} ${counted}`);
  if (report.omitted.length > 0) parts.push(`${report.omitted.length} more omitted`);
  const total = count(report.branches.length, "branch", "branches");
  return parts.length > 0 ? `${total}: ${parts.join(", ")}` : total;
}

/** Returns the title and author of the branch's pull request, or else those of its commit. */
export function titleOf({ pulls, subject, author }: ReportBranch): { title: string; author: string } {
  return pulls[0] ?? { title: subject, author };
}

export function isFromFork({ name, pullRequests }: Pick<ReportBranch, "name" | "pullRequests">): boolean {
  return pullRequests.some((number) => name === `pull/${number}`);
}

/** Returns what can be queued in one act: the landing order, as far as it is ready. A fork needs a look of its own. */
export function queueable({
  branches,
  order,
}: Pick<Report, "branches" | "order">): { name: string; headSha: string }[] {
  const taken = new Map<string, string>();
  for (const name of order.land) {
    const branch = branches.find((each) => each.name === name);
    if (!branch || isFromFork(branch)) continue;
    const { step, with: below } = branch.next;
    const isStacked = step === "wait" && below.length > 0 && below.every((other) => taken.has(other));
    if (step === "land" || isStacked) taken.set(name, branch.headSha);
  }
  return [...taken].map(([name, headSha]) => ({ name, headSha }));
}
