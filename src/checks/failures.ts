/** Finds out why a commit's checks failed, in few enough words for a person or an agent to read. */

import type { Check } from "../forge/forge.ts";
import { keepProblem } from "../util/problem.ts";

const EXCERPT_CHARACTERS_MAX = 4000;
const LINES_AFTER_FAILURE = 8;
const FAILURES_READ_MAX = 3;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes start with one
const COLOUR_CODE = /\x1b\[[\d;?]*[A-Za-z]/g;
const TIME_STAMP = /^\d{4}-\d\d-\d\dT[\d:.]+Z /gm;
const SIGN_OF_FAILURE =
  /\b(?:errors?|fail(?:s|ed|ures?)?|panic(?:ked)?|exception|exit code [1-9])\b|[\u2717\u2716\u00d7]/i;

export interface CheckFailure {
  readonly name: string;
  readonly url?: string;
  /** The part of its log that shows the failure. It is anybody's text. */
  readonly log?: string;
}

/** Returns the failures of those names. A log that cannot be read is left out. */
export async function readFailures(
  checks: readonly Check[],
  names: readonly string[],
  readLog: (check: Check) => Promise<string | undefined>,
): Promise<CheckFailure[]> {
  const failures: CheckFailure[] = [];
  for (const check of checks.filter(({ name, state }) => state !== "success" && names.includes(name))) {
    const isRead = failures.length < FAILURES_READ_MAX;
    const whole = isRead ? await readLog(check).catch((error) => void keepProblem(error)) : undefined;
    const log = isRead ? excerptOf(whole ?? check.log ?? "") : "";
    failures.push({ name: check.name, url: check.url, log: log || undefined });
  }
  return failures;
}

/** Returns the lines up to the last sign of a failure, and a few after it. What follows is a job's clean-up. */
export function excerptOf(log: string): string {
  const lines = log
    .replace(COLOUR_CODE, "")
    .replace(TIME_STAMP, "")
    .trimEnd()
    .split(/\r\n?|\n/);
  const last = lines.findLastIndex((line) => SIGN_OF_FAILURE.test(line));
  const text = (last < 0 ? lines : lines.slice(0, last + 1 + LINES_AFTER_FAILURE)).join("\n");
  return text.length > EXCERPT_CHARACTERS_MAX
    ? `…${text.slice(-EXCERPT_CHARACTERS_MAX).toWellFormed()}`
    : text;
}

/** Returns the results of the same jobs on another commit. Gitea Actions adds the event to a job's name. */
export function sameJobs(names: readonly string[], checks: readonly Check[]): Check[] {
  const job = (name: string): string => name.replace(/ \((?:push|pull_request)\)$/, "");
  const jobs = new Set(names.map(job));
  return checks.filter(({ name }) => jobs.has(job(name)));
}

/** Returns those of the names that have failed on another commit too. */
export function failedToo(names: readonly string[], checks: readonly Check[]): string[] {
  return names.filter((name) => sameJobs([name], checks).some(({ state }) => state === "failure"));
}
