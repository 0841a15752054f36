/** `npm run simulate`: many seeds, or the trace of one. See docs/reliability.md. */

import { Command, InvalidArgumentError, Option } from "commander";
import { Random } from "../bench/oracle/random.ts";
import { bundleService } from "./bundle.ts";
import { Coverage } from "./coverage.ts";
import { SAFEGUARDS } from "./safeguards.ts";
import { simulate } from "./simulate.ts";
import { PHASES } from "./stories/phases.ts";
import { REPAIRS } from "./stories/repairs.ts";
import type { Story } from "./stories/story.ts";
import { TRAINS } from "./stories/trains.ts";

const STORIES: Readonly<Record<string, Story>> = { phases: PHASES, trains: TRAINS, repairs: REPAIRS };

interface Options {
  readonly story: string;
  readonly seed?: number;
  readonly seeds: number;
  readonly from: number;
  readonly trace?: boolean;
  readonly calls?: boolean;
  readonly without?: string;
  readonly keepGoing?: boolean;
}

const options = new Command("npm run simulate --")
  .description("Runs the service against a simulated clock, git host, forge and chat, with faults.")
  .addOption(
    new Option("--seed <n>", "replay one seed, and print its trace")
      .argParser(count)
      .conflicts(["seeds", "from"]),
  )
  .addOption(new Option("--story <name>", "who acts").choices(Object.keys(STORIES)).default("phases"))
  .option("--seeds <n>", "how many seeds to run", count, 1000)
  .option("--from <n>", "the first of them", count, 1)
  .option("--trace", "print the trace of each")
  .option("--calls", "put every call and write into the trace")
  .addOption(
    new Option("--without <safeguard>", "take this out of the service").choices(Object.keys(SAFEGUARDS)),
  )
  .option("--keep-going", "go on after a seed has failed")
  .parse()
  .opts<Options>();

const { seed: only, without } = options;
const [first, seeds] = only === undefined ? [options.from, options.seeds] : [only, 1];
const detail = options.calls ? "calls" : options.trace || only !== undefined ? "story" : "none";
const removed = without ? SAFEGUARDS[without] : undefined;
const bundle = await bundleService(removed?.patches ?? []);
const storyName = removed?.story ?? options.story;
const story = STORIES[storyName];
const coverage = new Coverage(story.reaches);
let failures = 0;
for (let seed = first; seed < first + seeds; seed++) {
  if (only === undefined && removed?.mattersIn?.(story.draw(new Random(seed))) === false) continue;
  const { lines, reached, violation } = await simulate(bundle, story, seed, detail);
  if (lines.length > 0) console.log(lines.join("\n"));
  coverage.add(reached);
  if (!violation) continue;
  failures++;
  console.log(`Seed ${seed} breaks "${violation.check}": ${violation.what}`);
  console.log(
    `  Replay it with: npm run simulate -- --story ${storyName} --seed ${seed}${without ? ` --without ${without}` : ""}`,
  );
  if (!options.keepGoing && (!removed || removed.keeps.includes(violation.check))) break;
}

const gaps = failures === 0 ? coverage.gaps() : [];
if (failures === 0 && only === undefined) console.log(coverage.table());
for (const gap of gaps) console.log(`No seed reached "${gap}", so the checks prove nothing about it.`);
const { user, system } = process.cpuUsage();
const cpuSeconds = ((user + system) / 1e6).toFixed(1);
console.log(
  `${coverage.seeds - failures} of ${coverage.seeds} seeds passed, in ${cpuSeconds} s of CPU time.`,
);
process.exitCode = Number(failures + gaps.length > 0);

function count(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 1 to 999999999.");
}
