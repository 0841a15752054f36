import type { BoardEdit } from "../../board/edits.ts";
import { cardSession } from "../../board/names.ts";
import { boardBusy, RACES_MAX } from "../../board/races.ts";
import { ensurePull } from "../../forge/ensure-pull.ts";
import { postAnswer } from "../../runs/reviews.ts";
import type { CardRun } from "../../runs/run.ts";
import { isProblem, type Problem } from "../../util/problem.ts";
import { advancesPhasesOf, editsToHold, editsToRun, type PhaseCommand } from "./commands.ts";
import { decide, type PhaseStep } from "./decide.ts";
import type { Member } from "./git-state.ts";
import { describeObstacle } from "./halts.ts";
import { logEdit, logEntry } from "./log.ts";
import { memberStatusesOf } from "./members.ts";
import { announcementOf } from "./notices.ts";
import { Observer } from "./observe.ts";
import { PassForge } from "./pass-forge.ts";
import { hasUnloggedVerdict, verdictEdits } from "./planning.ts";
import type { PhasePorts } from "./ports.ts";
import { promptFor } from "./prompt.ts";
import { describeChecks, memberProposal, phaseProposal } from "./pull-requests.ts";
import { actorOf, type PhaseSnapshot } from "./snapshot.ts";
import { taskFor } from "./tasks.ts";

/** Keeps one pass short. The next pass follows at once, and takes the steps left. */
const STEPS_MAX = 24;

export interface PassResult {
  /** The last snapshot that the pass took. */
  readonly snapshot: PhaseSnapshot;
  readonly failure?: Problem;
  /** Whether the pass ran out of steps, or of calls to the forge. */
  readonly unfinished?: boolean;
}

/**
 * One pass over a phase: observe it, decide on a step, perform that step, and observe again, until nothing is left
 * to do. Every step can be repeated after a crash.
 */
export class Reconciler {
  readonly #observer: Observer;
  readonly #forge: PassForge | undefined;

  /** `listingId` names a listing of refs that was just taken, which the pass may start from. */
  constructor(
    private readonly ports: PhasePorts,
    listingId?: string,
  ) {
    this.#forge = ports.forge && new PassForge(ports.forge);
    this.#observer = new Observer(ports, this.#forge, listingId);
  }

