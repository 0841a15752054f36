/**
 * Closes the inbox entries whose cause is gone. Where others may file meanwhile, the entries are read before their
 * causes, so that a new entry is never judged by an older view. A cause that cannot be read counts as standing.
 */

import type { Notice } from "../../src/chat/message.ts";
import {
  compactionNoticeKey,
  failedCompactionNoticeKey,
  lastingCompactionNoticeKey,
  phaseOfNotice,
  sessionOfNotice,
  sourceOfNotice,
} from "../../src/chat/notice-keys.ts";
import type { OpenEntry } from "../../src/chat/open-entries.ts";
import { GUARD_SOURCE } from "../../src/features/guard/notices.ts";
import type { PassResult } from "../../src/features/phase/reconciler.ts";
import { verdictRequestNotice } from "../../src/features/plan/gate.ts";
import { lastIdOfNotice } from "../../src/features/repair/plan.ts";
import { REPORT_BRANCHES_MAX } from "../../src/limits.ts";
import { RUN_SOURCE, runNotices } from "../../src/runs/notices.ts";
import type { RepoSettings } from "../../src/settings/repo-settings.ts";
import type { RunStore } from "../base/run-store.ts";
import type { InboxBinding } from "../inbox.ts";
import type { MirrorBinding } from "../mirror.ts";
import type { PhaseName } from "../stores/phase-state.ts";
import type { WriteMirrorBinding } from "../write-mirror.ts";
import { listCheckpoints } from "./checkpoints.ts";
import { closeEntries, openEntries } from "./notices.ts";

/** A pass knows the causes of these kinds of entry even if it could not ask the forge or try a merge. */
const KINDS_ALWAYS_KNOWN = ["halt", "declined", "refusal"];

/** Closes a phase's entries other than those that its pass has just filed. */
export async function closePhaseEntries(
  env: InboxBinding,
  { repository, phase }: PhaseName,
  { snapshot, failure, unfinished }: PassResult,
  filed: readonly Notice[],
): Promise<void> {
  const isUnsure = snapshot.history.state === "finished" && (!!failure || !!unfinished);
  const outdated = (await openEntries(env, repository)).filter(
    ({ key, kind }) =>
      phaseOfNotice(key) === phase &&
      !filed.some((notice) => notice.key === key) &&
      (!isUnsure || KINDS_ALWAYS_KNOWN.includes(kind)),
  );
  await closeEntries(env, repository, outdated);
}

/** Closes the requests for a verdict on plans that have had one, or were replaced. */
export async function closePlanEntries(
  env: InboxBinding,
  store: RunStore,
  repository: string,
): Promise<void> {
  await closeEntries(env, repository, answeredPlans(store, await openEntries(env, repository)));
}

/** A tick's share: closes the entries that nothing else watches. `beatenPhases` close their own. */
export async function closeUnwatchedEntries(
  env: InboxBinding & MirrorBinding & WriteMirrorBinding,
  store: RunStore,
  settings: RepoSettings,
  beatenPhases: readonly string[],
): Promise<void> {
  // Filing logs an event, so the inbox of a repository that has none need not be woken.
  if (store.events.lastId() === "0") return;
  const { repository } = settings;
  const open = await openEntries(env, repository);
  await closeEntries(env, repository, [
    ...answeredPlans(store, open),
    ...switchedOff(settings, open),
    ...ofPastRuns(store, settings, open),
  ]);
  await closeEntries(env, repository, await ofEndedPhases(env, settings, beatenPhases, open));
  await closeEntries(env, repository, await ofPastCompactions(env, store, settings, open));
  await closeEntries(env, repository, await ofMovedBranches(env, store, settings, open));
}

function answeredPlans({ plans }: RunStore, open: readonly OpenEntry[]): OpenEntry[] {
  return open.filter(({ key }) => {
    const session = sessionOfNotice(key);
    return session && verdictRequestNotice(plans.gate(session))?.key !== key;
  });
}

function ofPastRuns(
  { runs, spend }: RunStore,
  { shown }: RepoSettings,
  open: readonly OpenEntry[],
): OpenEntry[] {
  const entries = open.filter(({ key }) => sourceOfNotice(key) === RUN_SOURCE);
  const standing = entries.length > 0 ? runNotices(runs.live(), spend.today(), shown.runs, Date.now()) : [];
  return entries.filter(({ key }) => !standing.some((notice) => notice.key === key));
}

/** Returns the entries about failures of something that has since been turned off. */
function switchedOff({ shown }: RepoSettings, open: readonly OpenEntry[]): OpenEntry[] {
  return open.filter(({ key }) => {
    const source = sourceOfNotice(key);
    return (
      (source === "comments" && !shown.forge.comments) ||
      (source === GUARD_SOURCE && !shown.guard.enabled) ||
      (source === "heartbeat_failing" && !shown.heartbeat.enabled)
    );
  });
}

/** Returns the entries of the phases that are done, put back or deleted. */
async function ofEndedPhases(
  env: WriteMirrorBinding,
  { repository, config }: RepoSettings,
  beatenPhases: readonly string[],
  open: readonly OpenEntry[],
): Promise<OpenEntry[]> {
  const ofOtherPhases = (phases: readonly string[]): OpenEntry[] =>
    open.filter(({ key }) => {
      const phase = phaseOfNotice(key);
      return phase && !phases.includes(phase);
    });
  if (ofOtherPhases(beatenPhases).length === 0) return [];
  const { phases } = await env.WORKBENCH.getByName(repository).phases(config);
  return ofOtherPhases([...beatenPhases, ...phases.flatMap(({ number, active }) => (active ? number : []))]);
}

/** An entry is past once its branch is gone or has a new checkpoint, and one about a single compaction once another starts. */
async function ofPastCompactions(
  env: WriteMirrorBinding,
  { runs }: RunStore,
  settings: RepoSettings,
  open: readonly OpenEntry[],
): Promise<OpenEntry[]> {
  const entries = open.filter(({ key }) => sourceOfNotice(key) === "compaction");
  if (entries.length === 0) return [];
  const checkpoints = await listCheckpoints(env, runs, settings, "", REPORT_BRANCHES_MAX);
  const standing = checkpoints.flatMap(({ branch, origin }) => {
    const [last] = runs.lastCompactions([branch]);
    if (!last || (origin && origin !== last.origin)) return [];
    return [
      compactionNoticeKey(last.compactor),
      lastingCompactionNoticeKey(branch, last.origin),
      failedCompactionNoticeKey(branch, last.origin),
    ];
  });
  return entries.filter(({ key }) => !standing.includes(key));
}

/** Returns the entries about repairs whose branch has since been pushed to, has landed or is gone. */
async function ofMovedBranches(
  env: MirrorBinding,
  { runs }: RunStore,
  { config }: RepoSettings,
  open: readonly OpenEntry[],
): Promise<OpenEntry[]> {
  const left = open.flatMap((entry) => {
    const id = lastIdOfNotice(entry.key);
    const run = id ? runs.find(id) : undefined;
    return run?.kind === "repair" && !run.live
      ? { entry, branch: run.branch, sha: run.endSha ?? run.startSha }
      : [];
  });
  const report = left.length > 0 && (await env.MIRROR.getByName(config.repository).gitReport(config));
  if (!report) return [];
  const stands = (branch: string, sha: string): boolean =>
    report.omitted.some(({ name }) => name === branch) ||
    report.branches.some(({ name, headSha, landed }) => name === branch && headSha === sha && !landed);
  return left.flatMap(({ entry, branch, sha }) => (stands(branch, sha) ? [] : entry));
}
