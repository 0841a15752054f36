/** Which checks a commit must pass, and which results answer for them. */
import { isOwnCheck } from "../forge/current-checks.ts";
import { ANY_CHECK, type Check, type RequiredCheck } from "../forge/forge.ts";
import { globMatcher } from "../git/glob.ts";

const ALTERNATIVES_MAX = 256;

/** The forge's list stands in where the setting is empty. */
export function requiredChecks(
  setting: readonly string[],
  fromForge: readonly RequiredCheck[] = [],
): RequiredCheck[] {
  const required = setting.length > 0 ? setting.map((name) => ({ name })) : fromForge;
  return required.filter(({ name }) => !isOwnCheck(name));
}

export function resultsFor({ name, isPattern }: RequiredCheck, checks: readonly Check[]): Check[] {
  // A slash is an ordinary character in these patterns, so it is hidden from git's matcher.
  const flat = (text: string): string => text.replaceAll("/", "\0");
  const matchers = isPattern ? alternativesOf(flat(name)).map(globMatcher) : [];
  return checks.filter((check) => check.name === name || matchers.some((test) => test(flat(check.name))));
}

export function isAnyCheck({ name, isPattern }: RequiredCheck): boolean {
  return !!isPattern && name === ANY_CHECK.name;
}

/** Returns the words for a required check in a sentence such as "waiting for lint". */
export function labelOf(required: RequiredCheck): string {
  return isAnyCheck(required) ? "CI" : required.name;
}

/** Spells out each `{a,b}` of a pattern. */
function alternativesOf(pattern: string): string[] {
  const [head, ...groupsAndTails] = pattern.split(/\{([^{}]*)\}/);
  return groupsAndTails.reduce(
    (starts, part, index) => {
      const ends = index % 2 === 0 ? part.split(",") : [part];
      return starts.flatMap((start) => ends.map((end) => start + end)).slice(0, ALTERNATIVES_MAX);
    },
    [head],
  );
}
