/** The command line of `npm run bench`. */

import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { resolveUserPath } from "../cli/paths.js";
import { measureBeat } from "./beat.ts";
import { measureBeside } from "./beside.ts";
import { measureBundle } from "./bundle.ts";
import { compareOpenWork, compareRandom, replayMerges } from "./exactness.ts";
import { measureFaults } from "./faults.ts";
import { generate } from "./generate.ts";
import { measureGrowth } from "./growth.ts";
import { measureIsomorphicGit } from "./isomorphic-speed.ts";
import { type BenchRepository, layOut, withThirdPartyBranch } from "./layout.ts";
import { compareLibraries } from "./library.ts";
import { measureLimits } from "./limits.ts";
import { measureLoad } from "./load.ts";
import { requireCurrentGit } from "./oracle/git.ts";
import { measureParsers } from "./parsers.ts";
import { measureQuestions } from "./questions.ts";
import { Rig } from "./rig.ts";
import { measureRuns } from "./runs.ts";
import { measureScale } from "./scale.ts";
import { measureSpeed, REPORT_ROUTES } from "./speed.ts";
import { measureTogether } from "./together.ts";
import { measureTrains } from "./trains/measure.ts";
import { measureWorktrees } from "./worktrees.ts";

const USAGE = `Usage: npm run bench -- [command] [repository] [--count N]

  speed [repository]…     time, memory and traffic beside a good git script (the default)
                          --runs N, --route portfolio, and --third-party <folder> for a branch of 1,000 of its files
  trains                  CI runs and waiting time over a day, beside two simpler queues
  runs                    the delay of a live log, and lease renewals, while N runs stream
  worktrees <clone>       the hook on N edits, and watch, with ten dirty worktrees of a TypeScript project
  together <repository>…  peak memory while all of them are asked at once
  questions <repository>… the time of touches while a report is worked out; takes --third-party too
  beside <bundle> [repository]
                          a cold report by this checkout and by another build's index.js, in turn; --runs N
  bundle                  the Worker's size and start-up time
  isomorphic [repository] a clone, and a merge of every head and pair, by isomorphic-git
  compare [repository]    every verdict on N open heads and their pairs, against git
  scale [repository]      one cold report of N heads; without a repository, of generated ones
  profile [repository]    write a CPU profile of a cold report, or of the route that follows
  replay <repository>…    every past merge, against git
  beat                    an idle beat, and the time to the next card, on a board of N cards
  load [repository]       a tick over N repositories, and renewals beside a cold portfolio
  limits                  input at ten times each limit: the time to refusal, and memory
  parsers <folder>…       the files that each parser refuses, in folders or bare clones
  faults <folder>…        the uses that the semantic rules refuse in projects that build, in folders or bare clones
  growth                  the time to compare two versions of a file, at N items and at eight times as many
  random                  N seeded random histories, against git
  attributes              the same, with merge attributes in .gitattributes
  library                 the random histories, merged by just-git and by isomorphic-git

A repository is a local path. Without one, a small one is generated.
With --heap-limit 128, together and scale tell V8 that it has 128 MB, which is what Cloudflare gives an isolate.`;

const { values, positionals } = parseArgs({
  options: {
    count: { type: "string" },
    runs: { type: "string", default: "5" },
    route: { type: "string", multiple: true },
    "third-party": { type: "string" },
    "heap-limit": { type: "string" },
    help: { type: "boolean" },
  },
  allowPositionals: true,
});
const count = (usual: number): number => Number(values.count ?? usual);
const heapLimit = Number(values["heap-limit"]) || undefined;
const subject = (path: string | undefined): BenchRepository =>
  path ? layOut(path, count(128)) : generate({ commits: 1000, files: 5000, branches: count(128) });

function* subjectsOf(paths: readonly string[]): Generator<[string, BenchRepository]> {
  const folder = values["third-party"];
  for (const path of paths.length > 0 ? paths : [undefined]) {
    const layout = subject(path);
    yield [path ?? "Generated", folder ? withThirdPartyBranch(layout, folder) : layout];
  }
}

const COMMANDS: Record<string, (paths: string[]) => Promise<void> | void> = {
  speed: (paths) => measureSpeed(subjectsOf(paths), values.route ?? REPORT_ROUTES, Number(values.runs)),
  trains: async () => measureTrains(),
  runs: () => measureRuns(count(20)),
  worktrees: ([path = "."]) => measureWorktrees(path, count(100)),
  together: (paths) =>
    measureTogether(
      [...subjectsOf(paths)].map(([, layout]) => layout),
      heapLimit,
    ),
  questions: (paths) => measureQuestions(subjectsOf(paths)),
  beside: ([bundle, path]) => measureBeside(subject(path), resolveUserPath(bundle), Number(values.runs)),
  bundle: () => measureBundle(Number(values.runs)),
  isomorphic: ([path]) => measureIsomorphicGit(subject(path)),
  compare: ([path]) => compareOpenWork(subject(path)),
  scale: ([path]) => measureScale(path ? layOut(path, count(1024)) : undefined, heapLimit),
  async profile([path, route = "report"]) {
    const rig = await Rig.start(subject(path).git.path, { watched: true, readable: true });
    writeFileSync(resolveUserPath("report.cpuprofile"), JSON.stringify(await rig.profile(route)));
    await rig.stop();
    console.log("Wrote report.cpuprofile.");
  },
  beat: () => measureBeat(count(1000)),
  load: ([path]) => measureLoad(count(1000), path ? layOut(path, 128) : undefined),
  limits: measureLimits,
  parsers: measureParsers,
  faults: measureFaults,
  growth: () => measureGrowth(count(1500)),
  replay: replayMerges,
  random: () => compareRandom(count(10_000), false),
  attributes: () => compareRandom(count(1000), true),
  library: () => compareLibraries(count(1000)),
};

const [command, ...paths] = Object.hasOwn(COMMANDS, positionals[0]) ? positionals : ["speed", ...positionals];
if (
  values.help ||
  !(count(1) >= 1) ||
  (["parsers", "faults", "replay", "beside"].includes(command) && paths.length === 0)
)
  console.log(USAGE);
else {
  if (command !== "parsers" && command !== "faults") requireCurrentGit();
  await COMMANDS[command](paths);
}
