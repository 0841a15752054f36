import type { Report } from "../../src/analysis/report/schema.ts";
import { BROKEN_BASE, noticesOfBrokenBase } from "../../src/features/conflict-alerts/broken-base.ts";
import type { RepoSettings } from "../../src/settings/repo-settings.ts";
import type { InboxBinding } from "../inbox.ts";
import { closeEntries, fileNotices, openEntries } from "./notices.ts";

/** Files an entry for each commit that has broken the base, and closes the entries of the breaks that are gone. */
export async function announceBrokenBase(
  env: InboxBinding,
  events: Parameters<typeof fileNotices>[1],
  settings: RepoSettings,
  { base }: Pick<Report, "base">,
): Promise<void> {
  const notices = noticesOfBrokenBase(base);
  await fileNotices(env, events, settings, notices);
  const mended = (await openEntries(env, settings.repository)).filter(
    ({ kind, key }) => kind === BROKEN_BASE && !notices.some((notice) => notice.key === key),
  );
  await closeEntries(env, settings.repository, mended);
}
