/** Checks the service's evidence and report against what native git makes of the same branches. */

import type { Report } from "../../src/analysis/report/schema.ts";
import type { Candidate, Evidence, TextualMerge } from "../../src/t2c/evidence.ts";
import type { Git, GitMerge } from "./git.ts";

interface Side {
  readonly candidate: Candidate;
  readonly merge: GitMerge;
  readonly landed: boolean;
  /** The paths that landing it changes, with those that conflict. */
  readonly touched: readonly string[];
  /** A commit of its merge into the base, if that is clean. */
  readonly landing?: string;
}

export interface Comparison {
  readonly disagreements: string[];
  /** The branches for which the service said `unknown`, with a reason, where git has a verdict. */
  readonly withheld: string[];
  readonly counts: Record<string, number>;
}

export function comparePortfolio(git: Git, evidence: Evidence, report: Report): Comparison {
  const result: Comparison = { disagreements: [], withheld: [], counts: {} };
  const check = (what: string, actual: unknown, expected: unknown): void => {
    const [a, b] = [actual, expected].map((value) => JSON.stringify(value));
    if (a !== b) result.disagreements.push(`${what}: ${a}, and git says ${b}`);
  };
  const tally = (what: string): void => {
    result.counts[what] = (result.counts[what] ?? 0) + 1;
  };
  const base = report.base.name;
  const merges = git.mergeAll(
    evidence.candidates.map(({ name }) => [base, name]),
    base,
  );
  const sides = new Map<string, Side>();
  for (const [index, candidate] of evidence.candidates.entries()) {
    const { name, mergeBaseSha, aheadBy, behindBy, patchId, baseTextualMerge } = candidate;
    const described = report.branches.find((branch) => branch.name === name);
    if (!described) throw new Error(`The report lacks ${name}`);
    const { landed, baseConflicts } = described;
    const merge = merges[index];
    const idle = merge.clean && merge.tree === evidence.base.treeSha;
    check(`${name} merge base`, mergeBaseSha, git.run(["merge-base", base, name]));
    check(
      `${name} counts`,
      `${behindBy}\t${aheadBy}`,
      git.run(["rev-list", "--count", "--left-right", `${base}...${name}`]),
    );
    if (patchId !== null) check(`${name} patch id`, patchId, git.patchId(mergeBaseSha, name));
    if (baseTextualMerge === "unknown") {
      result.withheld.push(name);
      continue;
    }
    check(`${name} into ${base}`, baseTextualMerge, merge.clean ? "clean" : "conflict");
    if (merge.paths.length > 0) check(`${name} conflicts`, baseConflicts.map(asBytes).sort(), merge.paths);
    check(`${name} changes nothing`, landed !== null && landed.by !== "patch-id", idle);
    if (landed?.by === "patch-id")
      check(
        `${name} was picked`,
        true,
        git.patchIdsOf(`${name}..${base}`).includes(git.patchId(mergeBaseSha, name) ?? ""),
      );
    tally(
      idle
        ? "branches that change nothing"
        : merge.clean
          ? "clean branches"
          : "branches that conflict with the base",
    );
    const span = merge.clean ? [base, merge.tree] : [mergeBaseSha, name];
    const touched = [...git.changedPaths(span[0], span[1]), ...baseConflicts.map(asBytes)];
    const landing = merge.clean ? git.commitMerge(merge.tree, base, name) : undefined;
    sides.set(name, { candidate, merge, landed: landed !== null, touched, landing });
  }

  const open = [...sides.values()].filter(({ landed }) => !landed);
  const ordered = open.flatMap((first) =>
    first.landing ? open.filter((second) => second !== first).map((second) => [first, second]) : [],
  );
  const answers = git.mergeWithAttributes(
    ordered.map(([first, second]) => [first.landing ?? "", second.candidate.name]),
  );
  const after = new Map(
    ordered.map(([first, second], index) => [
      `${first.candidate.name} ${second.candidate.name}`,
      answers[index],
    ]),
  );
  for (const pair of evidence.pairs) {
    const [left, right] = [sides.get(pair.left), sides.get(pair.right)];
    const expected =
      left &&
      right &&
      expectedPair(left, right, [
        after.get(`${pair.left} ${pair.right}`),
        after.get(`${pair.right} ${pair.left}`),
      ]);
    if (!expected) continue;
    const label = `${pair.left} with ${pair.right}`;
    check(label, pair.textualMerge, expected.verdict);
    tally(`${expected.verdict} pairs`);
    const listed = report.pairs.find((other) => other.left === pair.left && other.right === pair.right);
    // Git names a file that it moves aside after the side that it came from, which here is a commit id.
    const plain = (paths: readonly string[]): string[] =>
      [...new Set(paths.map((path) => path.replace(/~[^/]*$/, "")))].sort();
    if (expected.paths.length > 0)
      check(`${label} paths`, plain(listed?.paths.map(asBytes) ?? []), plain(expected.paths));
  }
  check("the landing order", report.order.treeSha, landInOrder(git, base, report.order.land));
  return result;
}

/**
 * Returns the verdict that the portfolio's specification gives for git's merges in both orders, or `undefined`
 * if git crashed.
 */
function expectedPair(
  left: Side,
  right: Side,
  merges: readonly (GitMerge | undefined)[],
): { verdict: TextualMerge; paths: string[] } | undefined {
  if (left.landed || right.landed) return { verdict: "clean", paths: [] };
  const clean = [left, right].filter(({ merge }) => merge.clean);
  if (clean.length === 0)
    return { verdict: overlap(left.touched, right.touched) ? "unknown" : "clean", paths: [] };
  const made = merges.filter((merge) => merge !== undefined);
  if (made.length < clean.length) return undefined;
  const stuck = [left, right].find(({ merge }) => !merge.clean);
  const known = new Set(stuck?.merge.paths.map((path) => path.replace(/~[^/]*$/, "")));
  const paths = made
    .flatMap((merge) => merge.paths)
    .filter((path) => !known.has(path.replace(/~[^/]*$/, "")));
  const [a, b] = [left.candidate, right.candidate];
  if (stuck ? paths.length > 0 : made.some((merge) => !merge.clean)) {
    const twins = a.treeSha === b.treeSha || (a.patchId !== null && a.patchId === b.patchId);
    return twins ? { verdict: "unknown", paths: [] } : { verdict: "conflict", paths };
  }
  return { verdict: stuck && overlap(clean[0].touched, stuck.merge.paths) ? "unknown" : "clean", paths: [] };
}

function overlap(some: readonly string[], others: readonly string[]): boolean {
  return some.some((a) => others.some((b) => a === b || a.startsWith(`${b}/`) || b.startsWith(`${a}/`)));
}

/** Merges the branches in order. Returns the final tree, or words that name the first branch that conflicts. */
export function landInOrder(git: Git, base: string, names: readonly string[]): string {
  let tip = base;
  for (const name of names) {
    const [merge] = git.mergeAll([[tip, name]], tip);
    if (!merge.clean) return `a conflict at ${name}`;
    tip = git.commitMerge(merge.tree, tip, name);
  }
  return git.run(["rev-parse", `${tip}^{tree}`]);
}

/** Converts a path from the API to one character for each byte. A path that is not UTF-8 comes in git's quotes. */
function asBytes(path: string): string {
  if (!/^".*\\[23][0-7]{2}.*"$/s.test(path)) return Buffer.from(path).toString("latin1");
  const unescaped = (_: string, code: string): string =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : JSON.parse(`"\\${code}"`);
  return path.slice(1, -1).replace(/\\([0-7]{3}|.)/g, unescaped);
}
