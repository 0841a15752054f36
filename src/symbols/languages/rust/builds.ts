/** Tells whether `cfg` conditions hold in the few builds that every package has. */

export interface Build {
  readonly isTest: boolean;
  /** Whether it has all the features of the package, or else none. */
  readonly hasFeatures: boolean;
}

/** Tests with no features are left out, since many packages that build without `std` are only ever tested with it. */
export const BUILDS: readonly Build[] = [
  { isTest: false, hasFeatures: true },
  { isTest: true, hasFeatures: true },
  { isTest: false, hasFeatures: false },
];

/** It is `undefined` where the answer depends on something else, such as the platform. */
type Truth = boolean | undefined;

/** Whether all the conditions hold. They are spelled without spaces, as in `not(feature="std")`. */
export function holdIn(build: Build, conditions: readonly string[] = []): Truth {
  const tokens = conditions.join().match(/(?:"[^"]*"|[^(),"])+\(?|\)/g) ?? [];
  const open: { operator: string; operands: Truth[] }[] = [];
  let operands: Truth[] = [];
  for (const token of tokens) {
    if (token.endsWith("(")) {
      open.push({ operator: token, operands });
      operands = [];
    } else if (token === ")") {
      const outer = open.pop();
      if (!outer) return undefined;
      outer.operands.push(combine(outer.operator, operands));
      operands = outer.operands;
    } else if (token === "test") operands.push(build.isTest);
    else operands.push(/^feature="[^"]*"$/.test(token) ? build.hasFeatures : undefined);
  }
  return open.length === 0 ? combine("all(", operands) : undefined;
}

function combine(operator: string, operands: readonly Truth[]): Truth {
  const ifSure = (truth: boolean): Truth => (operands.includes(undefined) ? undefined : truth);
  if (operator === "not(") return ifSure(!operands[0]);
  if (operator === "any(") return operands.includes(true) || ifSure(false);
  return operator === "all(" ? !operands.includes(false) && ifSure(true) : undefined;
}
