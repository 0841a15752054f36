import { resultsFor } from "../../src/checks/required.ts";
import type { ForgeClient } from "../../src/forge/kinds/index.ts";
import { GUARD_STATUS } from "../../src/forge/statuses/statuses.ts";
import { displayPath } from "../../src/git/path.ts";

/** Says whether the guard can stop a merge into `base`. Throws the forge's refusal if the token may not write its status. */
export async function tryGuard(
  forge: ForgeClient,
  base: string,
): Promise<{ state: "ok" | "failed"; detail: string }> {
  await forge.ownStatuses.checkAccess(GUARD_STATUS);
  const own = [{ name: GUARD_STATUS, state: "success" } as const];
  const isRequired = (await forge.requiredChecks(base)).some((each) => resultsFor(each, own).length > 0);
  const name = displayPath(base);
  if (isRequired)
    return { state: "ok", detail: `The token may write statuses, and ${name} requires ${GUARD_STATUS}.` };
  return {
    state: "failed",
    detail: `The token may write statuses, but ${name} does not require ${GUARD_STATUS}, so it stops no merge. Add it to the required checks, or on GitLab turn on "Pipelines must succeed".`,
  };
}
