/** Asks the other objects of a repository for what the heartbeat reviews. */
import type { RepositoryState } from "../../src/features/heartbeat/facts.ts";
import type { PhaseView } from "../../src/features/phase/view.ts";
import { REPORT_BRANCHES_MAX } from "../../src/limits.ts";
import { repoConfigOf } from "../../src/settings/repo-config.ts";
import type { Settings } from "../../src/settings/schema.ts";
import { unwrap } from "../../src/util/outcome.ts";
import { isProblem, problemData } from "../../src/util/problem.ts";
import { type Bindings, phaseObject } from "../bindings.ts";
import type { PhaseList } from "../write-mirror.ts";
import { reportOf } from "./analysis.ts";
import { Checkpoints } from "./checkpoints.ts";

/** `settings` holds its secrets in the clear. `undefined` while the portfolio is still being worked out. */
export async function gatherWorld(
  env: Bindings,
  repository: string,
  settings: Settings,
  sinceMs: number,
): Promise<RepositoryState | undefined> {
  const own = {
    ...(await env.YARD.getByName(repository).since(sinceMs)),
    failedDeliveries: await env.INBOX.getByName(repository).failedDeliveries(),
  };
  const phases: PhaseView[] = [];
  try {
    const config = repoConfigOf(repository, settings);
    const list = unwrap<PhaseList>(await env.WORKBENCH.getByName(repository).phases(config));
    for (const { number: phase } of list.phases.filter(({ active }) => active))
      phases.push(
        unwrap<PhaseView>(
          await phaseObject(env, repository, phase).command(
            { repository, phase },
            { kind: "view" },
            list.listing,
          ),
        ),
      );
    const checkpoints = await new Checkpoints(env, repository, settings).list("", REPORT_BRANCHES_MAX);
    const report = await reportOf(env, config);
    return report && { ...own, phases, checkpoints, report };
  } catch (error) {
    if (!isProblem(error)) throw error;
    return { ...own, phases, unreadable: problemData(error) };
  }
}
