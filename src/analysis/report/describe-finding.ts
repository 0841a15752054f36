import { displayPath } from "../../git/path.ts";
import type { Clash } from "../semantic/clash.ts";
import type { Finding } from "./schema.ts";

/**
 * Words a clash as a finding. The side that causes the break comes first, in the message and the locations.
 */
export function findingOf(
  { kind, symbol, left, right, user }: Clash,
  leftName: string,
  rightName: string,
): Finding {
  const sides = [
    { branch: leftName, ...left },
    { branch: rightName, ...right },
  ];
  if (user === "left") sides.reverse();
  return {
    kind,
    symbol: displayPath(symbol),
    message: `${sides.map(({ branch, did }) => `${branch} ${did.toWellFormed()}`).join(", and ")}.`,
    locations: sides.map(({ branch, path, line }) => ({ branch, path: displayPath(path), line })),
  };
}
