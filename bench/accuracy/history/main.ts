/** `npm run bench:history`: mines pairs of real commits with a compiler, and scores the findings on them. */
import { join } from "node:path";
import { parseArgs } from "node:util";
import { resolveUserPath } from "../../../cli/paths.js";
import { groupBy } from "../../../src/util/collections.ts";
import { Git, requireCurrentGit } from "../../oracle/git.ts";
import { Judge } from "../judge.ts";
import { chooseJudge, JUDGE_OPTIONS, JUDGE_USAGE } from "../options.ts";
import { findCandidates } from "./candidates.ts";
import { CaseSet } from "./case-set.ts";
import { mine } from "./mine.ts";
import { ask, printScore, type Scored } from "./score.ts";
import { judgeAgain } from "./second-judge.ts";
import { timeline } from "./timeline.ts";

const USAGE = `Usage: npm run bench:history -- mine <clone> <set> --judge <name> [options]
       npm run bench:history -- score <set>... [--explain] [--cases 3,7] [--judge <name>]

A set is a folder that mine creates, or goes on filling. It needs the clone to stay where it is.
With score, the judge takes a second look at each pair that has a finding and was called harmless.

${JUDGE_USAGE}
  --head <commit>    the end of the history (default: HEAD)
  --since <date>     take no commit before that day as the later one of a pair
  --count N          how many breaks to find, and how many harmless pairs (default: 30)
  --minutes N        stop after this time

  --explain          print each missed break and each false finding
  --cases <ids>      score only these cases`;

const { values, positionals } = parseArgs({
  options: {
    ...JUDGE_OPTIONS,
    head: { type: "string", default: "HEAD" },
    since: { type: "string" },
    count: { type: "string", default: "30" },
    minutes: { type: "string", default: "Infinity" },
    explain: { type: "boolean", default: false },
    cases: { type: "string" },
  },
  allowPositionals: true,
});
const [verb, ...paths] = positionals.map((word, at) => (at === 0 ? word : resolveUserPath(word)));
const chosen = chooseJudge(values);
const goal = { count: Number(values.count), untilMs: Date.now() + Number(values.minutes) * 60_000 };

if (verb === "mine" && paths.length === 2 && chosen && goal.count >= 1 && goal.untilMs > 0) {
  requireCurrentGit();
  const { checker, extensions, folders } = chosen;
  const clone = new Git(paths[0]);
  const set = CaseSet.of(clone, paths[1]);
  const isChecked = (path: string): boolean =>
    folders.some((folder) => folder === "." || path.startsWith(`${folder}/`));
  const recent = new Set(
    clone.lines(["rev-list", ...(values.since ? [`--since=${values.since}`] : []), values.head]),
  );
  const candidates = findCandidates(timeline(clone, values.head, extensions, isChecked)).filter(({ later }) =>
    recent.has(later.sha),
  );
  for (const [relation, own] of groupBy(candidates, ({ relation }) => relation))
    console.log(
      `${relation}: ${own.length} candidates of ${new Set(own.map(({ later }) => later)).size} later commits`,
    );
  const judge = new Judge(set.git, { checker, clone: clone.path, cache: join(set.folder, "verdicts.jsonl") });
  await mine(set, judge, candidates, { ...goal, onAttempt: console.log });
  checker.close?.();
} else if (verb === "score" && paths.length > 0 && (chosen || !values.judge)) {
  const scored: Scored[] = [];
  for (const set of paths.map((path) => new CaseSet(path))) {
    const cases = set.cases.filter(({ id }) => values.cases?.split(",").includes(String(id)) ?? true);
    if (cases.length === 0) throw new Error(`${set.folder} holds no such case. Fill it with "mine" first.`);
    const second = chosen && new Judge(set.git, { checker: chosen.checker, clone: set.folder });
    for (const one of await ask(set, cases)) scored.push(second ? await judgeAgain(set, second, one) : one);
  }
  chosen?.checker.close?.();
  printScore(scored, values.explain);
} else {
  console.error(USAGE);
  process.exitCode = 2;
}
