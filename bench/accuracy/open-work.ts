/** Checks the findings on a repository's real branches against the compiler, and looks for missed breaks. */
import type { Finding, Report } from "../../src/analysis/report/schema.ts";
import { BASE } from "../layout.ts";
import type { Git } from "../oracle/git.ts";
import { conclude, printTable } from "../table.ts";
import { confirms, placedIn } from "./confirmation.ts";
import type { Judge } from "./judge.ts";

const UNKNOWN_SHARE_MAX = 0.1;

export interface OpenWorkOptions {
  /** The extensions of the files in the judge's language. */
  readonly extensions: readonly string[];
  /** Whether to compile only the merges that have a finding. */
  readonly findingsOnly?: boolean;
}

interface Merge {
  readonly name: string;
  readonly findings: readonly Finding[];
  /** The errors that the two sides cause together. It is unset when git cannot merge them. */
  readonly errors?: readonly string[];
}

export async function checkOpenWork(
  git: Git,
  judge: Judge,
  report: Report,
  options: OpenWorkOptions,
): Promise<void> {
  const land = (onto: string | undefined, branch: string | undefined): string | undefined => {
    if (!onto || !branch) return undefined;
    const [{ clean, tree }] = git.mergeAll([[onto, branch]]);
    return clean ? git.commitMerge(tree, onto, branch) : undefined;
  };
  const merges: Merge[] = [];
  const compile = async (name: string, findings: readonly Finding[], first?: string, second?: string) => {
    const merged = land(first, second);
    const errors = merged && first && second ? await judge.newErrors(merged, first, second) : undefined;
    merges.push({
      name,
      findings: merged ? findings.map((one) => placedIn(git, merged, one)) : findings,
      errors,
    });
  };
  if (!(await judge.isWhollyChecked(BASE)))
    console.log(`The base has an error that may hide others: ${(await judge.errors(BASE))[0]}`);
  const open = report.branches.filter(({ landed }) => !landed);
  for (const { name, findings } of open)
    if (findings.length > 0 || !options.findingsOnly) await compile(name, findings, BASE, name);
  for (const { left, right, findings } of report.pairs)
    if (findings.length > 0)
      await compile(`${left} and ${right}`, findings, land(BASE, left), land(BASE, right));

  const unconfirmed = merges.flatMap(({ name, findings, errors }) =>
    findings
      .filter((finding) => !confirms(errors ?? [], finding))
      .map(
        ({ message }) =>
          `Not ${errors ? "confirmed" : "compiled, as git does not merge it"}, ${name}: ${message}`,
      ),
  );
  for (const { findings } of merges) for (const { message } of findings) console.log(message);
  const missed = merges.filter(({ findings, errors }) => errors?.length && findings.length === 0);
  for (const { name, errors } of missed) console.log(`No finding, ${name}: ${errors?.[0]}`);
  const order = report.order.land.reduce<string | undefined>(land, BASE);
  const orderErrors = order
    ? await judge.newErrors(order, BASE, ...report.order.land)
    : ["git does not merge it"];
  for (const error of orderErrors) console.log(`In the landing order: ${error}`);
  const unknown = report.branches.flatMap(({ name, unknown }) => {
    const gap = unknown.find(({ path }) => options.extensions.some((extension) => path.endsWith(extension)));
    return gap ? [`Unknown, ${name}: ${gap.path}: ${gap.why}`] : [];
  });
  for (const line of unknown) console.log(line);
  printTable([
    {
      Branches: report.branches.length,
      "Not landed": open.length,
      Complete: report.branches.filter(({ semanticEvidence }) => semanticEvidence === "complete").length,
      "Unknown in the language": unknown.length,
      Findings: merges.flatMap(({ findings }) => findings).length,
      "Not confirmed": unconfirmed.length,
      "Merges compiled": merges.filter(({ errors }) => errors).length,
      "Broken with no finding": missed.length,
      "New errors in the order": orderErrors.length,
    },
  ]);
  const tooManyUnknown = unknown.length > UNKNOWN_SHARE_MAX * report.branches.length;
  conclude([...unconfirmed, ...(tooManyUnknown ? ["More than one branch in ten is unknown."] : [])]);
}
