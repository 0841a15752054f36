import type { Notice } from "../../src/chat/message.ts";
import { phaseNoticeKey } from "../../src/chat/notice-keys.ts";
import { advancesPhasesOf, type PhaseCommand } from "../../src/features/phase/commands.ts";
import { memberStatusesOf } from "../../src/features/phase/members.ts";
import { announcementOf } from "../../src/features/phase/notices.ts";
import type { Announcement, PhasePorts } from "../../src/features/phase/ports.ts";
import { type PassResult, Reconciler } from "../../src/features/phase/reconciler.ts";
import { isUnderWay } from "../../src/features/phase/snapshot.ts";
import { remember } from "../../src/features/phase/status.ts";
import { type PhaseView, phaseView } from "../../src/features/phase/view.ts";
import { verdictRequestNotice } from "../../src/features/plan/gate.ts";
import { isBudgetSpent } from "../../src/runs/usage.ts";
import type { RepoSettings } from "../../src/settings/repo-settings.ts";
import { isProblem, isTransient, type Problem } from "../../src/util/problem.ts";
import { setAlarm } from "../base/alarm.ts";
import type { RunStoreBinding } from "../base/run-store.ts";
import type { InboxBinding } from "../inbox.ts";
import type { Fence } from "../stores/fences.ts";
import type { PhaseName, PhaseStateStore } from "../stores/phase-state.ts";
import type { WriteMirrorBinding } from "../write-mirror.ts";
import { closePhaseEntries } from "./close-entries.ts";
import { openForge } from "./forge.ts";
import { fileNotices } from "./notices.ts";

/** The lease is an alarm. If it rings, the pass that set it has crashed, and the alarm starts another. */
const LEASE_MS = 30_000;
/** How soon a pass that ran out of steps is followed by the next. */
const CONTINUE_MS = 1000;
export type PhasePassEnv = RunStoreBinding & WriteMirrorBinding & InboxBinding;

/** Whether a problem says that the phase's card is gone, or is no longer a phase. */
export function isPhaseGone({ code }: Problem): boolean {
  return code === "card_not_found" || code === "not_a_phase";
}

/** One pass over a phase. It connects the reconciler to the other objects, then stores and announces what came of it. */
export class PhasePass {
  constructor(
    private readonly env: PhasePassEnv,
    private readonly storage: DurableObjectStorage,
    private readonly state: PhaseStateStore,
    private readonly name: PhaseName,
    private readonly settings: RepoSettings,
  ) {}

  async run(command: PhaseCommand, listingId: string | undefined): Promise<PhaseView> {
    const ports = await this.#ports();
    try {
      const result = await new Reconciler(ports, listingId).run(command);
      const { snapshot } = result;
      if (command.kind !== "view" && advancesPhasesOf(ports.settings.board.actors, snapshot.card.assignee))
        await this.#conclude(result);
      const { trouble } = this.state.current;
      return phaseView(
        snapshot,
        remember(this.state.current, snapshot),
        trouble ? { code: trouble.code, detail: trouble.detail, lasting: trouble.lasting } : null,
      );
    } catch (error) {
      if (isProblem(error) && command.kind === "beat") {
        if (isPhaseGone(error)) await this.#store.runs.abandonPhase(this.name.phase);
        else if (this.state.current.name) await this.#noteTrouble(error);
      }
      throw error;
    }
  }

