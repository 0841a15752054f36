import { displayPath } from "../../git/path.ts";
import type { Clash } from "../semantic/clash.ts";
import type { Finding } from "./schema.ts";

/**
 * Words a clash as a finding. The side that causes the break comes first, in the message and the locations.
 */
export function findingOf(
  { kind, symbol, left, right, user, fix }: Clash,
  leftName: string,
  rightName: string,
): Finding {
  const sides = [
    { branch: leftName, ...left },
    { branch: rightName, ...right },
  ];
  const { branch, path, line } = sides[fix.side === "left" ? 0 : 1];
  if (user === "left") sides.reverse();
  return {
    kind,
    symbol: displayPath(symbol),
    message: `${sides.map(({ branch, did }) => `${branch} ${did.toWellFormed()}`).join(", and ")}.`,
    locations: sides.map(({ branch, path, line }) => ({ branch, path: displayPath(path), line })),
    fix: {
      branch,
      path: displayPath(path),
      line,
      text: `At ${displayPath(path)}:${line} of ${branch}, ${fix.advice.toWellFormed()}.`,
      to: fix.to === undefined ? null : displayPath(fix.to),
    },
  };
}
