/** Generates a TypeScript repository of any size. */
import type { FastImportStream, ImportedFile } from "../cli/git/fast-import.ts";
import { BASE, type BenchRepository } from "./layout.ts";
import { Git } from "./oracle/git.ts";
import { Random } from "./oracle/random.ts";

const FIRST_TIME = 1_600_000_000;
const FILES_IN_A_FOLDER = 50;
const FUNCTIONS = 4;
/** Each branch changes a file of its own, and one that it shares with three others. */
const SHARERS = 4;
/** Most branches are this close to the base. Every 64th forks from anywhere in its history. */
const RECENT_COMMITS = 500;

export interface Size {
  readonly commits: number;
  readonly files: number;
  readonly branches: number;
}

export function generate({ commits, files, branches }: Size): BenchRepository {
  const git = Git.create();
  const random = new Random(1);
  const names = Array.from({ length: branches }, (_, index) => `work/${index}`);
  // The base edits the upper half of the files, and branches the lower.
  const half = files >> 1;
  git.import((stream: FastImportStream) => {
    const all = Array.from({ length: files }, (_, index) => source(index));
    const marks = [stream.commit({ branch: BASE, parents: [], time: FIRST_TIME, files: all })];
    for (let step = 1; step < commits; step++) {
      const edit = source(half + random.below(half), step % FUNCTIONS, step);
      marks.push(
        stream.commit({ branch: BASE, parents: [marks[step - 1]], time: FIRST_TIME + step, files: [edit] }),
      );
    }
    for (const [index, branch] of names.entries()) {
      const behind = random.below(index % 64 === 63 ? commits : Math.min(commits, RECENT_COMMITS));
      const shared = source(Math.floor(index / SHARERS), index % (FUNCTIONS - 1), index + 1);
      const own = source(half - 1 - index, 0, index + 1);
      stream.commit({
        branch,
        parents: [marks[commits - 1 - behind]],
        time: FIRST_TIME + commits + index,
        files: [shared, own],
      });
    }
  });
  git.run(["gc", "--quiet"]);
  return { git, branches: names };
}

/**
 * Makes file number `index`, in which function number `edited` uses `value`. Each file imports the first file of
 * its folder.
 */
function source(index: number, edited = -1, value = 0): readonly [string, ImportedFile] {
  const folder = Math.floor(index / FILES_IN_A_FOLDER);
  const path = `src/p${Math.floor(folder / FILES_IN_A_FOLDER)}/m${folder}/f${index}.ts`;
  const first = folder * FILES_IN_A_FOLDER;
  const functions = Array.from({ length: FUNCTIONS }, (_, at) => {
    return `export function f${index}_${at}(n: number): number {\n  return f${first}_0(n + ${at === edited ? value : 0});\n}\n`;
  });
  const imports = index === first ? [] : [`import { f${first}_0 } from "./f${first}";\n`];
  return [path, { mode: "100644", content: [...imports, ...functions].join("\n") }];
}