  async #ports(): Promise<PhasePorts> {
    const { env, storage, state, name } = this;
    const { repository, phase } = name;
    const { config, withSecrets } = this.settings;
    const [store, mirror] = [this.#store, env.WORKBENCH.getByName(repository)];
    let fence: Fence = { phase, number: 0 };
    return {
      settings: withSecrets,
      lastPull: state.current.pull,
      pullDraft: { read: () => state.current.pullDraft, write: (pullDraft) => state.update({ pullDraft }) },
      forge: await openForge(config, this.#store.forgePausedUntilMs),
      git: {
        read(request, listingId) {
          const { lastTip, landedEntry, pull } = state.current;
          const seenLanded = landedEntry !== undefined || pull?.state === "merged";
          return mirror.gitState(config, { ...request, phase, lastTip, seenLanded }, listingId);
        },
        weakenedTests: (branch, start, merged) => mirror.weakenedTests(config, branch, start, merged),
        cardTexts: (blobs) => mirror.cardTexts(config, blobs),
        editBoard: (sha, edits, actor) => mirror.editBoard(config, fence, sha, edits, actor),
        merge: (merge) => mirror.mergeBranch(config, fence, merge),
      },
      store: {
        runs: () => store.runs.lastInPhase(phase),
        outputOf: (id) => store.runs.endOfOutput(id),
        isBudgetSpent: async () => isBudgetSpent(await store.spend.today(), withSecrets.runs.maxDayUsd),
        usage: () => store.spend.ofPhase(phase),
        gates: async (sessions) =>
          (await store.plans.gates(sessions)).filter(({ last, pending }) => last || pending),
        plan: (session, position) => store.plans.plan(session, position),
        isQueued: (branch) => store.queue.isQueued(branch),
        changeRun: (change) => store.changeCardRun(fence, change),
        postedChecks: (shas, runEntry) => store.checks.posted(phase, shas, runEntry),
      },
      announce: (announcement) => this.#announce(announcement),
      verdictRequestNotice,
      lock: async () => {
        // Only one instance of a phase's object runs, so a lease that it finds is that of a pass which crashed.
        if (fence.number === 0) fence = await store.fences.raise(phase, state.current.fence);
        state.update({ name, fence: fence.number });
        await setAlarm(storage, Date.now() + LEASE_MS);
      },
    };
  }

  async #conclude(result: PassResult): Promise<void> {
    const { snapshot, failure, unfinished } = result;
    const { card, tip, history } = snapshot;
    const announcement = announcementOf(snapshot, { verdictRequestNotice });
    await this.#announce(announcement);
    if (history.state !== "idle")
      this.state.update({
        name: this.name,
        told: card.phase?.log.length ?? 0,
        lastTip: (snapshot.branch === snapshot.base.name ? undefined : tip) ?? this.state.current.lastTip,
        ...remember(this.state.current, snapshot),
      });
    const refusals = await this.#noteTrouble(failure);
    await closePhaseEntries(this.env, this.name, result, [...announcement.notices, ...refusals]);

    const deadlines = [
      ...(isUnderWay(snapshot) ? memberStatusesOf(snapshot).flatMap(({ untilMs }) => untilMs ?? []) : []),
      ...snapshot.runs.flatMap(({ state, deadlineMs }) => (state === "running" && deadlineMs) || []),
    ];
    const wakeMs = unfinished
      ? Date.now() + CONTINUE_MS
      : deadlines.length > 0
        ? Math.min(...deadlines)
        : null;
    if (wakeMs !== (await this.storage.getAlarm()))
      await (wakeMs === null ? this.storage.deleteAlarm() : setAlarm(this.storage, wakeMs));
  }

  async #announce({ entries, notices }: Announcement): Promise<void> {
    const newEntries = entries.filter(({ index }) => index >= this.state.current.told);
    if (newEntries.length > 0) await this.#store.events.addPhaseLog(this.name.phase, newEntries);
    await this.#file(notices);
  }

  /** A lasting failure is filed once, however many beats meet it, and however many outages come in between. Returns its notice. */
  async #noteTrouble(problem: Problem | undefined): Promise<Notice[]> {
    const old = this.state.current.trouble;
    const lasting = !!problem && !isTransient(problem);
    const isKnown = problem && old && (old.code === problem.code || (old.lasting && !lasting));
    if (!isKnown)
      this.state.update({
        trouble: problem && { code: problem.code, detail: problem.message, lasting, sinceMs: Date.now() },
      });
    const { trouble } = this.state.current;
    if (!trouble?.lasting) return [];
    const { phase } = this.name;
    const key = phaseNoticeKey("refusal", phase, trouble.sinceMs);
    const notices = [{ key, kind: "refusal", title: `phase ${phase}: cannot go on`, body: trouble.detail }];
    await this.#file(notices);
    return notices;
  }

  #file(notices: readonly Notice[]): Promise<void> {
    return fileNotices(this.env, this.#store.events, this.settings, notices);
  }

  get #store() {
    return this.env.YARD.getByName(this.name.repository);
  }
}
