/** Sums up, for the report, what the forge and the posted checks say of each branch. */
import { nameOfPull } from "../analysis/branches/pull-requests.ts";
import type { GitBranch, GitReport } from "../analysis/report/git-report.ts";
import type { BranchReadiness, Readiness } from "../analysis/report/readiness.ts";
import { isOwnCheck } from "../forge/current-checks.ts";
import type { Check, OpenPull, RequiredCheck } from "../forge/forge.ts";
import type { AskedHead, HeadFacts } from "../forge/readiness/heads.ts";
import type { AnswerOrReason } from "../forge/readiness/recent-answers.ts";
import type { Oid } from "../git/object.ts";
import { groupBy } from "../util/collections.ts";
import { judgeChecks } from "./judge.ts";
import type { CommitChecks } from "./read.ts";

export interface ReadinessSources {
  /** The setting `checks.required`. */
  readonly required: readonly string[];
  /** The open pull requests, or why they could not be listed. Unset if there is no forge. */
  readonly pulls: readonly OpenPull[] | string | undefined;
  /** This and `fromForge` answer in the order of their questions. */
  posted(shas: readonly Oid[]): Promise<(readonly Check[])[]>;
  fromForge(heads: readonly AskedHead[]): Promise<AnswerOrReason<HeadFacts>[]>;
  requiredByForge(base: string): Promise<AnswerOrReason<readonly RequiredCheck[]>>;
}

const NOT_ASKED = { why: "The forge is not asked about a branch that has landed." };

export async function readReadiness(
  { base, branches }: GitReport,
  sources: ReadinessSources,
): Promise<Readiness> {
  const { pulls, required } = sources;
  const hasForge = pulls !== undefined;
  const pullsByName = groupBy(typeof pulls === "object" ? pulls : [], nameOfPull);
  const headOf = ({ name, headSha }: GitBranch): AskedHead => ({
    sha: headSha,
    pulls: (pullsByName.get(name) ?? []).toSorted((a, b) => a.number - b.number),
  });
  // The base's own checks show what tests the project.
  const baseHead = { sha: base.sha, pulls: [] };
  const heads = new Map(branches.map((branch) => [branch, headOf(branch)]));
  const all = [baseHead, ...heads.values()];
  const isWorthAsking = ([{ landed }, { pulls }]: [GitBranch, AskedHead]): boolean =>
    !landed || pulls.length > 0;
  const worthAsking = [...heads].filter(isWorthAsking).map(([, head]) => head);
  const asked = typeof pulls === "object" && worthAsking.length > 0 ? [baseHead, ...worthAsking] : [];
  const isForBase = ({ pulls }: AskedHead): boolean => pulls.some((pull) => pull.base === base.name);
  const [posted, answers, rules] = await Promise.all([
    sources.posted(all.map(({ sha }) => sha)),
    sources.fromForge(asked),
    required.length === 0 && asked.some(isForBase) ? sources.requiredByForge(base.name) : { answer: [] },
  ]);

  const postedOf = new Map(
    all.map((head, index) => [head, posted[index].filter(({ name }) => !isOwnCheck(name))]),
  );
  const answerOf = new Map(asked.map((head, index) => [head, answers[index]]));
  const told = (head: AskedHead): AnswerOrReason<HeadFacts> =>
    !hasForge
      ? { answer: { checks: [], reviews: [] } }
      : (answerOf.get(head) ?? (typeof pulls === "string" ? { why: pulls } : NOT_ASKED));
  const commitOf = (head: AskedHead): CommitChecks => {
    const [facts, own] = [told(head), postedOf.get(head) ?? []];
    if ("why" in facts) return { checks: own, seenMs: 0, unreadable: facts.why };
    const commit = { checks: [...own, ...facts.answer.checks], seenMs: 0 };
    if (!isForBase(head)) return commit;
    return "why" in rules
      ? { ...commit, unreadable: rules.why }
      : { ...commit, requiredByForge: rules.answer };
  };
  const readinessOf = (head: AskedHead): BranchReadiness => ({
    // Required checks may start only once there is a pull request.
    ...sumUp(commitOf(head), commitOf(baseHead), hasForge && head.pulls.length === 0 ? [] : required),
    pulls: describePulls(head.pulls, told(head)),
  });
  return { hasForge, branches: new Map([...heads].map(([{ name }, head]) => [name, readinessOf(head)])) };
}

/** A report says how the checks stand at this moment, so it knows neither a grace period nor a timeout. */
function sumUp(
  commit: CommitChecks,
  base: CommitChecks,
  required: readonly string[],
): Omit<BranchReadiness, "pulls"> {
  const verdict = judgeChecks(commit, {
    settings: { required: [...required], graceSeconds: 0, timeoutSeconds: Infinity, allowNone: false },
    nowMs: 0,
    wasRed: false,
    baseChecks: base.unreadable ? undefined : base.checks.filter(({ state }) => state !== "skipped"),
  });
  switch (verdict.kind) {
    case "green":
      return { checks: "green", checkNames: [] };
    case "red":
      return { checks: "red", checkNames: verdict.names };
    case "unfinished":
    case "timed-out":
    case "in-grace":
      return { checks: "pending", checkNames: "names" in verdict ? verdict.names : [] };
    case "unchecked":
    case "missing":
    case "vanished":
      return { checks: "none", checkNames: [] };
    case "forge-unreadable":
    case "base-unknown":
      return { checks: "unknown", checkNames: [], whyUnknown: commit.unreadable ?? base.unreadable };
  }
}

function describePulls(
  pulls: readonly OpenPull[],
  facts: AnswerOrReason<HeadFacts>,
): BranchReadiness["pulls"] {
  return pulls.map(({ number, title, author, url, draft }, index) => {
    const { review, reviewers } =
      "why" in facts ? ({ review: "unknown", reviewers: [] } as const) : facts.answer.reviews[index];
    return { number, title, author, url, draft, review, reviewers: [...reviewers] };
  });
}
