import { RpcTarget } from "cloudflare:workers";
import type { CardRequest, NewCard } from "../../src/board/requests.ts";
import type { CardView } from "../../src/board/view.ts";
import type { PhaseView } from "../../src/features/phase/view.ts";
import { type Gate, verdictRequestNotice } from "../../src/features/plan/gate.ts";
import type { Plan, PlanDecision, PlanDraft } from "../../src/features/plan/schema.ts";
import type { Check } from "../../src/forge/forge.ts";
import type { Oid } from "../../src/git/object.ts";
import type { Run } from "../../src/runs/run.ts";
import type { RepoConfig } from "../../src/settings/repo-config.ts";
import type { Settings } from "../../src/settings/schema.ts";
import { Problem } from "../../src/util/problem.ts";
import type { RunStore } from "../base/run-store.ts";
import type { InboxBinding } from "../inbox.ts";
import type { PhaseBinding } from "../phase.ts";
import { phaseObject } from "../phase.ts";
import type { RunReport } from "../stores/run-table.ts";
import type { WriteMirrorBinding } from "../write-mirror.ts";
import { closePlanEntries } from "./close-entries.ts";
import { openForge } from "./forge.ts";
import { fileNotices } from "./notices.ts";
import type { Scheduler } from "./scheduler.ts";

/** The API's writes that have a consequence: each also wakes the phases or tells a person, within the same call. */
export class ApiWrites extends RpcTarget {
  constructor(
    private readonly env: WriteMirrorBinding & InboxBinding & PhaseBinding,
    private readonly store: RunStore,
    private readonly scheduler: Scheduler,
  ) {
    super();
  }

  finishRun(repository: string, id: string, report: RunReport): Promise<Run> {
    return this.#thenWake(repository, this.store.runs.finish(id, report));
  }

  stopRun(repository: string, id: string, actor: string): Promise<Run> {
    return this.#thenWake(repository, this.store.runs.stop(id, actor));
  }

  /** Retries a card that an open phase lists, or else runs it alone. */
  async runCard(
    config: RepoConfig,
    card: string,
    given: { actor: string; takeover: boolean },
  ): Promise<PhaseView> {
    const { repository } = config;
    const { cards } = await this.env.WORKBENCH.getByName(repository).board(config);
    const lister = cards.find(
      ({ members, stage }) => members.includes(card) && stage !== "done" && stage !== "archive",
    );
    const name = { repository, phase: lister?.number ?? card };
    return phaseObject(this.env, name).command(name, { kind: "run", ...given, card });
  }

  /** Creates a card that quotes an issue of the forge. */
  async createFromIssue(
    config: RepoConfig,
    number: number,
    given: Omit<NewCard, "title"> & { title?: string },
    actor: string,
  ): Promise<CardView> {
    const forge = await openForge(config, this.store.forgePausedUntilMs);
    if (!forge)
      throw new Problem(409, "no_forge", "This repository has no forge, and so no issues. Set forge.kind.");
    const issue = await forge.feedback.issue(number);
    if (!issue)
      throw new Problem(
        422,
        "issue_not_found",
        `The forge has no issue ${number}. Check the number; a pull request is no issue.`,
      );
    return this.changeCard(
      config,
      { create: { ...given, title: given.title ?? issue.title, issue: { ...issue, number } } },
      actor,
    );
  }

  postCheck(repository: string, sha: Oid, check: Check): Promise<void> {
    return this.#thenWake(repository, this.store.checks.post(sha, check));
  }

  appendPlan(repository: string, session: string, draft: PlanDraft, decision: PlanDecision): Promise<Plan> {
    return this.#afterVerdict(repository, this.store.plans.append(session, draft, decision));
  }

  resolvePlan(repository: string, session: string, digest: string, decision: PlanDecision): Promise<Plan> {
    return this.#afterVerdict(repository, this.store.plans.resolve(session, digest, decision));
  }

  /** `shown` is the repository's settings, with their secrets hidden. */
  async proposePlan(repository: string, shown: Settings, session: string, draft: PlanDraft): Promise<Gate> {
    const gate = this.store.plans.propose(session, draft);
    const notice = verdictRequestNotice(gate);
    if (notice) await fileNotices(this.env, this.store.events, { repository, shown }, [notice]);
    await closePlanEntries(this.env, this.store, repository);
    return gate;
  }

  /** Creates, edits or moves a card. */
  async changeCard(config: RepoConfig, request: CardRequest, actor: string): Promise<CardView> {
    if ("move" in request) this.#checkNoLiveRun(request.move);
    const card = await this.env.WORKBENCH.getByName(config.repository).changeCard(config, request, actor);
    const verb = "move" in request ? "moved" : "edit" in request ? "edited" : "created";
    const text = `${actor} ${verb} card ${card.number}: ${card.stage}`;
    this.store.events.addEvent({ type: `card.${verb}`, card: card.number, text });
    // A phase may be waiting for this card to be done. Any other move may be one of several, so it waits for cron.
    return card.stage === "done" ? this.#thenWake(config.repository, card) : card;
  }

  #checkNoLiveRun(phase: string): void {
    const run = this.store.runs.liveCardRuns().find((each) => each.phase === phase);
    if (!run) return;
    throw new Problem(
      409,
      "phase_working",
      run.card === phase
        ? `Card ${phase} cannot be moved while it has a live run. Stop the run first.`
        : `Phase ${phase} cannot be moved while its member ${run.card} has a live run. Hold the phase first.`,
    );
  }

  async #afterVerdict(repository: string, plan: Plan): Promise<Plan> {
    await this.scheduler.wake(repository);
    await closePlanEntries(this.env, this.store, repository);
    return plan;
  }

  async #thenWake<Result>(repository: string, result: Result): Promise<Result> {
    await this.scheduler.wake(repository);
    return result;
  }
}
