import type { Notice } from "../../src/chat/message.ts";
import { entriesWithoutCause, type OpenEntry } from "../../src/chat/open-entries.ts";
import { type HeartbeatInput, isPartial, standingCauses } from "../../src/features/heartbeat/facts.ts";
import type { RepoSettings } from "../../src/settings/repo-settings.ts";
import { type RepositoryBinding, readSettings } from "../repository.ts";
import { gatherHeartbeatInput, type HeartbeatInputEnv } from "./heartbeat-input.ts";
import { closeEntries, fileNotices, openEntries } from "./notices.ts";

type EntriesEnv = RepositoryBinding & HeartbeatInputEnv;

/** The heartbeat's inbox entries during one tick. It sees what the tick gathers and files, and closes what that outdates. */
export class HeartbeatEntries {
  #gathered: Promise<HeartbeatInput | undefined> | undefined;
  #filed: Notice | undefined;

  private constructor(
    private readonly env: EntriesEnv,
    private readonly settings: RepoSettings,
    private readonly open: readonly OpenEntry[],
  ) {}

  /** The entries are read before the facts, so that none is judged by facts that are older than itself. */
  static async read(env: EntriesEnv, settings: RepoSettings): Promise<HeartbeatEntries> {
    return new HeartbeatEntries(env, settings, await openEntries(env, settings.repository));
  }

  /** A tick gathers at most once. */
  gather(sinceMs: number): Promise<HeartbeatInput | undefined> {
    this.#gathered ??= gatherHeartbeatInput(this.env, this.settings, sinceMs);
    return this.#gathered;
  }

  async file(notice: Notice): Promise<void> {
    const { env } = this;
    const { repository } = this.settings;
    // A turn can take minutes, in which the chat targets may have changed.
    await fileNotices(env, env.YARD.getByName(repository).events, await readSettings(env, repository), [
      notice,
    ]);
    this.#filed = notice;
  }

  /** `byRules` says that the tick's own entry, if any, is known to report the facts that it names as causes. */
  async closeOutdated({ isFailing, byRules }: { isFailing: boolean; byRules: boolean }): Promise<void> {
    const failures = isFailing ? [] : this.open.filter(({ kind }) => kind === "heartbeat_failing");
    const findings = await this.#outdatedFindings((byRules && this.#filed?.causes) || []);
    await closeEntries(this.env, this.settings.repository, [...failures, ...findings]);
  }

  /** Returns the entries of which each cause is gone, or is among those that a newer entry has `restated`. */
  async #outdatedFindings(restated: readonly string[]): Promise<OpenEntry[]> {
    const entries = this.open.filter(
      ({ key, kind, causes }) => kind === "heartbeat" && causes && key !== this.#filed?.key,
    );
    const input = entries.length > 0 && (await this.gather(Date.now()));
    if (!input) return [];
    const standing = new Set(standingCauses(input, Date.now()));
    const unknown = isPartial(input) ? entries.flatMap(({ causes = [] }) => causes) : [];
    for (const cause of unknown) standing.add(cause);
    for (const cause of restated) standing.delete(cause);
    return entriesWithoutCause(entries, standing);
  }
}
