/** Tells people of conflicts between branches: in chat when a pair newly collides, and in comments on pull requests. */
import { lacksPullRequests } from "../../src/analysis/report/conflict-summaries.ts";
import type { Report } from "../../src/analysis/report/schema.ts";
import { entriesWithoutCause } from "../../src/chat/open-entries.ts";
import { updateComments } from "../../src/features/comments/update.ts";
import { noticesOfNewConflicts, wantsConflictAlerts } from "../../src/features/conflict-alerts/notices.ts";
import { repositoryAddress } from "../../src/forge/kinds/index.ts";
import type { RepoSettings } from "../../src/settings/repo-settings.ts";
import type { RunStore } from "../base/run-store.ts";
import type { HeartbeatBinding } from "../heartbeat.ts";
import type { InboxBinding } from "../inbox.ts";
import { type MirrorBinding, readReport } from "../mirror.ts";
import { announceBrokenBase } from "./broken-base.ts";
import { openForge } from "./forge.ts";
import { closeEntries, fileNotices, openEntriesFrom } from "./notices.ts";

export type ConflictAlertsEnv = MirrorBinding & InboxBinding & HeartbeatBinding;

export function wantsConflictsAnnounced({ shown }: RepoSettings): boolean {
  return wantsConflictAlerts(shown) || !!shown.forge.comments;
}

export async function announceConflicts(
  env: ConflictAlertsEnv,
  store: RunStore,
  settings: RepoSettings,
): Promise<void> {
  const { repository, config, shown } = settings;
  // Only a comment names the next step, for which the forge has to be asked about checks and reviews.
  const advised = shown.forge.comments ? await readReport(env, config) : undefined;
  const report = shown.forge.comments ? advised : await env.MIRROR.getByName(repository).gitReport(config);
  if (!report) return;
  await announceBrokenBase(env, store.events, settings, report);
  if (wantsConflictAlerts(shown)) await alertChat(env, store, settings, report);
  if (advised) await commentOnPulls(env, store, settings, advised);
}

async function alertChat(
  env: ConflictAlertsEnv,
  store: RunStore,
  settings: RepoSettings,
  report: Pick<Report, "pairs" | "omitted">,
): Promise<void> {
  const { knownCollisions } = env.HEARTBEAT.getByName(settings.repository);
  const known = await knownCollisions.read();
  const { notices, now } = noticesOfNewConflicts(report, known);
  await fileNotices(env, store.events, settings, notices);
  if (now !== known) await knownCollisions.write(now);
  const open = await openEntriesFrom(env, settings, "collision");
  await closeEntries(env, settings.repository, entriesWithoutCause(open, new Set(now.pairs)));
}

async function commentOnPulls(
  env: ConflictAlertsEnv,
  store: RunStore,
  settings: RepoSettings,
  report: Report,
): Promise<void> {
  const { repository, config } = settings;
  const forge = await openForge(config, store.forgePausedUntilMs);
  if (!forge) return;
  const { commentRecords } = env.HEARTBEAT.getByName(repository);
  await updateComments(report, {
    forge,
    repositoryAddress: repositoryAddress(config),
    now: Date.now,
    readRecords: () => commentRecords.read(),
    writeRecords: (records) => commentRecords.write(records),
    file: (notice) => fileNotices(env, store.events, settings, [notice]),
  });

  const refusals = await openEntriesFrom(env, settings, "comments");
  if (refusals.length === 0 || lacksPullRequests(report)) return;
  const records = await commentRecords.read();
  const pulls = report.branches.flatMap(({ pullRequests }) => pullRequests);
  if (!pulls.some((pull) => records[pull]?.dueMs)) await closeEntries(env, repository, refusals);
}
