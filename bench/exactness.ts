/** The three comparisons with git: a repository's open work, its past merges, and random histories. */
import { resolveUserPath } from "../cli/paths.js";
import type { Preview, Report } from "../src/analysis/report/schema.ts";
import type { Evidence } from "../src/t2c/evidence.ts";
import { BASE, type BenchRepository } from "./layout.ts";
import { compareMerges } from "./oracle/compare-merges.ts";
import { comparePortfolio } from "./oracle/compare-portfolio.ts";
import { Git } from "./oracle/git.ts";
import { judgeMerges, judgeRandomMerges } from "./oracle/random-merges.ts";
import { Rig } from "./rig.ts";
import { conclude, printTable } from "./table.ts";

const SEEDS_IN_A_BATCH = 1000;

export async function compareOpenWork({ git, branches }: BenchRepository): Promise<void> {
  const rig = await Rig.start(git.path);
  const report = await rig.get<Report>("report");
  const { disagreements, withheld, counts } = comparePortfolio(
    git,
    await rig.get<Evidence>("evidence"),
    report,
  );
  const pairs = branches.flatMap((left, index) =>
    [BASE, ...branches.slice(index + 1)].map((right) => [right, left] as const),
  );
  const direct = await comparePreviews(rig, git, pairs);
  await rig.stop();
  const rows = {
    ...counts,
    "branches given as unknown": withheld.length,
    "branches with complete evidence": report.branches.filter(
      (branch) => branch.semanticEvidence === "complete",
    ).length,
    "branches landed by git, in order": report.order.land.length,
    "heads and pairs merged directly": direct.clean + direct.conflict,
    disagreements: disagreements.length + direct.disagreements.length,
  };
  printTable(Object.entries(rows).map(([What, Count]) => ({ What, Count })));
  conclude([...disagreements, ...direct.disagreements]);
}

/** Merges the parents of each merge commit again, through the service. */
export async function replayMerges(paths: readonly string[]): Promise<void> {
  const rows = [];
  for (const path of paths) {
    const git = Git.create();
    git.run(["fetch", "--quiet", "--no-tags", resolveUserPath(path), `HEAD:refs/heads/${BASE}`]);
    const parents = git
      .lines(["log", "--min-parents=2", "--max-parents=2", "--format=%P", BASE])
      .map((line) => line.split(" ") as [string, string]);
    const related = parents.filter((pair) => git.run(["merge-base", ...pair], undefined, 1));
    const rig = await Rig.start(git.path);
    await rig.get("report");
    const { clean, conflict, unknown, disagreements } = await comparePreviews(rig, git, related);
    await rig.stop();
    rows.push({
      Repository: path,
      At: git.run(["rev-parse", "--short", BASE]),
      Clean: clean,
      Conflict: conflict,
      Unknown: unknown.length,
      Disagreements: disagreements.length,
    });
    for (const why of new Set(unknown)) console.log(`Unknown: ${why}`);
    conclude(disagreements);
  }
  printTable(rows);
}

export function compareRandom(count: number, withAttributes: boolean): void {
  const total = { Histories: count, Clean: 0, Conflict: 0, Unknown: 0, "Git crashed": 0, Disagreements: 0 };
  for (let seed = 0; seed < count; seed += SEEDS_IN_A_BATCH) {
    const judged = judgeRandomMerges(seed, Math.min(SEEDS_IN_A_BATCH, count - seed), withAttributes);
    const { clean, conflict, unknown, disagreements } = compareMerges(judged);
    judged.git.remove();
    total.Clean += clean;
    total.Conflict += conflict;
    total.Unknown += unknown.length;
    total["Git crashed"] += judged.unjudged.length;
    total.Disagreements += disagreements.length;
    conclude(disagreements);
  }
  printTable([total]);
}

async function comparePreviews(rig: Rig, git: Git, pairs: readonly (readonly [string, string])[]) {
  const tally = { clean: 0, conflict: 0, unknown: [] as string[], disagreements: [] as string[] };
  const { merges } = judgeMerges(git, pairs);
  const queue = merges.values();
  const work = async (): Promise<void> => {
    for (const { labels, expected } of queue) {
      const preview = await rig.client.request<Preview>("POST", `${rig.path}/merges/preview`, {
        ours: labels[0],
        theirs: labels[1],
      });
      if (preview.result === "unknown") {
        tally.unknown.push(preview.why);
        continue;
      }
      tally[preview.result]++;
      const actual =
        preview.result === "clean"
          ? preview.treeSha
          : preview.paths.map((path) => Buffer.from(path).toString("latin1")).sort();
      const [a, b] = [actual, expected.clean ? expected.tree : expected.paths].map((value) =>
        JSON.stringify(value),
      );
      if (a !== b) tally.disagreements.push(`${labels.join(" ")}: ${a}, and git says ${b}`);
    }
  };
  await Promise.all([work(), work(), work()]);
  return tally;
}
