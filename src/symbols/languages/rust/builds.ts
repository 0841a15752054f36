/** Tells whether `cfg` conditions hold in the usual builds of a package. */
import type { CargoFeatures } from "./manifest.ts";

export interface Build {
  /** How a person would speak of it, such as "the default build". */
  readonly name: string;
  readonly isTest: boolean;
  /** The features that are on. An optional dependency is among them as `dep:name`. */
  readonly features: ReadonlySet<string>;
  /** Set if neither a build script nor Cargo's configuration can turn on a name such as `fuzzing`. */
  readonly hasNoFlags?: boolean;
}

/** The names without a value that the compiler may set. One that starts with `cfg_` is a macro around the item. */
const MAY_BE_SET =
  /^(cfg_\w+|debug_assertions|overflow_checks|proc_macro|target_\w+|true|ub_checks|unix|windows)$/;

/** Returns the build with some features, and with all that those turn on. */
export function buildWith(name: string, settings: CargoFeatures, wanted: readonly string[]): Build {
  const enables = new Map(settings.features);
  const features = new Set(wanted);
  for (const feature of features) for (const other of enables.get(feature) ?? []) features.add(other);
  return { name, isTest: false, features };
}

export function withTests(build: Build): Build {
  return { ...build, name: `${build.name} with its tests`, isTest: true };
}

/**
 * Returns the builds with all features and with none. Tests with no features are left out, since many packages that build
 * without a feature are only ever tested with it.
 */
export function extremeBuilds(settings: CargoFeatures): Build[] {
  const all = settings.features.map(([feature]) => feature);
  const fullest = buildWith("the build with all features", settings, all);
  return [fullest, withTests(fullest), buildWith("the build with no features", settings, [])];
}

/** It is `undefined` where the answer depends on something else, such as the platform. */
type Truth = boolean | undefined;

/** Whether all the conditions hold. They are spelled without spaces, as in `not(feature="std")`. */
export function holdIn(build: Build, conditions: readonly string[] = []): Truth {
  return evaluate(conditions, (option) => isSet(build, option));
}

/** Whether the conditions need a feature that the package does not have. */
export function needLackingFeature({ features }: CargoFeatures, conditions: readonly string[]): boolean {
  const isLacking = (feature?: string): boolean => !!feature && !features.some(([name]) => name === feature);
  return evaluate(conditions, (option) => (isLacking(featureOf(option)) ? false : undefined)) === false;
}

function featureOf(option: string): string | undefined {
  return /^feature="([^"]*)"$/.exec(option)?.[1];
}

function evaluate(conditions: readonly string[], truthOf: (option: string) => Truth): Truth {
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
    } else operands.push(truthOf(token));
  }
  return open.length === 0 ? combine("all(", operands) : undefined;
}

function isSet({ isTest, features, hasNoFlags }: Build, option: string): Truth {
  if (option === "test") return isTest;
  const feature = featureOf(option);
  if (feature !== undefined) return features.has(feature);
  return hasNoFlags && /^\w+$/.test(option) && !MAY_BE_SET.test(option) ? false : undefined;
}

function combine(operator: string, operands: readonly Truth[]): Truth {
  const ifSure = (truth: boolean): Truth => (operands.includes(undefined) ? undefined : truth);
  if (operator === "not(") return ifSure(!operands[0]);
  if (operator === "any(") return operands.includes(true) || ifSure(false);
  return operator === "all(" ? !operands.includes(false) && ifSure(true) : undefined;
}
