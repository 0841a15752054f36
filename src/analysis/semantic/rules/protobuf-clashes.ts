/** The rule for a number or a name that each side claims once in one scope of a `.proto` file. */

import { mapAll } from "../../../git/errors.ts";
import {
  type Collision,
  isProtobuf,
  type NumberClaim,
  PROTOBUF_COLLISIONS,
} from "../../../symbols/sequences/protobuf.ts";
import type { SourceTree } from "../../../symbols/source-tree.ts";
import { sequenceKey, symbolKey } from "../assertion-keys.ts";
import type { Clash, ClashFix } from "../clash.ts";
import type { Fault } from "../fault.ts";
import { type MergeTrees, SIDES } from "../merge-trees.ts";

/** Finds the collisions in a file of the merge that neither side has alone. */
export function findProtobufClashes(trees: MergeTrees, path: string): Clash[] {
  const collisions = collisionsAt(trees.merged.files, path);
  if (!collisions?.length) return [];
  const alone = mapAll(SIDES, (side) => collisionsAt(trees[side].files, trees.pathOn(side, path) ?? path));
  return collisions
    .filter((found) =>
      alone.every((own) => own !== null && !own?.some((old) => symbolOf(old) === symbolOf(found))),
    )
    .map((found) => clashOf(trees, path, found));
}

function clashOf(trees: MergeTrees, path: string, collision: Collision): Clash {
  const { scope, over, claims } = collision;
  const [first, second] = claims.map(({ line }) => ({ path, line }));
  const isSwapped = !trees.placeOn("left", first)?.kept || !trees.placeOn("right", second)?.kept;
  const [left, right] = isSwapped ? claims.toReversed() : claims;
  const symbol = symbolOf(collision);
  const isNumber = typeof over === "number";
  const did = ({ name, reserved }: NumberClaim): string => {
    if (reserved) return `reserves ${over} in ${scope}`;
    return isNumber ? `gives ${name} the number ${over} in ${scope}` : `adds ${over} to ${scope || path}`;
  };
  const isSequence = isNumber || left.reserved || right.reserved;
  return {
    kind: isSequence ? "sequence_clash" : "duplicate_definition",
    key: isSequence ? sequenceKey(path, symbol) : symbolKey(path, symbol),
    symbol,
    left: { ...trees.placeOnBranch("left", { path, line: left.line }, "merged"), did: did(left) },
    right: { ...trees.placeOnBranch("right", { path, line: right.line }, "merged"), did: did(right) },
    fix: fixOf(collision, left, right),
  };
}

/** What is reserved stays so, and the field gives way. */
function fixOf({ over, free }: Collision, left: NumberClaim, right: NumberClaim): ClashFix {
  if (left.reserved && right.reserved)
    return { side: "right", advice: `leave out ${over}, which is reserved already` };
  const [side, { name }] = right.reserved ? (["left", left] as const) : (["right", right] as const);
  if (typeof over === "string") return { side, advice: `rename this ${name}, or remove it` };
  if (free === undefined) return { side, advice: `give ${name} a number that is free` };
  return { side, advice: `give ${name} the next free number, ${free}`, to: String(free) };
}

export function protobufFaults(files: SourceTree, path: string): Fault[] {
  return (collisionsAt(files, path) ?? []).map(symbolOf).map((symbol) => ({
    id: `protobuf ${symbol}`,
    standsIn: (tree, at) => !!collisionsAt(tree.files, at)?.some((found) => symbolOf(found) === symbol),
    dependsOn: () => [],
    explain: (trees, at) => findProtobufClashes(trees, at).filter((clash) => clash.symbol === symbol),
  }));
}

function collisionsAt(files: SourceTree, path: string): readonly Collision[] | null | undefined {
  return isProtobuf(path) ? files.read(path, PROTOBUF_COLLISIONS) : undefined;
}

function symbolOf({ scope, over }: Collision): string {
  return scope ? `${scope}.${over}` : String(over);
}
