/** The cause of a use that fails because a parameter or a local has another type in the merge. */
import type { Declaration } from "../../../symbols/facts.ts";
import { displayName, MEMBER_SEPARATOR } from "../../../symbols/reference.ts";
import { symbolKey } from "../assertion-keys.ts";
import { type MergeTrees, opposite, type SideName } from "../merge-trees.ts";
import type { SourcePlace } from "../places.ts";
import type { Cause } from "./cause.ts";
import { wordsOfLine } from "./successors.ts";

const TOP_LEVEL_BLOCK = /^[a-z][\w.]*\(.*\{\s*$/;
const LOCAL_DECLARATION = /\b(?:const|let|var|function) ([\w$]+)/;

/** `own` is the use's place on the side `user`. The other side must have edited the function that holds it. */
export function retypedLocalCause(
  trees: MergeTrees,
  user: SideName,
  own: SourcePlace,
  { misuse, advice }: { readonly misuse: string; readonly advice: string },
): Cause | undefined {
  const { path } = own;
  const lines = trees[user].files.lines(path);
  const isEdited = (line: number): boolean => !trees.keepsLine(user, { path, line });
  const nearest = trees[user].files
    .facts(path)
    ?.declarations.findLast((one) => one.line <= own.line && mayHoldLocals(one));
  // A test runner's block belongs to no declaration, so there the local is named itself.
  const block = lines.slice(0, own.line).findLastIndex((text) => TOP_LEVEL_BLOCK.test(text)) + 1;
  const holder = block > (nearest?.line ?? 0) ? undefined : nearest;
  const first = holder?.line ?? block;
  if (first === 0) return undefined;
  const used = wordsOfLine(lines[own.line - 1] ?? "");
  const localAt = (line: number): string | undefined =>
    used.find((word) => word === LOCAL_DECLARATION.exec(lines[line - 1])?.[1]);
  let { line } = own;
  while (line >= first && !((holder || localAt(line)) && isEdited(line))) line--;
  const name = line < first ? undefined : (holder?.name ?? localAt(line));
  if (name === undefined) return undefined;
  const symbol = displayName(name);
  const changed = holder ? `a parameter or a local in ${symbol}` : `the local ${symbol}`;
  return {
    kind: "signature_changed",
    key: symbolKey(path, name),
    symbol,
    actions: [`changes the type of ${changed}`, misuse],
    place: trees.placeOnBranch(opposite(user), { path, line }, user),
    advice,
  };
}

/** A function that its file does not export counts too. The members of a TypeScript class go by the name of the class. */
function mayHoldLocals({ name, only, alias }: Declaration): boolean {
  return only !== "inside" || (!alias && !name.includes(MEMBER_SEPARATOR));
}
