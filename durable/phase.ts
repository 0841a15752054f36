import { DurableObject } from "cloudflare:workers";
import type { Notice } from "../src/chat/message.ts";
import { advancesPhasesOf, type PhaseCommand } from "../src/features/phase/commands.ts";
import { memberStatusesOf } from "../src/features/phase/members.ts";
import { announcementOf } from "../src/features/phase/notices.ts";
import type { Announcement, PhasePorts } from "../src/features/phase/ports.ts";
import { type PassResult, Reconciler } from "../src/features/phase/reconciler.ts";
import { isUnderWay } from "../src/features/phase/snapshot.ts";
import { type PhaseView, phaseView } from "../src/features/phase/view.ts";
import { verdictRequestNotice } from "../src/features/plan/gate.ts";
import type { Pull } from "../src/forge/forge.ts";
import type { Oid } from "../src/git/object.ts";
import { repoConfigOf } from "../src/settings/repo-config.ts";
import { attemptAsync, type Outcome, unwrap } from "../src/util/outcome.ts";
import { isProblem, type Problem } from "../src/util/problem.ts";
import type { Bindings } from "./bindings.ts";
import { forgeOf } from "./services/analysis.ts";
import type { Fence } from "./stores/fences.ts";
import { migrate, schemaVersion } from "./stores/migrate.ts";
import { PHASE_MIGRATIONS } from "./stores/migrations.ts";

/** When a lease runs out unreleased, its pass has crashed, and the alarm takes another. */
const LEASE_MS = 30_000;
/** These end by themselves. Any other failure stays until a person acts. */
const PASSING =
  /^(git_host_(unreachable|timeout|error)|truncated_answer|not_a_git_host|corrupt_pack|forge_(unavailable|rate_limited)|too_many_questions|board_busy|pass_replaced)$/;
/** The phase's card is gone, or is a phase no longer. */
export const GONE = ["card_not_found", "not_a_phase"];

export interface PhaseName {
  readonly repository: string;
  readonly phase: string;
}

/** Nothing here decides a step: with all of it lost, the phase carries on from git. */
interface State {
  readonly name?: PhaseName;
  readonly fence: number;
  /** How many entries of the log are in the event feed. */
  readonly told: number;
  readonly lastTip?: Oid;
  readonly pull?: Pull;
  readonly trouble?: NonNullable<PhaseView["trouble"]> & { readonly sinceMs: number };
}

/** One phase's lock. Its passes run one at a time, and only one that has a step to take stores a lease. */
export class Phase extends DurableObject<Bindings> {
  #state: State = { fence: 0, told: 0 };
  #last: Promise<unknown> = Promise.resolve();
  /** A beat that has not begun yet, which all who ask for one share. */
  #nextBeat: { listing?: string; readonly result: Promise<Outcome<PhaseView>> } | undefined;

  constructor(ctx: DurableObjectState, env: Bindings) {
    super(ctx, env);
    if (schemaVersion(ctx.storage) === 0) return;
    migrate(ctx.storage, PHASE_MIGRATIONS);
    this.#state = JSON.parse(ctx.storage.sql.exec<{ json: string }>("SELECT json FROM state").one().json);
  }

