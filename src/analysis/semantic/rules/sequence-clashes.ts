/** The rule for `sequence_clash` among numbered files: both sides add a file with the same number. */

import { historyFolderOf } from "../../../symbols/sequences/migration-graph.ts";
import {
  countRepeats,
  isAfter,
  isMeantToBeUnique,
  memberAt,
  NUMBERINGS,
  type Numbering,
  nextNumber,
  type SequenceMember,
  sequenceOf,
} from "../../../symbols/sequences/sequence.ts";
import type { SourceTree } from "../../../symbols/source-tree.ts";
import { sequenceKey } from "../assertion-keys.ts";
import type { ChangeSetBuilder } from "../change-set-builder.ts";
import type { Clash } from "../clash.ts";
import type { Fault } from "../fault.ts";
import { type MergeTrees, SIDES } from "../merge-trees.ts";

/** A folder with more repeats than this is not traced in the base's history, since no one merge made them. */
const TRACED_REPEATS_MAX = 16;

/** Records the number of a file that a branch adds. */
export function recordNumber(
  builder: ChangeSetBuilder,
  files: SourceTree,
  path: string,
  by: Numbering,
): void {
  const member = memberAt(files, path, by);
  if (!member) return;
  const key = sequenceKey(member.folder, member.number);
  // Whether a plain file is in a sequence at all is known only once it clashes.
  if (member.what !== "file") builder.addChange(key, "added", { path, line: member.line });
  builder.addContested(key);
}

/** Compares a file that the right side adds with the files that the left side adds to the same sequence. */
export function findSequenceClashes(trees: MergeTrees, path: string): Clash[] {
  for (const by of NUMBERINGS) {
    const added = memberAt(trees.merged.files, path, by);
    const rival = added && rivalOf(trees, added);
    if (rival) return [clashOver(trees, added, rival)];
  }
  return [];
}

function rivalOf(trees: MergeTrees, added: SequenceMember): SequenceMember | undefined {
  const { left, right, merged } = trees;
  if (right.files.entry(added.folder)?.oid === merged.files.entry(added.folder)?.oid) return undefined;
  const rivals = rivalsIn(merged.files, added);
  if (rivals.length === 0) return undefined;
  // An item that a side only moves to another stage, or adds a file to, is not a new one.
  const has = (files: SourceTree, item: SequenceMember): boolean =>
    sequenceOf(files, added).some(({ number, stem }) => number === item.number && stem === item.stem);
  if (has(left.files, added) || rivals.some((rival) => has(right.files, rival))) return undefined;
  // Where migrations name their parents, those decide the order and the numbers do not.
  const [rival] = rivals;
  if ([added, rival].every(({ path }) => historyFolderOf(merged.files, path) !== undefined)) return undefined;
  return SIDES.every((side) => isMeantToBeUnique(added, sequenceOf(trees[side].files, added)))
    ? rival
    : undefined;
}

function rivalsIn(files: SourceTree, own: SequenceMember): SequenceMember[] {
  return sequenceOf(files, own).filter(({ number, stem }) => number === own.number && stem !== own.stem);
}

function clashOver(trees: MergeTrees, added: SequenceMember, rival: SequenceMember): Clash {
  const { folder, what, number, path, line } = added;
  const sequence = sequenceOf(trees.merged.files, added);
  // Several files that must move keep their order, and each is offered a number of its own.
  const earlier = sequence.filter(
    (other) => isAfter(added, other) && !trees.left.files.isFile(other.path) && rivalOf(trees, other),
  );
  const to = nextNumber(sequence, new Set(earlier.map((other) => other.number)).size);
  return {
    kind: "sequence_clash",
    key: sequenceKey(folder, number),
    symbol: number,
    left: { path: rival.path, line: rival.line, did: `adds ${what} ${number} as ${rival.path}` },
    right: { path, line, did: `adds another with that number as ${path}` },
    fix: { side: "right", advice: `give the ${what} the next free number, ${to}`, to },
  };
}

/** Returns the fault of a file whose number another one has too. */
export function numberFaults(files: SourceTree, path: string): Fault[] {
  const isTaken = (tree: SourceTree, at: string): boolean =>
    NUMBERINGS.some((by) => {
      const own = memberAt(tree, at, by);
      if (!own || rivalsIn(tree, own).length === 0) return false;
      return own.what === "card" || countRepeats(sequenceOf(tree, own)) <= TRACED_REPEATS_MAX;
    });
  const fault: Fault = {
    id: "number",
    standsIn: (tree, at) => isTaken(tree.files, at),
    dependsOn: (tree, at) =>
      NUMBERINGS.flatMap((by) => memberAt(tree, at, by) ?? []).flatMap((own) =>
        rivalsIn(tree, own).map((rival) => rival.path),
      ),
    explain: findSequenceClashes,
  };
  return isTaken(files, path) ? [fault] : [];
}
