/** The cause of a write to a variable that the other side has made immutable. */
import type { RefusedWrite } from "../../../symbols/verdict.ts";
import { symbolKey } from "../assertion-keys.ts";
import { type MergeTrees, opposite, type SideName } from "../merge-trees.ts";
import type { SourcePlace } from "../places.ts";
import type { Cause } from "./cause.ts";
import { wordsOfLine } from "./successors.ts";

const BINDING_KEYWORD = /\b(?:const|let|import|fn|for)\b/;

/** `write` is the place of the write in the merge. The other side must have written a line that names the variable. */
export function immutableVariableCause(
  trees: MergeTrees,
  user: SideName,
  write: SourcePlace,
  { variable, did, misuse, advice }: RefusedWrite,
): Cause | undefined {
  const { path } = write;
  const lines = trees.merged.files.lines(path);
  const theirs = lines.flatMap((text, index) =>
    wordsOfLine(text).includes(variable) && !trees.placeOn(user, { path, line: index + 1 })?.kept
      ? index + 1
      : [],
  );
  const above = theirs.filter((line) => line < write.line).reverse();
  // A top-level variable may be declared below the function that assigns it.
  const nearestFirst = [...above, ...theirs.slice(above.length)];
  const line = nearestFirst.find((at) => BINDING_KEYWORD.test(lines[at - 1])) ?? nearestFirst.at(0);
  if (line === undefined) return undefined;
  return {
    kind: "signature_changed",
    key: symbolKey(path, variable),
    symbol: variable,
    actions: [`${did} in ${path}`, misuse],
    place: trees.placeOnBranch(opposite(user), { path, line }, "merged"),
    advice,
  };
}
