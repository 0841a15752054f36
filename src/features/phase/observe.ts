import { cardSession } from "../../board/names.ts";
import { judgeChecks } from "../../checks/judge.ts";
import { type CheckSources, type CommitChecks, readBaseChecks, readChecks } from "../../checks/read.ts";
import type { Check, Forge, Pull, RequiredCheck } from "../../forge/forge.ts";
import type { Oid } from "../../git/object.ts";
import { hasEnded } from "../../runs/run.ts";
import { isProblem, type Problem } from "../../util/problem.ts";
import { type GitState, isOpen, isSettled, type Member } from "./git-state.ts";
import { type PhaseHistory, readLog } from "./log.ts";
import type { PhasePorts } from "./ports.ts";
import { isUnderWay, type PhaseSnapshot } from "./snapshot.ts";

/** Gathers the snapshots of one pass from the runs, git and the forge. */
export class Observer {
  /**
   * The forge's first failure in this pass, after which the forge is not asked again. What it would have said
   * stays unknown, and nothing else is held up.
   */
  forgeFailure: Problem | undefined;
  /** Once the phase's card is done, the forge is asked only until it has said how the pull request ended. */
  #pullWasOpen: boolean;
  /** What the forge says of the base is read once in a pass. */
  #requiredByForge: Promise<RequiredCheck[]> | undefined;
  #baseChecks: Check[] | undefined;

  constructor(
    private readonly ports: PhasePorts,
    private listingId: string | undefined,
  ) {
    this.#pullWasOpen = ports.lastPull?.state === "open";
  }

  async observe(obstacles: PhaseSnapshot["obstacles"]): Promise<PhaseSnapshot> {
    const { git, store, forge } = this.ports;
    const settings = this.ports.settings.checks;
    // The runs are read first. A runner pushes before it reports, so refs that are listed afterwards hold its work.
    const runs = await store.runs();
    const live = runs.filter((run) => run.live);
    const ended = live.filter(hasEnded).map(({ card }) => card);
    const gitState = await git.read(
      { live: live.map(({ card }) => card), ended },
      ended.length > 0 ? undefined : this.listingId,
    );
    this.listingId = gitState.listingId;

    const { card } = gitState;
    const history = readLog(card.phase?.log ?? []);
    const isFinished = history.state === "finished";
    const shas = awaitedCommits(gitState, history);
    const sources = this.#checkSources(isUnderWay({ history, card }) ? history.runEntry : undefined);
    if (forge && !isFinished && settings.required.length === 0)
      sources.requiredByForge = () =>
        (this.#requiredByForge ??= this.#askForge(() => forge.requiredChecks(gitState.base.name)));
    const commits = await readChecks(sources, shas);
    const nowMs = Date.now();
    const dependsOnBase = (commit: CommitChecks): boolean =>
      judgeChecks(commit, { settings, nowMs, wasRed: false }).kind === "base-unknown";
    if (!isFinished && commits.some(dependsOnBase))
      this.#baseChecks ??= await readBaseChecks(this.#checkSources(), gitState.recentBase);
    this.#pullWasOpen ||= isFinished && isOpen(card);
    return {
      ...gitState,
      nowMs,
      settings,
      history,
      runs,
      gates: await this.#gatesOf(gitState.members),
      obstacles,
      checks: Object.fromEntries(shas.map((sha, index) => [sha, commits[index]])),
      baseChecks: this.#baseChecks,
      forge: !forge ? "none" : forge.dispatch ? "dispatching" : "plain",
      pull:
        forge && isFinished && this.#pullWasOpen ? await this.#findPull(forge, gitState, history) : undefined,
    };
  }

  checksOf(shas: readonly Oid[]): Promise<CommitChecks[]> {
    return readChecks(this.#checkSources(), shas);
  }

  /** With `runEntry`, reading a commit also starts its clocks for that run of the phase. */
  #checkSources(runEntry?: number): CheckSources {
    const { store, forge } = this.ports;
    return {
      posted: (shas) => store.postedChecks(shas, runEntry),
      fromForge: async (sha) => (forge ? this.#askForge(() => forge.checks(sha)) : []),
    };
  }

  async #gatesOf(members: readonly Member[]): Promise<PhaseSnapshot["gates"]> {
    const cardOfSession = new Map(members.map(({ card }) => [cardSession(card.number), card.number]));
    const gates = await this.ports.store.gates([...cardOfSession.keys()]);
    return Object.fromEntries(gates.map((gate) => [cardOfSession.get(gate.session), gate]));
  }

  /** Returns `null` if the phase has no pull request, and `undefined` if the forge cannot be read. */
  async #findPull(
    forge: Forge,
    { branch, base }: GitState,
    { runStartedMs }: PhaseHistory,
  ): Promise<Pull | null | undefined> {
    try {
      return (
        (await this.#askForge(() => forge.findPull({ head: branch, base: base.name }, runStartedMs))) ?? null
      );
    } catch (error) {
      if (isProblem(error)) return undefined;
      throw error;
    }
  }

  async #askForge<Result>(request: () => Promise<Result>): Promise<Result> {
    if (this.forgeFailure) throw this.forgeFailure;
    try {
      return await request();
    } catch (error) {
      if (isProblem(error)) this.forgeFailure = error;
      throw error;
    }
  }
}

/** Returns the commits whose checks matter now: a finished phase's own tip, or else those of its settled members. */
function awaitedCommits({ card, tip, members }: GitState, history: PhaseHistory): Oid[] {
  if (!isOpen(card)) return [];
  if (history.state === "finished") return tip ? [tip] : [];
  return members
    .filter(
      (member) => isSettled(member.card) && !(member.contained && history.merged.has(member.card.number)),
    )
    .flatMap((member) => member.tip ?? []);
}
