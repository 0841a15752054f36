/** Has a second judge look at the pairs that have a finding, and that the first judge calls harmless. */
import type { Judge } from "../judge.ts";
import { type CaseSet, isBreak } from "./case-set.ts";
import type { Scored } from "./score.ts";

/** Returns the case with the errors that only its merge has. The judge must get through each side alone. */
export async function judgeAgain({ git }: CaseSet, judge: Judge, one: Scored): Promise<Scored> {
  const findings = one.views.flat();
  if (isBreak(one) || findings.length === 0) return one;
  const sides = [`${one.id}/left`, `${one.id}/right`] as const;
  const [{ tree }] = git.mergeAll([sides]);
  // The last place of a finding is that of the use.
  const paths = findings.map(({ locations }) => locations[locations.length - 1].path);
  const verdicts = judge.focusedOn([...new Set(paths)]);
  for (const side of sides) if (!(await verdicts.isWhollyChecked(side))) return { ...one, secondErrors: [] };
  return { ...one, secondErrors: await verdicts.newErrors(tree, ...sides) };
}