  /** Throws if the command is refused, or if the phase cannot be read at all. A later failure is in the result. */
  async run(command: PhaseCommand): Promise<PassResult> {
    let snapshot = await this.#applyCommand(command);
    if (command.kind === "view" || !this.#advances(snapshot)) return { snapshot };
    try {
      for (let steps = 0; steps < STEPS_MAX; steps++) {
        const step = decide(snapshot);
        if (step.kind === "rest") return { snapshot, failure: this.#forge?.failure };
        if (steps > 0 && this.#forge?.isSpent) break;
        await this.ports.lock();
        // Until the lock was taken, a pass that was replaced could still launch a run, which would then seem lost.
        const isOutdated = steps === 0 && step.kind === "edit" && (await this.#hasUnseenRun(snapshot));
        if (!isOutdated) await this.#perform(step, snapshot);
        snapshot = await this.#observer.observe();
      }
      return { snapshot, unfinished: true };
    } catch (error) {
      if (isProblem(error)) return { snapshot, failure: error };
      throw error;
    }
  }

  async #hasUnseenRun({ runs }: PhaseSnapshot): Promise<boolean> {
    return (await this.ports.store.runs()).some(
      ({ id, live }) => live && !runs.some((seen) => seen.id === id),
    );
  }

  #advances({ card }: PhaseSnapshot): boolean {
    return advancesPhasesOf(this.ports.settings.board.actors, card.assignee);
  }

  /** Writes a person's run or hold to the board, and returns the snapshot from which the pass goes on. */
  async #applyCommand(command: PhaseCommand): Promise<PhaseSnapshot> {
    if (command.kind !== "run" && command.kind !== "hold") return this.#observer.observe();
    const { git, settings } = this.ports;
    const { actor } = command;
    for (let races = 0; races < RACES_MAX; races++) {
      const snapshot = await this.#observer.observe(command.kind === "run" && !!command.card);
      const edits =
        command.kind === "run"
          ? editsToRun(snapshot, command, settings.board.actors)
          : editsToHold(snapshot, actor);
      if (edits.length === 0) return snapshot;
      // A crash may have kept a halt from the inbox, and after this write no snapshot will show that halt.
      if (this.#advances(snapshot)) await this.ports.announce(announcementOf(snapshot, this.ports));
      await this.ports.lock();
      // A verdict that came while the phase stood still is logged before the new run, so it cannot halt that run.
      if (command.kind === "run" && snapshot.history.state !== "running")
        for (const member of snapshot.members.filter((each) => hasUnloggedVerdict(snapshot, each)))
          edits.unshift(...(await this.#verdictEdits(snapshot, member)));
      if (command.kind === "run" && !snapshot.tip && !snapshot.isAlone)
        await git.merge({ into: { name: snapshot.branch }, from: snapshot.base, actor, purpose: "catch-up" });
      if (await git.editBoard(snapshot.boardSha, edits, actor)) return this.#observer.observe();
    }
    throw boardBusy();
  }

  /** A step that loses a race writes nothing, and the next step is decided from a new snapshot. */
  async #perform(step: Exclude<PhaseStep, { kind: "rest" }>, snapshot: PhaseSnapshot): Promise<unknown> {
    const { git, store } = this.ports;
    const { branch: base, tip } = snapshot;
    for (const { branch: head } of ("merged" in step && step.merged) || [])
      await this.#forge?.call((forge) => tip && forge.markMerged?.({ head, base }, tip));
    switch (step.kind) {
      case "edit":
        return this.#edit(step.edits, snapshot);
      case "launch":
        return this.#launch(step, snapshot);
      case "release":
        return this.#release(step, snapshot);
      case "discard":
      case "stop":
        return store.changeRun({ kind: step.kind, id: step.run.id });
      case "give-up":
        return store.changeRun({ kind: "give-up", id: step.run.id, fault: step.fault });
      case "dispatch": {
        const atMs = Date.now();
        await this.#forge?.call((forge) => forge.dispatch?.(snapshot.workflow ?? "", snapshot.base.name));
        return store.changeRun({ kind: "dispatched", id: step.run.id, atMs });
      }
      case "record":
        return this.#record(step, snapshot);
      case "request-verdict":
        return store.changeRun({ kind: "planned", id: step.run.id, session: cardSession(step.run.card) });
      case "log-verdict":
        return this.#edit(await this.#verdictEdits(snapshot, step.member), snapshot);
      case "freshen":
      case "merge": {
        const purpose = step.kind === "merge" ? "deliver" : "catch-up";
        return git.merge({ into: step.into, from: step.from, actor: actorOf(snapshot.card), purpose });
      }
      case "open-pull":
        return this.#openPull(snapshot);
    }
  }

  /** Returns false if the board has moved since the snapshot, so that nothing was written. */
  async #edit(edits: readonly BoardEdit[], { boardSha, card }: PhaseSnapshot): Promise<boolean> {
    return edits.length === 0 || this.ports.git.editBoard(boardSha, edits, actorOf(card));
  }

  /** The run is stored as held, and a later step releases it once its launch is in the log. */
  async #launch(action: PhaseStep & { kind: "launch" }, snapshot: PhaseSnapshot): Promise<void> {
    const { git, store } = this.ports;
    const { branch, tip } = action.member;
    const result = await git.merge({
      into: { name: branch, sha: tip },
      from: action.from,
      actor: actorOf(snapshot.card),
      purpose: "catch-up",
    });
    if (result === "raced") return;
    const obstacle = result === "pushed" ? undefined : result.obstacle;
    const conflict = obstacle && describeObstacle(obstacle);
    const task = await taskFor(
      { ports: this.ports, observer: this.#observer, forge: this.#forge },
      snapshot,
      action,
      obstacle,
    );
    await store.changeRun({
      kind: "hold",
      run: { ...action.run, ...task, boardSha: snapshot.boardSha, branch, conflict },
    });
    await this.#edit(action.edits, snapshot);
  }

  async #release({ run, member }: PhaseStep & { kind: "release" }, snapshot: PhaseSnapshot): Promise<void> {
    const { git, store } = this.ports;
    const { number, path, title, oid, needsPlan } = member.card;
    const session = cardSession(number);
    const [text] = await git.cardTexts([oid]);
    const plan = needsPlan && run.verdicts ? await store.plan(session, run.verdicts) : undefined;
    const instructions = {
      card: { number, file: path, title, text },
      baseBranch: snapshot.branch,
      baseSha: snapshot.tip ?? snapshot.base.sha,
      repositoryBase: snapshot.base.name,
      session,
      mode: run.kind === "plan" ? "plan" : "default",
      prompt: promptFor(snapshot, member, run, text, plan),
    } as const;
    await store.changeRun({ kind: "release", id: run.id, instructions, startSha: member.tip });
  }

  async #record(
    { run, edits, toReview, fault }: PhaseStep & { kind: "record" },
    snapshot: PhaseSnapshot,
  ): Promise<void> {
    const { store } = this.ports;
    // The member's pull request is what makes CI run.
    if (toReview && snapshot.tip)
      await this.#forge?.call((forge) => ensurePull(forge, memberProposal(snapshot, toReview, run)));
    const warnings = edits.length > 0 ? await this.#accountForRepair(run, snapshot) : [];
    const logged = warnings.map((clause) =>
      logEdit(snapshot.card, logEntry.warning(run.card, run.repair?.attempt ?? 1, clause)),
    );
    if (await this.#edit([...edits, ...logged], snapshot))
      await store.changeRun({ kind: "recorded", id: run.id, fault });
  }

  /** Posts the answer to a review, and returns what a reviewer should look at. A card that runs alone has no later pull request. */
  async #accountForRepair(run: CardRun, { branch: base, tip, isAlone }: PhaseSnapshot): Promise<string[]> {
    const { repair, startSha, branch: head, comments, exitCode } = run;
    const warnings = repair && startSha && tip ? await this.ports.git.weakenedTests(head, startSha, tip) : [];
    if (exitCode === 0 ? comments || (repair && isAlone) : isAlone && warnings.length > 0)
      await this.#forge?.call(async (forge) => {
        const pull = await forge.findPull({ head, base }, Infinity);
        if (pull) await postAnswer(forge, pull.number, run, warnings);
      });
    return warnings;
  }

  /** Reading the checks of many members takes several passes, so what has been read is kept until the request is open. */
  async #openPull(snapshot: PhaseSnapshot): Promise<void> {
    const { git, pullDraft } = this.ports;
    const members = memberStatusesOf(snapshot);
    const checks = { ...pullDraft.read() };
    for (const { tip, case: skipped } of members) {
      if (!tip || skipped || tip in checks) continue;
      if (this.#forge?.isSpent) return;
      const [commit] = await this.#observer.checksOf([tip]);
      if (this.#forge?.failure) throw this.#forge.failure;
      checks[tip] = describeChecks(commit.checks);
      pullDraft.write(checks);
    }
    const texts = await git.cardTexts(members.map(({ card }) => card.oid));
    const listed = members.map((member, index) => ({
      ...member,
      text: texts[index],
      checks: checks[member.tip ?? ""],
    }));
    await this.#forge?.call((forge) => ensurePull(forge, phaseProposal(snapshot, listed)));
    pullDraft.write(undefined);
  }

  async #verdictEdits(snapshot: PhaseSnapshot, member: Member): Promise<BoardEdit[]> {
    const { number } = member.card;
    const plan = await this.ports.store.plan(cardSession(number), snapshot.gates[number]?.verdicts ?? 0);
    return plan ? verdictEdits(snapshot, member, plan) : [];
  }
}
