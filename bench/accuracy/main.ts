/** `npm run bench:accuracy`: measures the semantic findings against a compiler, on a real project. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { resolveUserPath } from "../../cli/paths.js";
import { StatusLine } from "../../cli/terminal/status-line.ts";
import type { Report } from "../../src/analysis/report/schema.ts";
import { BASE, layOut } from "../layout.ts";
import { Git, requireCurrentGit } from "../oracle/git.ts";
import { Rig } from "../rig.ts";
import type { Checker } from "./checkers/checker.ts";
import { GO } from "./dialects/go.ts";
import { PYTHON } from "./dialects/python.ts";
import { typescript } from "./dialects/typescript.ts";
import { Judge } from "./judge.ts";
import { checkOpenWork } from "./open-work.ts";
import { chooseJudge, JUDGE_OPTIONS, JUDGE_USAGE } from "./options.ts";
import { drawPairs, type JudgedPair } from "./pairs.ts";
import { score } from "./score.ts";

const USAGE = `Usage: npm run bench:accuracy -- <clone> [options]

The clone is a TypeScript, Python or Go project with its dependencies installed. mypy or go must be on PATH.
With --open-work it may be in Rust, for cargo, or in Java, for javac with the libraries in CLASSPATH.

  --count N          how many pairs of edits to judge, or open heads to take (default: 100)
  --seed N           which ones (default: 1)
  --open-work        check the findings on its real pull request heads or branches instead
  --tsconfig <file>  what tsc checks (default: tsconfig.json)
  --cache <file>     keep the compiler's verdicts there, for another run with the same options

With --open-work:
  --findings-only    compile only the merges that have a finding, and so look for no missed break
${JUDGE_USAGE}`;

const { values, positionals } = parseArgs({
  options: {
    count: { type: "string", default: "100" },
    seed: { type: "string", default: "1" },
    "open-work": { type: "boolean" },
    tsconfig: { type: "string", default: "tsconfig.json" },
    cache: { type: "string" },
    "findings-only": { type: "boolean" },
    ...JUDGE_OPTIONS,
  },
  allowPositionals: true,
});
const clone = resolveUserPath(positionals[0] ?? "");
const count = Number(values.count);
const has = (manifest: string): boolean => existsSync(join(clone, manifest));
const dialect = [GO, PYTHON, typescript(values.tsconfig)].find(({ manifest }) => has(manifest));
const byManifest = has("Cargo.toml")
  ? "cargo"
  : ["pom.xml", "build.gradle", "build.gradle.kts"].some(has)
    ? "javac"
    : undefined;
const judgeName = values["open-work"] ? (values.judge ?? byManifest) : undefined;
const chosen = judgeName
  ? chooseJudge({ ...values, judge: judgeName })
  : dialect && { checker: dialect as Checker, extensions: [dialect.extension, `${dialect.extension}x`] };
if (positionals.length !== 1 || !chosen || !(count >= 1)) {
  if (positionals.length === 1 && !chosen && !judgeName)
    console.error(
      `No manifest in ${clone} tells its language. Give a clone with files, or --open-work with --judge.\n`,
    );
  console.error(USAGE);
  process.exit(2);
}

requireCurrentGit();
const git = values["open-work"] ? layOut(clone, count).git : Git.create();
git.run(["fetch", "--quiet", "--no-tags", clone, `HEAD:refs/heads/${BASE}`]);
const { checker, extensions } = chosen;
const judge = new Judge(git, { checker, clone, cache: values.cache && resolveUserPath(values.cache) });

const pairs: JudgedPair[] = [];
if (dialect && !values["open-work"]) {
  const status = new StatusLine();
  for await (const pair of drawPairs(git, judge, dialect, Number(values.seed))) {
    status.showProgress({ stage: "judging", done: pairs.push(pair), total: count });
    if (pairs.length === count) break;
  }
  status.clear();
}
const rig = await Rig.start(git.path);
if (values["open-work"]) {
  const options = { extensions, findingsOnly: values["findings-only"] };
  await checkOpenWork(git, judge, await rig.get<Report>("report"), options);
} else await score(rig, pairs);
checker.close?.();
await rig.stop();
