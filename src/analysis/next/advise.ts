/** Completes a report with each branch's next step, and with the choices between branches. It is pure and quick. */
import { groupBy } from "../../util/collections.ts";
import type { GitReport } from "../report/git-report.ts";
import { type Readiness, readinessOf } from "../report/readiness.ts";
import type { Choice, NextStep, Report } from "../report/schema.ts";
import { isConflict } from "../report/wording.ts";
import { findChoices } from "./choices.ts";
import { landedStep, nextStep, type StepFacts } from "./next-step.ts";

export function advise(gitReport: GitReport, readiness: Readiness): Report {
  const { constraints: _, ...report } = gitReport;
  const steps = new Map(factsOf(gitReport, readiness).map((facts) => [facts, nextStep(facts)]));
  const withStep = (wanted: NextStep["step"]): StepFacts[] =>
    [...steps].flatMap(([facts, { step }]) => (step === wanted ? [facts] : []));
  const choices = findChoices(withStep("choose"), withStep("wait"), new Set(report.order.land));
  const stepOf = new Map([...steps].map(([{ branch }, next]) => [branch.name, next]));
  for (const [index, choice] of choices.entries())
    for (const name of choice.branches) {
      const next = stepOf.get(name);
      if (next) next.text += ` ${placeInChoice(name, choice, index + 1)}`;
    }
  const branches = report.branches.map((branch) => {
    const { checks, pulls } = readinessOf(readiness, branch.name);
    return { ...branch, next: stepOf.get(branch.name) ?? landedStep(branch), checks, pulls };
  });
  return { ...report, branches, choices };
}

/** Returns the names that `suggest=true` prefers. */
export function suggestedNames({ choices }: Pick<Report, "choices">): string[] {
  return choices.flatMap(({ suggestion }) => suggestion.prefer);
}

function factsOf(
  { base, branches, pairs, order, constraints }: GitReport,
  readiness: Readiness,
): StepFacts[] {
  const constraintsOf = new Map(constraints.map((entry) => [entry.name, entry]));
  const heldOf = new Map(order.held.map((held) => [held.name, held]));
  const awaitedBy = (name: string): string[] => {
    const held = heldOf.get(name);
    return held?.why === "waits_for" ? held.with : [];
  };
  const sides = pairs.filter(isConflict).flatMap((pair) => [
    { name: pair.left, other: pair.right, pair },
    { name: pair.right, other: pair.left, pair },
  ]);
  const sidesOf = groupBy(sides, ({ name }) => name);
  return branches.flatMap((branch) => {
    const own = constraintsOf.get(branch.name);
    if (!own) return [];
    const held = heldOf.get(branch.name);
    const rivals = new Set(held?.with);
    return {
      branch,
      base: base.name,
      constraints: own,
      held,
      deadlocked: awaitedBy(branch.name).filter((other) => awaitedBy(other).includes(branch.name)),
      land: order.land,
      conflicts: (sidesOf.get(branch.name) ?? [])
        .filter(({ other }) => rivals.has(other))
        .map(({ pair }) => pair),
      readiness: readinessOf(readiness, branch.name),
      hasForge: readiness.hasForge,
    };
  });
}

function placeInChoice(name: string, { suggestion }: Choice, number: number): string {
  return suggestion.prefer.includes(name)
    ? `It is in choice ${number}, and is suggested. Prefer it to put it in the landing order.`
    : `It is in choice ${number}. Prefer it, or update it once the other side has landed.`;
}
