/** One pass over a phase: look, decide, take that step, and look again. Every step can be repeated after a crash. */

import type { BoardEdit } from "../../board/edits.ts";
import { cardSession } from "../../board/names.ts";
import { boardBusy, RACES_MAX } from "../../board/races.ts";
import { ensurePull } from "../../forge/connect.ts";
import { isProblem, type Problem } from "../../util/problem.ts";
import { advancesPhasesOf, holdEdits, type PhaseCommand, runEdits } from "./commands.ts";
import { type Action, decide } from "./decide.ts";
import type { Member } from "./git-state.ts";
import { announcementOf } from "./notices.ts";
import { Observer } from "./observe.ts";
import { hasUnloggedVerdict, verdictEdits } from "./planning.ts";
import type { PhasePorts } from "./ports.ts";
import { actorOf, mergeKey, type PhaseSnapshot } from "./snapshot.ts";
import { memberProposal, phaseProposal, promptFor } from "./wording.ts";

/** Keeps one invocation within its subrequests. What is left falls to the next, at once. */
const STEPS_MAX = 24;

export interface PassResult {
  /** As it was last seen. */
  readonly snapshot: PhaseSnapshot;
  readonly failure?: Problem;
  /** It ran out of steps. */
  readonly unfinished?: boolean;
}

export class Reconciler {
  readonly #observer: Observer;
  readonly #obstacles: Record<string, string> = {};

  constructor(
    private readonly ports: PhasePorts,
    listing?: string,
  ) {
    this.#observer = new Observer(ports, listing);
  }

  /** Throws when the command is refused, or the phase cannot be seen at all. */
  async run(command: PhaseCommand): Promise<PassResult> {
    let snapshot = await this.#obey(command);
    if (
      command.kind === "view" ||
      !advancesPhasesOf(this.ports.settings.board.actors, snapshot.card.assignee)
    )
      return { snapshot };
    try {
      for (let step = 0; step < STEPS_MAX; step++) {
        const action = decide(snapshot);
        if (action.kind === "rest") return { snapshot, failure: this.#observer.failure };
        await this.ports.lock();
        await this.#perform(action, snapshot);
        snapshot = await this.#observe();
      }
      return { snapshot, unfinished: true };
    } catch (error) {
      if (isProblem(error)) return { snapshot, failure: error };
      throw error;
    }
  }

  #observe(): Promise<PhaseSnapshot> {
    return this.#observer.observe(this.#obstacles);
  }

