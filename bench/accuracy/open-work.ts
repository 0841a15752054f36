/** Checks the findings on a repository's real branches against the compiler, and looks for missed breaks. */
import type { Finding, Report } from "../../src/analysis/report/schema.ts";
import { BASE } from "../layout.ts";
import type { Git } from "../oracle/git.ts";
import { conclude, printTable } from "../table.ts";
import type { Judge } from "./judge.ts";

export function checkOpenWork(git: Git, judge: Judge, report: Report): void {
  const land = (onto: string, branch: string): string | undefined => {
    const [{ clean, tree }] = git.mergeAll([[onto, branch]]);
    return clean ? git.commitMerge(tree, onto, branch) : undefined;
  };
  /** Returns the errors that the two cause together, or `undefined` when git cannot merge them. */
  const errorsOf = (first: string | undefined, second: string | undefined): string[] | undefined => {
    const merged = first && second && land(first, second);
    return merged ? judge.newErrors(merged, first, second) : undefined;
  };
  const open = report.branches.filter(({ landed }) => !landed);
  const merges = [
    ...open.map(({ name, findings }) => ({ name, findings, errors: errorsOf(BASE, name) })),
    ...report.pairs
      .filter(({ findings }) => findings.length > 0)
      .map(({ left, right, findings }) => ({
        name: `${left} and ${right}`,
        findings,
        errors: errorsOf(land(BASE, left), land(BASE, right)),
      })),
  ];
  const unconfirmed = merges.flatMap(({ name, findings, errors = [] }) =>
    findings
      .filter((finding) => !confirms(errors, finding))
      .map(({ message }) => `Not confirmed, ${name}: ${message}`),
  );
  for (const { findings } of merges) for (const { message } of findings) console.log(message);
  const missed = merges.filter(({ findings, errors }) => errors?.length && findings.length === 0);
  for (const { name, errors } of missed) console.log(`No finding, ${name}: ${errors?.[0]}`);
  const order = report.order.land.reduce<string | undefined>((onto, name) => onto && land(onto, name), BASE);
  const orderErrors = order ? judge.newErrors(order, BASE, ...report.order.land) : ["git does not merge it"];
  for (const error of orderErrors) console.log(`In the landing order: ${error}`);
  printTable([
    {
      Branches: report.branches.length,
      Complete: report.branches.filter(({ semanticEvidence }) => semanticEvidence === "complete").length,
      Findings: merges.flatMap(({ findings }) => findings).length,
      "Not confirmed": unconfirmed.length,
      "Merges compiled": merges.filter(({ errors }) => errors).length,
      "Broken with no finding": missed.length,
      "New errors in the order": orderErrors.length,
    },
  ]);
  conclude(unconfirmed);
}

function confirms(errors: readonly string[], { locations }: Finding): boolean {
  return errors.some((error) => locations.some(({ path }) => error.startsWith(path)));
}
