import { cardSession } from "../../board/names.ts";
import { judgeChecks } from "../../checks/judge.ts";
import { type CheckSources, type CommitChecks, readBaseChecks, readChecks } from "../../checks/read.ts";
import type { ReviewComment } from "../../forge/feedback/feedback.ts";
import type { Check, Pull, RequiredCheck, WorkflowRun } from "../../forge/forge.ts";
import type { Oid } from "../../git/object.ts";
import { awaitsWorkflowSince } from "../../runs/dispatch.ts";
import { unansweredComments } from "../../runs/reviews.ts";
import { type CardRun, hasEnded } from "../../runs/run.ts";
import { type GitState, isOpen, isSettled, LOOKAHEAD_MEMBERS, type Member } from "./git-state.ts";
import { hasLaunched, type PhaseHistory, readLog } from "./log.ts";
import type { PassForge } from "./pass-forge.ts";
import type { PhasePorts } from "./ports.ts";
import { attemptsOf, awaitsComments, isUnderWay, type PhaseSnapshot } from "./snapshot.ts";

/** Gathers the snapshots of one pass from the runs, git and the forge. */
/** Reading one member's comments takes several requests, so only those of the next few are read. */
const REVIEWED_MEMBERS_MAX = 3;

export class Observer {
  /** Once the phase's card is done, the forge is asked only until it has said how the pull request ended. */
  #pullWasOpen: boolean;
  /** What the forge says of the base is read once in a pass. */
  #requiredByForge: Promise<RequiredCheck[]> | undefined;
  #baseChecks: Check[] | undefined;
  /** So are the runs of the runner's workflow. */
  #workflowRuns: WorkflowRun[] | undefined;
  /** And the unanswered comments on each member's commit. */
  readonly #comments = new Map<Oid, ReviewComment[] | undefined>();

  constructor(
    private readonly ports: PhasePorts,
    private readonly forge: PassForge | undefined,
    private listingId: string | undefined,
  ) {
    this.#pullWasOpen = ports.lastPull?.state === "open";
  }

