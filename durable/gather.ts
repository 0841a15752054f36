/** Asks the other objects of a repository for what the heartbeat reviews. */
import type { World } from "../src/heartbeat/facts.ts";
import { unwrap } from "../src/outcome.ts";
import type { PhaseView } from "../src/phase/view.ts";
import type { Source } from "../src/portfolio/question.ts";
import type { Report } from "../src/portfolio/report/schema.ts";
import { Problem } from "../src/problem.ts";
import { askMirror } from "./ask.ts";
import { type Bindings, phaseObject } from "./bindings.ts";
import type { PhaseList } from "./workbench.ts";

const REPORT_WAIT_MS = 60_000;

/** `undefined` while it is still being worked out. */
export async function reportOf(env: Bindings, repository: string): Promise<Report | undefined> {
  const answer = await askMirror(env, repository, { kind: "report" }, REPORT_WAIT_MS);
  return answer.state === "done" ? JSON.parse(answer.json) : undefined;
}

export async function gatherWorld(
  env: Bindings,
  repository: string,
  sinceMs: number,
): Promise<World | undefined> {
  const own = {
    ...(await env.YARD.getByName(repository).runsSince(sinceMs)),
    failedDeliveries: await env.INBOX.getByName(repository).failedDeliveries(),
  };
  const phases: PhaseView[] = [];
  try {
    const source = unwrap<Source>(await env.REPOSITORY.getByName(repository).source());
    const list = unwrap<PhaseList>(await env.WORKBENCH.getByName(repository).phases(source));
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
    const report = await reportOf(env, repository);
    return report && { ...own, phases, report };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { ...own, phases, unreadable: error.data };
  }
}
