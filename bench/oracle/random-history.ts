import type { FastImportStream } from "../../cli/git/fast-import.ts";
import { Random } from "./random.ts";
import { addRandomAttributes } from "./random-attributes.ts";
import { FileEditor, type Files } from "./random-files.ts";

const FIRST_TIME = 1_700_000_000;

interface Tip {
  readonly mark: string;
  readonly files: Files;
}

/**
 * Adds one seed's history to `stream`: the named branches, which fork from and merge each other, some
 * criss-cross, with commit dates that may repeat or run backwards.
 */
export function addRandomHistory(
  stream: FastImportStream,
  seed: number,
  branches: readonly string[],
  withAttributes = false,
): void {
  const random = new Random(seed);
  const editor = new FileEditor(random);
  const clock = random.pick(["steady", "steady", "skewed", "stopped"]);
  const mergeChance = random.pick([0, 0, 0, 20, 45]);
  const made: Tip[] = [];

  const commit = (branch: string, parents: readonly Tip[], files: Files): Tip => {
    const elapsed = clock === "steady" ? made.length : clock === "skewed" ? random.below(1000) : 0;
    const marks = parents.map((parent) => parent.mark);
    const mark = stream.commit({ branch, parents: marks, time: FIRST_TIME + elapsed, files, whole: true });
    made.push({ mark, files });
    return { mark, files };
  };

  const first = editor.tree();
  commit(branches[0], [], withAttributes ? addRandomAttributes(first, random) : first);
  const tips = new Map<string, Tip>();
  const extra = Array.from({ length: random.below((mergeChance ? 6 : 2) * branches.length) }, () =>
    random.pick(branches),
  );
  for (const branch of [...branches, ...extra]) {
    const tip = tips.get(branch) ?? (branches.length > 2 && random.percent(30) ? random.pick(made) : made[0]);
    const other = random.pick(made.slice(-4));
    if (other.mark !== tip.mark && random.percent(mergeChance)) {
      tips.set(branch, commit(branch, [tip, other], editor.blended(tip.files, other.files)));
    } else {
      // Now and then a branch repeats another's work, as a squash or a cherry-pick does.
      const start = random.percent(8) ? other.files : tip.files;
      tips.set(
        branch,
        commit(branch, [tip], start !== tip.files && random.percent(50) ? start : editor.changed(start)),
      );
    }
  }
}
