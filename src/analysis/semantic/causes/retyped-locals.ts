/** The cause of a use that fails because a parameter, a local or the result has another type in the merge. */
import type { Declaration } from "../../../symbols/facts.ts";
import { displayName, MEMBER_SEPARATOR } from "../../../symbols/reference.ts";
import { symbolKey } from "../assertion-keys.ts";
import { type MergeTrees, opposite, type SideName } from "../merge-trees.ts";
import type { SourcePlace } from "../places.ts";
import type { Cause } from "./cause.ts";
import { wordsOfLine } from "./successors.ts";

/** Matches a call at the margin that opens a callback, such as a test runner's `describe`, and gives the callee. */
const TOP_LEVEL_BLOCK = /^([a-z][\w.]*)\(.*\{\s*$/;
const LOCAL_DECLARATION = /\b(?:const|let|var|function) ([\w$]+)/;

/** What the other side has edited, and on which line. */
interface RetypingEdit {
  readonly name: string;
  readonly line: number;
  /** Completes "changes the type of". */
  readonly what: string;
}

/** `own` is the use's place on the side `user`. The other side must have edited the function or the block that holds it. */
export function retypedLocalCause(
  trees: MergeTrees,
  user: SideName,
  own: SourcePlace,
  { misuse, advice }: { readonly misuse: string; readonly advice: string },
): Cause | undefined {
  const { path } = own;
  const edit = findEdit(trees, user, own);
  return (
    edit && {
      kind: "signature_changed",
      key: symbolKey(path, edit.name),
      symbol: displayName(edit.name),
      actions: [`changes the type of ${edit.what}`, misuse],
      place: trees.placeOnBranch(opposite(user), { path, line: edit.line }, user),
      advice,
    }
  );
}

function findEdit(trees: MergeTrees, user: SideName, own: SourcePlace): RetypingEdit | undefined {
  const { path } = own;
  const { files } = trees[user];
  const lines = files.lines(path);
  const linesUpTo = (first: number): number[] =>
    Array.from({ length: own.line - first + 1 }, (_, above) => own.line - above);
  /** Returns the edited lines from the use up to `first`, the nearest first. */
  const editedUpTo = (first: number): number[] =>
    linesUpTo(first).filter((line) => !trees.keepsLine(user, { path, line }));
  const inside = (name: string, [line]: readonly number[]): RetypingEdit | undefined =>
    line ? { name, line, what: `a parameter, a local or the result of ${displayName(name)}` } : undefined;

  const holder = holderOf(files.facts(path)?.declarations ?? [], own.line);
  const inHolder = () => holder && inside(holder.name, editedUpTo(holder.line));
  const block = lines.slice(0, own.line).findLastIndex((text) => TOP_LEVEL_BLOCK.test(text)) + 1;
  if (block <= (holder?.line ?? 0)) return inHolder();

  // A block belongs to no declaration, so the local is named itself if the use's line shows which it is.
  const edited = editedUpTo(block);
  const used = wordsOfLine(lines[own.line - 1] ?? "");
  for (const line of edited) {
    const name = LOCAL_DECLARATION.exec(lines[line - 1] ?? "")?.[1];
    if (name && used.includes(name)) return { name, line, what: `the local ${name}` };
  }
  // A local type may only have gained a line.
  const inMerge = (line: number): number => trees.placeInMerge(user, { path, line })?.line ?? line;
  const grown = linesUpTo(block).filter((line) => line < own.line && inMerge(line + 1) > inMerge(line) + 1);
  return inside(TOP_LEVEL_BLOCK.exec(lines[block - 1])?.[1] ?? "", [...edited, ...grown]) ?? inHolder();
}

function holderOf(declarations: readonly Declaration[], line: number): Declaration | undefined {
  const above = declarations.filter((one) => one.line <= line && mayHoldLocals(one));
  const last = above.at(-1);
  if (!last) return undefined;
  // A class may be declared after its members. A member without traits is an attribute that a method assigns.
  return (
    above.findLast(({ name, traits }) => traits && name.startsWith(last.name + MEMBER_SEPARATOR)) ?? last
  );
}

/** A function that its file does not export counts too. The members of a TypeScript class go by the name of the class. */
function mayHoldLocals({ name, only, alias }: Declaration): boolean {
  return only !== "inside" || (!alias && !name.includes(MEMBER_SEPARATOR));
}
