import type { Forge, NewPull, Pull } from "./forge.ts";
import { ForgeRefusal } from "./http.ts";

/** Opens the pull request, or returns the one that is already open for the same branches. */
export async function ensurePull(forge: Forge, proposal: NewPull): Promise<Pull> {
  try {
    return await forge.createPull(proposal);
  } catch (error) {
    const mayExist = error instanceof ForgeRefusal && [409, 422].includes(error.httpStatus);
    const pull = mayExist && (await forge.findPull(proposal, Infinity));
    if (pull && pull.state === "open") return pull;
    throw error;
  }
}
