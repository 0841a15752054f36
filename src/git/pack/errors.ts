/** The errors for a pack that is damaged or too large. */
import { Problem } from "../../util/problem.ts";

export function corruptPack(what: string): Problem {
  return new Problem(
    502,
    "corrupt_pack",
    `The git host sent a damaged pack: ${what}. Nothing of it was kept. Try again, and run git fsck on the repository.`,
  );
}

export class PackTooLarge extends Problem {
  constructor(
    what: string,
    /** Whether the mirror as a whole is past its limit, so that no single object is at fault. */
    readonly mirrorFull = false,
  ) {
    super(422, "pack_too_large", `${what} Nothing of it was kept. Leave out branches with branches.exclude.`);
  }
}
