/** The cause of a use of a variable whose value the other side has moved away. */
import type { TypeMismatch } from "../../../symbols/verdict.ts";
import { symbolKey } from "../assertion-keys.ts";
import { type MergeTrees, opposite, type SideName } from "../merge-trees.ts";
import type { SourcePlace } from "../places.ts";
import type { Cause } from "./cause.ts";
import { wordingOf } from "./cause-of-fault.ts";

/** `own` is the use's place on the side `user`. The other side must have written a line above it that passes the variable on. */
export function movedVariableCause(
  trees: MergeTrees,
  user: SideName,
  own: SourcePlace,
  mismatch: TypeMismatch,
): Cause | undefined {
  const variable = mismatch.moved;
  if (!variable) return undefined;
  const { path, line: last } = trees.placeInMerge(user, own) ?? own;
  const passes = new RegExp(String.raw`(?:^|[(,={:]|\bin)\s*${variable}\s*(?:[),;{}]|$)`);
  const isTheirMove = (text: string, index: number): boolean =>
    passes.test(text) && !trees.placeOn(user, { path, line: index + 1 })?.kept;
  const line = trees.merged.files.lines(path).slice(0, last).findLastIndex(isTheirMove) + 1;
  if (line === 0) return undefined;
  return {
    kind: "signature_changed",
    key: symbolKey(path, variable),
    symbol: variable,
    actions: [`moves the value of ${variable} away in ${path}`, "adds a later use of it"],
    place: trees.placeOnBranch(opposite(user), { path, line }, "merged"),
    advice: wordingOf(mismatch).advice,
  };
}
