/** The cause of a use that fails because a parameter or a local has another type in the merge. */
import { displayName } from "../../../symbols/reference.ts";
import { symbolKey } from "../assertion-keys.ts";
import { type MergeTrees, opposite, type SideName } from "../merge-trees.ts";
import type { SourcePlace } from "../places.ts";
import type { Cause } from "./cause.ts";

/** `own` is the use's place on the side `user`. The other side must have edited the function that holds it. */
export function retypedLocalCause(
  trees: MergeTrees,
  user: SideName,
  own: SourcePlace,
  { misuse, advice }: { readonly misuse: string; readonly advice: string },
): Cause | undefined {
  const { path } = own;
  const holder = trees[user].files
    .facts(path)
    ?.declarations.findLast(({ line, only }) => line <= own.line && only !== "inside");
  if (!holder) return undefined;
  let { line } = own;
  while (line >= holder.line && trees.keepsLine(user, { path, line })) line--;
  if (line < holder.line) return undefined;
  const symbol = displayName(holder.name);
  return {
    kind: "signature_changed",
    key: symbolKey(path, holder.name),
    symbol,
    actions: [`changes the type of a parameter or a local in ${symbol}`, misuse],
    place: trees.placeOnBranch(opposite(user), { path, line }, user),
    advice,
  };
}
