import { RpcTarget } from "cloudflare:workers";
import type { CardRequest } from "../../src/board/requests.ts";
import type { CardView } from "../../src/board/view.ts";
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
import type { WriteMirrorBinding } from "../write-mirror.ts";
import { closePlanEntries } from "./close-entries.ts";
import { fileNotices } from "./notices.ts";
import type { Scheduler } from "./scheduler.ts";

/** The API's writes that have a consequence: each also wakes the phases or tells a person, within the same call. */
export class ApiWrites extends RpcTarget {
  constructor(
    private readonly env: WriteMirrorBinding & InboxBinding,
    private readonly store: RunStore,
    private readonly scheduler: Scheduler,
  ) {
    super();
  }

  finishRun(repository: string, id: string, exitCode: number, output: string): Promise<Run> {
    return this.#thenWake(repository, this.store.runs.finish(id, exitCode, output));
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

  /** Creates or moves a card. */
  async changeCard(config: RepoConfig, request: CardRequest, actor: string): Promise<CardView> {
    if ("move" in request) this.#checkNoLiveRun(request.move);
    const card = await this.env.WORKBENCH.getByName(config.repository).changeCard(config, request, actor);
    const verb = "move" in request ? "moved" : "created";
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
      `Phase ${phase} cannot be moved while its member ${run.card} has a live run. Hold the phase first.`,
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
