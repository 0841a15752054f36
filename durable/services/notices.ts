import type { Notice } from "../../src/chat/message.ts";
import { sourceOfNotice } from "../../src/chat/notice-keys.ts";
import type { OpenEntry } from "../../src/chat/open-entries.ts";
import type { RepoSettings } from "../../src/settings/repo-settings.ts";
import { type InboxBinding, recipientsOf } from "../inbox.ts";
import type { NewEvent } from "../stores/event-log.ts";

/** Files notices in a repository's inbox, and logs an event for each that was not there yet. */
export async function fileNotices(
  env: InboxBinding,
  events: { addEvent(event: NewEvent): unknown },
  { repository, shown }: Pick<RepoSettings, "repository" | "shown">,
  notices: readonly Notice[],
): Promise<void> {
  if (notices.length === 0) return;
  const added = await env.INBOX.getByName(repository).file(repository, recipientsOf(shown), notices);
  for (const { kind, title } of added) await events.addEvent({ type: `inbox.${kind}`, text: title });
}

export function openEntries(env: InboxBinding, repository: string): Promise<OpenEntry[]> {
  return env.INBOX.getByName(repository).entries.open();
}

/** `source` is the first word of their keys. */
export async function openEntriesFrom(
  env: InboxBinding,
  { repository }: RepoSettings,
  source: string,
): Promise<OpenEntry[]> {
  return (await openEntries(env, repository)).filter(({ key }) => sourceOfNotice(key) === source);
}

export async function closeEntries(
  env: InboxBinding,
  repository: string,
  entries: readonly OpenEntry[],
): Promise<void> {
  if (entries.length > 0) await env.INBOX.getByName(repository).entries.close(entries.map(({ key }) => key));
}
