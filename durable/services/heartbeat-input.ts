/** Gathers from a repository's objects all that its heartbeat reviews. */
import type { HeartbeatInput } from "../../src/features/heartbeat/facts.ts";
import type { PhaseView } from "../../src/features/phase/view.ts";
import { REPORT_BRANCHES_MAX } from "../../src/limits.ts";
import type { RepoSettings } from "../../src/settings/repo-settings.ts";
import { keepProblem, problemData } from "../../src/util/problem.ts";
import type { RunStoreBinding } from "../base/run-store.ts";
import type { InboxBinding } from "../inbox.ts";
import { type MirrorBinding, readReport } from "../mirror.ts";
import { type PhaseBinding, phaseObject } from "../phase.ts";
import type { WriteMirrorBinding } from "../write-mirror.ts";
import { announceBrokenBase } from "./broken-base.ts";
import { listCheckpoints } from "./checkpoints.ts";

const PENDING_PLANS_MAX = 100;
const FAILED_DELIVERIES_MAX = 20;

export type HeartbeatInputEnv = RunStoreBinding &
  InboxBinding &
  MirrorBinding &
  WriteMirrorBinding &
  PhaseBinding;

/** Returns undefined while the report is still being worked out. */
export async function gatherHeartbeatInput(
  env: HeartbeatInputEnv,
  settings: RepoSettings,
  sinceMs: number,
): Promise<HeartbeatInput | undefined> {
  const { repository, config } = settings;
  const store = env.YARD.getByName(repository);
  const [activity, plans, failedDeliveries] = await Promise.all([
    store.runs.activity(sinceMs),
    store.plans.awaiting(PENDING_PLANS_MAX),
    env.INBOX.getByName(repository).outbox.failed(FAILED_DELIVERIES_MAX),
  ]);
  const phases: PhaseView[] = [];
  const known = { ...activity, plans, failedDeliveries, phases };
  try {
    const list = await env.WORKBENCH.getByName(repository).phases(config);
    for (const { number } of list.phases.filter(({ active }) => active)) {
      const name = { repository, phase: number };
      phases.push(await phaseObject(env, name).command(name, { kind: "view" }, list.listingId));
    }
    const checkpoints = await listCheckpoints(env, store.runs, settings, "", REPORT_BRANCHES_MAX);
    const report = await readReport(env, config);
    if (report) await announceBrokenBase(env, store.events, settings, report);
    return report && { ...known, checkpoints, report };
  } catch (error) {
    return { ...known, unreadable: problemData(keepProblem(error)) };
  }
}
