/** Sends input at ten times each limit, and measures how soon it is refused and what it costs in memory. */
import type { FastImportStream, ImportedFile } from "../cli/git/fast-import.ts";
import {
  BOARD_CARDS_MAX,
  CARD_BYTES_MAX,
  DOCUMENT_BRANCHES_MAX,
  FILE_BYTES_MAX,
  HISTORY_COMMITS_MAX,
  HISTORY_FILES_MAX,
  REPORT_BRANCHES_MAX,
} from "../src/limits.ts";
import { Git } from "./oracle/git.ts";
import { OVERSIZED, type Oversized, send, TIMES } from "./oversized.ts";
import { Rig } from "./rig.ts";
import { conclude, megabytes, printTable, seconds } from "./table.ts";

const TARGET = { ms: 1000, bytes: 128e6 };

interface Trial extends Oversized {
  /** Writes the repository, on top of a first commit of `main`. */
  build?(stream: FastImportStream, root: string): void;
  /** Set when the input is answered in part instead of refused, which takes as long as that part does. */
  readonly partly?: true;
}

const file = (content: string): ImportedFile => ({ mode: "100644", content });
const count = (number: number): string => number.toLocaleString("en");

function onMain(
  stream: FastImportStream,
  root: string,
  length: number,
  fileOf: (index: number) => [string, ImportedFile],
) {
  const files = Array.from({ length }, (_, index) => fileOf(index));
  return stream.commit({ branch: "main", parents: [root], time: 2, files });
}

function branches(length: number): Trial["build"] {
  return (stream, root) => {
    for (let index = 0; index < length; index++)
      stream.commit({ branch: `b${index}`, parents: [root], time: 2, files: [[`${index}`, file("b")]] });
  };
}

const REPOSITORIES: readonly Trial[] = [
  {
    input: `A board of ${count(TIMES * BOARD_CARDS_MAX)} cards`,
    route: "board",
    expected: /board_too_large/,
    build: (stream, root) =>
      onMain(stream, root, TIMES * BOARD_CARDS_MAX, (index) => [
        `tasks/done/${1e6 + index}.md`,
        file("# A\n"),
      ]),
  },
  {
    input: `A card of ${megabytes(TIMES * CARD_BYTES_MAX)} in git`,
    route: "board",
    expected: /larger than 256 KiB/,
    build: (stream, root) =>
      onMain(stream, root, 1, () => ["tasks/done/1.md", file("x".repeat(TIMES * CARD_BYTES_MAX))]),
  },
  {
    input: `A merge of a file of ${megabytes(TIMES * FILE_BYTES_MAX)}`,
    method: "POST",
    route: "merges/preview",
    body: () => JSON.stringify({ ours: "main", theirs: "b" }),
    expected: /"unknown".*big\.txt/,
    build(stream, root) {
      const big = (line: string): [string, ImportedFile] => [
        "big.txt",
        file(line + "x".repeat(TIMES * FILE_BYTES_MAX)),
      ];
      const fork = onMain(stream, root, 1, () => big("a\n"));
      for (const branch of ["main", "b"])
        stream.commit({ branch, parents: [fork], time: 3, files: [big(`${branch}\n`)] });
    },
  },
  {
    input: `A history of ${count(TIMES * HISTORY_COMMITS_MAX)} commits`,
    route: "report",
    expected: /too_large/,
    build(stream, root) {
      for (let time = 2, tip = root; time <= TIMES * HISTORY_COMMITS_MAX; time++)
        tip = stream.commit({ branch: "main", parents: [tip], time, files: [] });
    },
  },
  {
    input: `A tree of ${count(TIMES * HISTORY_FILES_MAX)} files`,
    route: "report",
    expected: /repository_too_large/,
    build(stream, root) {
      const pathOf = (index: number): string =>
        `${Math.floor(index / 1e4)}/${Math.floor(index / 100)}/${index}`;
      branches(1)?.(
        stream,
        onMain(stream, root, TIMES * HISTORY_FILES_MAX, (index) => [`d${pathOf(index)}`, file("f")]),
      );
    },
  },
  {
    input: `A document of ${count(TIMES * DOCUMENT_BRANCHES_MAX)} branches`,
    route: "portfolio",
    expected: /^Omitted 1152/,
    partly: true,
    build: branches(TIMES * DOCUMENT_BRANCHES_MAX),
  },
  {
    input: `A report of ${count(TIMES * REPORT_BRANCHES_MAX)} branches`,
    route: "report",
    expected: /^Omitted 9216/,
    partly: true,
    build: branches(TIMES * REPORT_BRANCHES_MAX),
  },
];

export async function measureLimits(): Promise<void> {
  const failures: string[] = [];
  const rows = [];
  for (const trial of [...OVERSIZED, ...REPOSITORIES] as Trial[]) {
    const git = Git.create();
    git.import((stream) => {
      const root = stream.commit({ branch: "main", parents: [], time: 1, files: [["a", file("a")]] });
      trial.build?.(stream, root);
    });
    // The repository is packed as a forge would keep it, so that the host adds little to the time.
    git.run(["repack", "-adbq"]);
    git.run(["pack-refs", "--all"]);
    const { result, ms } = await runTrial(git, trial, false);
    const { peakBytes = 0 } = await runTrial(git, trial, true);
    git.remove();
    rows.push({ Input: trial.input, Status: result.status, Time: seconds(ms), Memory: megabytes(peakBytes) });
    if (!trial.expected.test(result.text)) failures.push(`${trial.input} got ${result.text.slice(0, 200)}`);
    if (ms > TARGET.ms && !trial.partly) failures.push(`${trial.input} took over ${seconds(TARGET.ms)}.`);
    if (peakBytes > TARGET.bytes) failures.push(`${trial.input} took over ${megabytes(TARGET.bytes)}.`);
  }
  printTable(rows);
  conclude(failures);
}

/** Runs one trial in a Worker of its own, so that nothing is cached and no other trial's garbage counts. */
async function runTrial(git: Git, trial: Trial, watched: boolean) {
  const rig = await Rig.start(git.path, { watched });
  try {
    const body = trial.body && Buffer.from(trial.body());
    return await rig.meter(() => send(rig.service, rig.path, trial, body));
  } finally {
    await rig.stop();
  }
}