  /** `listing` names a listing of refs that was just taken, which spares an idle pass its own. */
  command(name: PhaseName, command: PhaseCommand, listing?: string): Promise<Outcome<PhaseView>> {
    const pass = (from?: string): Promise<Outcome<PhaseView>> =>
      attemptAsync(() => this.#pass(name, command, from));
    if (command.kind === "view") return pass(listing);
    if (command.kind !== "beat") return this.#inTurn(pass);
    // An earlier caller's listing may be older than what this one knows.
    if (this.#nextBeat) this.#nextBeat.listing = listing;
    this.#nextBeat ??= {
      listing,
      result: this.#inTurn(() => {
        const latest = this.#nextBeat?.listing;
        this.#nextBeat = undefined;
        return pass(latest);
      }),
    };
    return this.#nextBeat.result;
  }

  override async alarm(): Promise<void> {
    if (this.#state.name) await this.command(this.#state.name, { kind: "beat" });
  }

  forget(): Promise<void> {
    return this.#inTurn(async () => {
      this.#state = { fence: 0, told: 0 };
      await this.ctx.storage.deleteAll();
    });
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#last.then(() => work());
    this.#last = result.catch(() => {});
    return result;
  }

  async #pass(name: PhaseName, command: PhaseCommand, listing: string | undefined): Promise<PhaseView> {
    const ports = await this.#ports(name);
    try {
      const ending = await new Reconciler(ports, listing).run(command);
      if (
        command.kind !== "view" &&
        advancesPhasesOf(ports.settings.board.actors, ending.snapshot.card.assignee)
      )
        await this.#conclude(name, ending);
      const { pull = null, trouble } = this.#state;
      const pullRequest =
        ending.snapshot.history.state === "finished" ? (ending.snapshot.pull ?? pull) : null;
      return phaseView(ending.snapshot, {
        pullRequest,
        trouble: trouble ? { code: trouble.code, detail: trouble.detail, lasting: trouble.lasting } : null,
      });
    } catch (error) {
      if (isProblem(error) && command.kind === "beat") {
        if (GONE.includes(error.code)) await this.#yard(name).abandon(name.phase);
        else if (this.#state.name) await this.#noteTrouble(name, error);
      }
      throw error;
    }
  }

  async #conclude(name: PhaseName, { snapshot, failure, unfinished }: PassResult): Promise<void> {
    const { card, tip, pull, history } = snapshot;
    await this.#announce(name, announcementOf(snapshot, { verdictRequestNotice }));
    if (history.state !== "idle")
      this.#store({
        name,
        told: card.phase?.log.length ?? 0,
        lastTip: tip ?? this.#state.lastTip,
        pull: pull === undefined ? this.#state.pull : (pull ?? undefined),
      });
    await this.#noteTrouble(name, failure);

    const waits = isUnderWay(snapshot)
      ? memberStatusesOf(snapshot).flatMap(({ untilMs }) => untilMs ?? [])
      : [];
    const wakeMs = unfinished ? Date.now() + 1000 : waits.length > 0 ? Math.min(...waits) : null;
    const { storage } = this.ctx;
    if (wakeMs !== (await storage.getAlarm()))
      await (wakeMs === null ? storage.deleteAlarm() : storage.setAlarm(wakeMs));
  }

  async #announce(name: PhaseName, { entries, notices }: Announcement): Promise<void> {
    const untold = entries.filter(({ index }) => index >= this.#state.told);
    if (untold.length > 0) await this.#yard(name).tell(name.phase, untold);
    await this.#file(name, notices);
  }

  /** A refusal is filed once, however many beats meet it, and however many outages come in between. */
  async #noteTrouble(name: PhaseName, problem: Problem | undefined): Promise<void> {
    const old = this.#state.trouble;
    const lasting = !!problem && !PASSING.test(problem.code);
    const isKnown = problem && old && (old.code === problem.code || (old.lasting && !lasting));
    if (!isKnown)
      this.#store({
        trouble: problem && { code: problem.code, detail: problem.message, lasting, sinceMs: Date.now() },
      });
    const { trouble } = this.#state;
    if (!trouble?.lasting) return;
    const key = `refusal ${name.phase} ${trouble.sinceMs}`;
    await this.#file(name, [
      { key, kind: "refusal", title: `phase ${name.phase}: cannot go on`, body: trouble.detail },
    ]);
  }

  async #file({ repository }: PhaseName, notices: readonly Notice[]): Promise<void> {
    if (notices.length > 0) await this.env.INBOX.getByName(repository).file(repository, notices);
  }

  async #ports(name: PhaseName): Promise<PhasePorts> {
    const { repository, phase } = name;
    const settings = unwrap(await this.env.REPOSITORY.getByName(repository).secretSettings());
    const config = repoConfigOf(repository, settings);
    const [yard, bench] = [this.#yard(name), this.env.WORKBENCH.getByName(repository)];
    let fence: Fence = { phase, number: 0 };
    return {
      settings,
      lastPull: this.#state.pull,
      forge: await forgeOf(this.env, config),
      git: {
        read: async (inquiry, listing) =>
          unwrap(await bench.look(config, { ...inquiry, phase, lastTip: this.#state.lastTip }, listing)),
        cardTexts: async (blobs) => unwrap(await bench.texts(config, blobs)),
        editBoard: async (...edit) => unwrap(await bench.edit(config, fence, ...edit)) !== undefined,
        merge: async (integration) => unwrap(await bench.integrate(config, fence, integration)),
      },
      store: {
        runs: () => yard.runsOf(phase),
        gates: async (sessions) =>
          (await yard.gates(sessions)).filter(({ last, pending }) => last || pending),
        plan: (session, position) => yard.plan(session, position),
        changeRun: async (change) => unwrap(await yard.change(fence, change)),
        postedChecks: (shas, runEntry) => yard.posted(phase, shas, runEntry),
      },
      announce: (announcement) => this.#announce(name, announcement),
      verdictRequestNotice,
      lock: async () => {
        // Only one instance of this object runs, so a lease that it finds stored is that of a pass which crashed.
        if (fence.number === 0) fence = { phase, number: await yard.raiseFence(phase, this.#state.fence) };
        this.#store({ name, fence: fence.number });
        await this.ctx.storage.setAlarm(Date.now() + LEASE_MS);
      },
    };
  }

  #yard({ repository }: PhaseName) {
    return this.env.YARD.getByName(repository);
  }

  /** Writes nothing when nothing changes. */
  #store(changes: Partial<State>): void {
    const [before, after] = [this.#state, { ...this.#state, ...changes }].map((state) =>
      JSON.stringify(state),
    );
    if (before === after) return;
    migrate(this.ctx.storage, PHASE_MIGRATIONS);
    this.ctx.storage.sql.exec("INSERT OR REPLACE INTO state VALUES (1, ?)", after);
    this.#state = JSON.parse(after);
  }
}
