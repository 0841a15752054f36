/** The command line of `npm run bench`. */
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { resolveUserPath } from "../cli/paths.js";
import { measureBeat } from "./beat.ts";
import { compareOpenWork, compareRandom, replayMerges } from "./exactness.ts";
import { generate } from "./generate.ts";
import { type BenchRepository, layOut } from "./layout.ts";
import { compareLibraries } from "./library.ts";
import { measureLimits } from "./limits.ts";
import { measureLoad } from "./load.ts";
import { requireCurrentGit } from "./oracle/git.ts";
import { measureParsers } from "./parsers.ts";
import { Rig } from "./rig.ts";
import { measureScale } from "./scale.ts";
import { measureIsomorphicGit, measureSpeed } from "./speed.ts";

const USAGE = `Usage: npm run bench -- [command] [repository] [--count N]

  speed [repository]      time, memory and traffic beside native git (the default)
  isomorphic [repository] only the last table of speed: git's job, done by isomorphic-git
  compare [repository]    every verdict on N open heads and their pairs, against git
  scale [repository]      one cold report of N heads; without a repository, of generated ones
  profile [repository]    write a CPU profile of a cold report, or of the route that follows
  replay <repository>…    every past merge, against git
  beat                    an idle beat, and the time to the next card, on a board of N cards
  load [repository]       a tick over N repositories, and renewals beside a cold portfolio
  limits                  input at ten times each limit: the time to refusal, and memory
  parsers <folder>…       the files that each parser refuses, in folders or bare clones
  random                  N seeded random histories, against git
  attributes              the same, with merge attributes in .gitattributes
  library                 the random histories, merged by just-git and by isomorphic-git

A repository is a local path. Without one, a small one is generated.`;

const { values, positionals } = parseArgs({
  options: { count: { type: "string" }, help: { type: "boolean" } },
  allowPositionals: true,
});
const count = (usual: number): number => Number(values.count ?? usual);
const subject = (path: string | undefined): BenchRepository =>
  path ? layOut(path, count(128)) : generate({ commits: 1000, files: 5000, branches: count(128) });

const COMMANDS: Record<string, (paths: string[]) => Promise<void> | void> = {
  speed: ([path]) => measureSpeed(subject(path)),
  isomorphic: ([path]) => measureIsomorphicGit(subject(path)),
  compare: ([path]) => compareOpenWork(subject(path)),
  scale: ([path]) => measureScale(path ? layOut(path, count(1024)) : undefined),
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
  replay: replayMerges,
  random: () => compareRandom(count(10_000), false),
  attributes: () => compareRandom(count(1000), true),
  library: () => compareLibraries(count(1000)),
};

const [command, ...paths] = Object.hasOwn(COMMANDS, positionals[0]) ? positionals : ["speed", ...positionals];
if (values.help || !(count(1) >= 1) || (["parsers", "replay"].includes(command) && paths.length === 0))
  console.log(USAGE);
else {
  if (command !== "parsers") requireCurrentGit();
  await COMMANDS[command](paths);
}