  async #obey(command: PhaseCommand): Promise<PhaseSnapshot> {
    const { git, settings } = this.ports;
    for (let races = 0; races < RACES_MAX; races++) {
      const snapshot = await this.#observe();
      if (command.kind !== "run" && command.kind !== "hold") return snapshot;
      const { actor } = command;
      const edits =
        command.kind === "run"
          ? runEdits(snapshot, snapshot.runs, command, settings.board.actors)
          : holdEdits(snapshot, actor);
      if (edits.length === 0) return snapshot;
      // A crash may have kept a halt from the inbox, and after this write no snapshot shows it.
      if (advancesPhasesOf(settings.board.actors, snapshot.card.assignee))
        await this.ports.announce(announcementOf(snapshot, this.ports));
      await this.ports.lock();
      // A verdict that came while the phase stood still belongs to the run before, so that it cannot halt this one.
      if (command.kind === "run" && snapshot.history.state !== "running")
        for (const member of snapshot.members.filter((each) => hasUnloggedVerdict(snapshot, each)))
          edits.unshift(...(await this.#verdictEdits(snapshot, member)));
      if (command.kind === "run" && !snapshot.tip)
        await git.merge({
          into: { name: snapshot.branch },
          from: snapshot.base,
          actor,
          purpose: "catch-up",
        });
      if (await git.editBoard(snapshot.boardSha, edits, actor)) return this.#observe();
    }
    throw boardBusy();
  }

  /** A step that loses a race writes nothing, and the next look decides afresh. */
  async #perform(action: Exclude<Action, { kind: "rest" }>, snapshot: PhaseSnapshot): Promise<unknown> {
    const { git, store, forge } = this.ports;
    const actor = actorOf(snapshot.card);
    const edit = async (edits: readonly BoardEdit[]): Promise<boolean> =>
      edits.length === 0 || git.editBoard(snapshot.boardSha, edits, actor);
    switch (action.kind) {
      case "edit":
        return edit(action.edits);
      case "record":
        if (action.reviewed && forge && snapshot.tip)
          await ensurePull(forge, memberProposal(snapshot, action.reviewed, action.run));
        return (
          (await edit(action.edits)) &&
          store.changeRun({ kind: "recorded", id: action.run.id, fault: action.fault })
        );
      case "request-verdict":
        return store.changeRun({ kind: "planned", id: action.run.id, session: cardSession(action.run.card) });
      case "log-verdict":
        return edit(await this.#verdictEdits(snapshot, action.member));
      case "freshen":
      case "merge": {
        const { into, from } = action;
        const result = await git.merge({
          into,
          from,
          actor,
          purpose: action.kind === "merge" ? "deliver" : "catch-up",
        });
        if (typeof result === "object") this.#obstacles[mergeKey(into.sha, from.sha)] = result.obstacle;
        return;
      }
      case "log-merge":
        await forge?.markMerged?.({ head: action.member.branch, base: snapshot.branch });
        return edit(action.edits);
      case "launch": {
        const { branch, tip } = action.member;
        const result = await git.merge({
          into: { name: branch, sha: tip },
          from: action.from,
          actor,
          purpose: "catch-up",
        });
        if (result === "raced") return;
        const conflict = result === "pushed" ? undefined : result.obstacle;
        await store.changeRun({
          kind: "hold",
          run: { ...action.run, boardSha: snapshot.boardSha, branch, conflict },
        });
        return edit(action.edits);
      }
      case "release":
        return this.#release(action, snapshot);
      case "stop":
      case "discard":
        return store.changeRun({ kind: action.kind, id: action.run.id });
      case "dispatch":
        await forge?.dispatch?.(snapshot.workflow ?? "", snapshot.base.name);
        return store.changeRun({ kind: "dispatched", id: action.run.id });
      case "propose":
        return this.#propose(snapshot);
    }
  }

  async #release({ run, member }: Action & { kind: "release" }, snapshot: PhaseSnapshot): Promise<void> {
    const { git, store } = this.ports;
    const { number, path, title, oid, needsPlan } = member.card;
    const session = cardSession(number);
    const [text] = await git.cardTexts([oid]);
    const plan = needsPlan && run.verdicts ? await store.plan(session, run.verdicts) : undefined;
    const instructions = {
      card: { number, file: path, title, text },
      baseBranch: snapshot.branch,
      baseSha: snapshot.tip ?? snapshot.base.sha,
      session,
      mode: run.kind === "plan" ? "plan" : "default",
      prompt: promptFor(snapshot, member, run, text, plan),
    } as const;
    await store.changeRun({ kind: "release", id: run.id, instructions, startSha: member.tip });
  }

  async #verdictEdits(snapshot: PhaseSnapshot, member: Member): Promise<BoardEdit[]> {
    const { number } = member.card;
    const plan = await this.ports.store.plan(cardSession(number), snapshot.gates[number]?.verdicts ?? 0);
    return plan ? verdictEdits(snapshot, member, plan) : [];
  }

  async #propose(snapshot: PhaseSnapshot): Promise<void> {
    const { git, forge } = this.ports;
    const texts = await git.cardTexts(snapshot.members.map(({ card }) => card.oid));
    const members = [];
    for (const [index, member] of snapshot.members.entries()) {
      const [found] = await this.#observer.checksOf(member.tip ? [member.tip] : []);
      members.push({ ...member, text: texts[index], checks: found?.unreadable ? undefined : found?.checks });
    }
    if (this.#observer.failure) throw this.#observer.failure;
    if (forge) await ensurePull(forge, phaseProposal(snapshot, members));
  }
}