  async observe(startsAlone?: boolean): Promise<PhaseSnapshot> {
    const { git, store } = this.ports;
    const { forge } = this;
    const { checks: settings, repair } = this.ports.settings;
    // The runs are read first. A runner pushes before it reports, so refs that are listed afterwards hold its work.
    const [runs, usage] = await Promise.all([store.runs(), store.usage()]);
    const live = runs.filter((run) => run.live);
    const ended = live.filter(hasEnded).map(({ card }) => card);
    const gitState = await git.read(
      { live: live.map(({ card }) => card), ended, startsAlone },
      ended.length > 0 ? undefined : this.listingId,
    );
    this.listingId = gitState.listingId;

    const { card } = gitState;
    const history = readLog(card.phase?.log ?? []);
    const isFinished = history.state === "finished";
    const shas = awaitedCommits(gitState, history).slice(0, forge ? LOOKAHEAD_MEMBERS : undefined);
    const sources = this.#checkSources(isUnderWay({ history, card }) ? history.runEntry : undefined);
    if (forge && !isFinished && settings.required.length === 0)
      sources.requiredByForge = () =>
        (this.#requiredByForge ??= forge.read((api) => api.requiredChecks(gitState.base.name)));
    const commits = await readChecks(sources, shas);
    const mayRepair =
      isUnderWay({ history, card }) &&
      gitState.members.some((each) => attemptsOf({ repair }, each, "checks") > 0);
    const hasRed = commits.some(({ checks }) =>
      checks.some(({ state }) => state === "failure" || state === "cancelled"),
    );
    if (mayRepair && hasRed && gitState.tip && !shas.includes(gitState.tip)) {
      shas.push(gitState.tip);
      commits.push(...(await this.checksOf([gitState.tip])));
    }
    const forgeKind = !forge ? "none" : this.ports.forge?.dispatch ? "dispatching" : "plain";
    const reviewed = gitState.members.filter((each) =>
      awaitsComments({ repair, forge: forgeKind, history, card }, each),
    );
    const comments: Record<string, ReviewComment[] | undefined> = {};
    for (const member of reviewed.slice(0, REVIEWED_MEMBERS_MAX))
      comments[member.card.number] = await this.commentsOn(member, gitState);
    const nowMs = Date.now();
    const dependsOnBase = (commit: CommitChecks): boolean =>
      judgeChecks(commit, { settings, nowMs, wasRed: false }).kind === "base-unknown";
    if (!isFinished && commits.some(dependsOnBase))
      this.#baseChecks ??= await readBaseChecks(this.#checkSources(), gitState.recentBase);
    this.#pullWasOpen ||= isFinished && isOpen(card);
    const pull = isFinished && this.#pullWasOpen ? await this.#findPull(gitState, history) : undefined;
    const couldFreshen = pull?.state === "open" && gitState.stale && !gitState.baseObstacle;
    // While the day's budget is spent, a workflow would get no run, so none is started or waited for.
    const isHeldBack =
      gitState.workflow && live.some(({ state }) => state === "queued") && (await store.isBudgetSpent());
    if (!isHeldBack) this.#workflowRuns ??= await this.#readWorkflowRuns(gitState, live);
    return {
      ...gitState,
      ...(isHeldBack && { workflow: undefined }),
      nowMs,
      settings,
      history,
      runs: withoutFollowed(runs, history),
      gates: await this.#gatesOf(gitState.members),
      checks: Object.fromEntries(shas.map((sha, index) => [sha, commits[index]])),
      baseChecks: this.#baseChecks,
      forge: forgeKind,
      repair,
      comments,
      usage,
      workflowRuns: this.#workflowRuns,
      isQueued: isFinished && gitState.stale && (await store.isQueued(gitState.branch)),
      pull,
      approved: couldFreshen ? await forge?.tryRead((api) => api.hasApproval(pull.number)) : undefined,
    };
  }

  checksOf(shas: readonly Oid[]): Promise<CommitChecks[]> {
    return readChecks(this.#checkSources(), shas);
  }

  /** Returns `undefined` if the forge cannot be read. */
  async commentsOn(
    { branch: head, tip = "" }: Member,
    { branch: base }: GitState,
  ): Promise<ReviewComment[] | undefined> {
    if (!this.#comments.has(tip)) {
      const pull = await this.forge?.tryRead((forge) => forge.findPull({ head, base }, Infinity));
      const comments = await this.forge?.tryRead(async (forge) =>
        pull ? unansweredComments(forge, pull.number) : [],
      );
      this.#comments.set(tip, comments);
    }
    return this.#comments.get(tip);
  }

  /** With `runEntry`, reading a commit also starts its clocks for that run of the phase. */
  #checkSources(runEntry?: number): CheckSources {
    const { store, settings } = this.ports;
    const graceEndsMs = new Map<Oid, number>();
    return {
      async posted(shas) {
        const posted = await store.postedChecks(shas, runEntry);
        if (runEntry !== undefined)
          for (const [index, { seenMs }] of posted.entries())
            graceEndsMs.set(shas[index], seenMs + 1000 * settings.checks.graceSeconds);
        return posted;
      },
      fromForge: async (sha) => this.forge?.checks(sha, graceEndsMs.get(sha)) ?? [],
    };
  }

  async #gatesOf(members: readonly Member[]): Promise<PhaseSnapshot["gates"]> {
    const cardOfSession = new Map(members.map(({ card }) => [cardSession(card.number), card.number]));
    const gates = await this.ports.store.gates([...cardOfSession.keys()]);
    return Object.fromEntries(gates.map((gate) => [cardOfSession.get(gate.session), gate]));
  }

  async #readWorkflowRuns(
    { workflow }: GitState,
    live: readonly CardRun[],
  ): Promise<WorkflowRun[] | undefined> {
    const dispatchesMs = live.flatMap((run) => awaitsWorkflowSince(run) ?? []);
    if (!workflow || dispatchesMs.length === 0) return undefined;
    return this.forge?.tryRead(async (forge) => forge.workflowRuns?.(workflow, Math.min(...dispatchesMs)));
  }

  /** Returns `null` if the phase has no pull request, and `undefined` if the forge cannot be read. */
  async #findPull(
    { branch, base }: GitState,
    { runStartedMs }: PhaseHistory,
  ): Promise<Pull | null | undefined> {
    return this.forge?.tryRead(
      async (forge) => (await forge.findPull({ head: branch, base: base.name }, runStartedMs)) ?? null,
    );
  }
}

/** Returns the commits whose checks matter now: a finished phase's own tip, or else those of its settled members. */
function awaitedCommits({ card, tip, members }: GitState, history: PhaseHistory): Oid[] {
  if (!isOpen(card)) return [];
  if (history.state === "finished") return tip ? [tip] : [];
  return members
    .filter(
      (member) => isSettled(member.card) && !(member.contained && history.passed.has(member.card.number)),
    )
    .flatMap((member) => member.tip ?? []);
}

/** Until a held run's launch is in the log, the run before it still says how its card stands. */
function withoutFollowed(runs: readonly CardRun[], history: PhaseHistory): CardRun[] {
  const launched = runs.filter((run) => run.state === "held" && hasLaunched(history, run));
  return runs.filter((run) => !launched.some((next) => next !== run && next.card === run.card));
}
