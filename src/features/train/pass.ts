/** One pass over the queue: observe, decide on a step and perform it, until nothing is left to do. Then tidy up. */

import { nameOfPull } from "../../analysis/branches/pull-requests.ts";
import { listNames } from "../../analysis/report/wording.ts";
import type { Notice } from "../../chat/message.ts";
import type { OpenPull } from "../../forge/forge.ts";
import type { Oid } from "../../git/object.ts";
import { isProblem, isTransient, keepProblem, Problem } from "../../util/problem.ts";
import { decideQueue } from "./decide.ts";
import { branchOfEntry } from "./entries.ts";
import { verdictOn } from "./judge.ts";
import type { QueuePorts } from "./ports.ts";
import type { TrainRecord } from "./records.ts";
import { ended } from "./records.ts";
import { failedIn } from "./search.ts";
import type { QueueObservation, QueueSnapshot, QueueStep } from "./snapshot.ts";
import { removalNotice, standingNotices, statusOf, untestedNotice } from "./wording.ts";

/** A whole pass takes a few dozen steps. The bound only keeps a fault from making one endless. */
const STEPS_MAX = 200;
/** How soon a pass that left work undone is followed by the next. */
const CONTINUE_MS = 5000;

export interface QueuePassResult {
  readonly failure?: Problem;
  /** When the next pass is due, whether or not anything wakes it. */
  readonly wakeMs?: number;
  /** The notices whose causes stand. Unset if that is not known. */
  readonly standing?: readonly Notice[];
}

export class QueuePass {
  #observation: QueueObservation | undefined;
  #checks: Record<Oid, QueueSnapshot["checks"][Oid]> = {};
  #isAfresh = false;
  readonly #tried = new Set<number>();

  constructor(private readonly ports: QueuePorts) {}

  async run(): Promise<QueuePassResult> {
    const untilMs = await this.#settle().catch(keepProblem);
    const failure = isProblem(untilMs) ? untilMs : undefined;
    if (!this.#observation) return { failure, wakeMs: failure ? undefined : Date.now() + CONTINUE_MS };
    const standing = standingNotices(this.#snapshot(this.#observation));
    await this.ports.file(standing);
    const isTidy = await this.#tidy(this.#observation);
    const wakeMs = isProblem(untilMs) ? undefined : untilMs;
    return {
      failure,
      standing,
      wakeMs: isTidy ? wakeMs : Math.min(wakeMs ?? Infinity, Date.now() + 6 * CONTINUE_MS),
    };
  }

  /** Lands a train for a person. Everything that it rests on is read afresh first. */
  async land(number: number, headSha: Oid, actor: string): Promise<void> {
    this.#isAfresh = true;
    await this.#settle();
    if (!this.#observation)
      throw refused("report_pending", "The branches are still being compared. Try again in a moment.");
    const snapshot = this.#snapshot(this.#observation);
    const train = snapshot.trains.find((each) => each.number === number);
    if (train && train.headSha !== headSha)
      throw refused(
        "head_moved",
        `Train ${number} is at ${train.headSha}. Look at that commit, and name it.`,
      );
    if (train?.state !== "ready")
      throw refused(
        "train_not_ready",
        `Train ${number} is ${train?.state ?? "over"}, so nothing was landed. ${train?.why ?? "Wait until a train is ready."}`,
      );
    const isUnknown = train.members.some(({ entry }) => branchOfEntry(snapshot, entry)?.checks === "unknown");
    if (isUnknown || verdictOn(snapshot, train).kind !== "green")
      throw new Problem(
        502,
        "forge_unavailable",
        "The checks cannot be read, so nothing was landed. Try again once the forge answers.",
      );
    await this.#land(train, actor);
    await this.#settle("landing");
    if (this.ports.read().trains.some((each) => each.number === number && each.state === "landed")) return;
    if (this.#hasLostMember(train))
      throw refused(
        "train_not_ready",
        `A branch of train ${number} left the queue at that moment, so nothing was landed.`,
      );
    throw refused(
      "base_moved",
      `${train.base.name} moved at that moment, so nothing was landed. Look at the queue again.`,
    );
  }

  /** Takes steps until none is due, or only until a landing is stored. Returns when the next will be due, if that is known. */
  async #settle(until?: "landing"): Promise<number | undefined> {
    for (let steps = 0; steps < STEPS_MAX; steps++) {
      this.#observation ??= await this.ports.work.observe(this.ports.read(), this.#isAfresh);
      if (!this.#observation) return undefined;
      const snapshot = this.#snapshot(this.#observation);
      const step = decideQueue(snapshot);
      if (step.kind === "rest") return step.untilMs;
      if (until && step.kind !== "store") return undefined;
      if (!(await this.#perform(step, snapshot))) break;
    }
    return Date.now() + CONTINUE_MS;
  }

  /** Returns whether the pass may go on. */
  async #perform(step: Exclude<QueueStep, { kind: "rest" }>, snapshot: QueueSnapshot): Promise<boolean> {
    const { work, settings } = this.ports;
    switch (step.kind) {
      case "store":
        this.ports.store(step.change);
        // The report has yet to be asked about new entries, and to put the rivals of those that ended in its order.
        if (step.change.newEntries || step.change.entries?.some(({ end }) => end))
          this.#observation = undefined;
        return true;
      case "read-checks":
        this.#checks[step.sha] = await work.checks(step.sha, snapshot.base.name);
        return true;
      case "line-up": {
        const plan = { base: step.base, method: settings.trains.method, members: step.members };
        const members = await work.rehearse(plan);
        this.ports.store({
          lineup: members.length > 0 ? { ...plan, members, hasGuess: step.hasGuess } : null,
          entries: step.members.map(({ entry }) => ({ id: entry, goesAlone: undefined })),
        });
        return members.length > 0;
      }
      case "push": {
        const { number, headSha } = step.train;
        const isPushed = await work.push(step.train);
        const why = "Its branch could not be made, so a new train is built.";
        this.#update(isPushed ? { ...step.train, isPushed, sinceMs: Date.now() } : ended(step.train, why));
        this.#observation &&= {
          ...this.#observation,
          trainTips: { ...snapshot.trainTips, [number]: headSha },
        };
        return isPushed;
      }
      case "open-pull":
        this.#update({ ...step.train, pull: await work.openPull(step.train) });
        return true;
      case "fail": {
        const found = await work.explain(
          step.train,
          this.#checks[step.train.headSha]?.checks ?? [],
          step.names,
        );
        const why = `It failed ${failedIn(found)}.`;
        this.#update({ ...step.train, ...found, state: "red", why, hasPassed: undefined, excuse: undefined });
        return true;
      }
      case "land":
        return this.#landUnasked(step.train, snapshot);
    }
  }

  /** The step is taken twice: first everything is read afresh, and only if it is due then too does the train land. */
  async #landUnasked(train: TrainRecord, snapshot: QueueSnapshot): Promise<boolean> {
    if (this.#tried.has(train.number)) return false;
    if (!this.#isAfresh) {
      [this.#isAfresh, this.#observation, this.#checks] = [true, undefined, {}];
      return true;
    }
    this.#tried.add(train.number);
    await this.ports.file(standingNotices(snapshot));
    const actors = snapshot.entries.filter(({ id }) => train.members.some(({ entry }) => entry === id));
    await this.#land(train, `the authority of ${listNames(actors.map(({ actor }) => actor))}`);
    return true;
  }

  async #land(train: TrainRecord, actor: string): Promise<void> {
    const { work } = this.ports;
    const commit = await work.prepareLanding(train);
    // Nothing is awaited between this look at the queue and the record of the landing, which a removal then waits for.
    if (commit && !this.#hasLostMember(train)) {
      this.#update({ ...train, landing: { actor, commit } });
      await work.land(train, commit);
    } else if (!commit)
      this.ports.store({
        lineup: null,
        trains: [ended(train, `${train.base.name} has moved, so a new train is built.`)],
      });
    this.#observation = undefined;
  }

  #hasLostMember({ members }: TrainRecord): boolean {
    const { entries } = this.ports.read();
    return members.some(({ entry }) => !entries.some(({ id, end }) => id === entry && !end));
  }

  /** Does what holds nothing else up. Returns whether all of it is done. */
  async #tidy({ base, hasForge, openPulls, trainTips }: QueueObservation): Promise<boolean> {
    const { work } = this.ports;
    const { trains, entries } = this.ports.read();
    let isTidy = true;
    // What the host refuses, it will refuse again, so only an outage leaves a chore to be done.
    const attempt = async (chore: () => Promise<unknown>): Promise<boolean> => {
      const result = await chore().catch(keepProblem);
      const isDone = isProblem(result) ? !isTransient(result) : result !== false;
      isTidy &&= isDone;
      return isDone;
    };
    for (let train of trains) {
      const shown = JSON.stringify(statusOf(train));
      const isOpen = train.isPushed && (!train.hasEnded || train.isUncleared);
      if (hasForge && isOpen && shown !== train.shown && (await attempt(() => work.present(train))))
        train = this.#update({ ...train, shown });
      if (train.isUncleared && train.untested) await this.ports.file([untestedNotice(train)]);
      // A push that was thought lost may have made the branch after it was cleared away.
      const isLeft = train.isUncleared || (train.hasEnded && trainTips[train.number] === train.headSha);
      if (isLeft && (await attempt(() => work.clear(train))) && train.isUncleared) {
        const pull =
          train.pull && ({ ...train.pull, state: train.state === "landed" ? "merged" : "closed" } as const);
        this.#update({ ...train, isUncleared: undefined, pull });
      }
    }
    for (const entry of entries) {
      const { id, end, isUntold, name } = entry;
      if (!end || !isUntold) continue;
      if (end.state === "removed" && !end.isQuiet) await this.ports.file([removalNotice(entry, end)]);
      // A pull request of the same branch into another, such as a backport, has not landed.
      const isMeant = (pull: OpenPull): boolean =>
        end.state === "removed" ||
        pull.number === entry.label?.pull ||
        [base, ...entries].some((each) => each.name === pull.base);
      const pulls = openPulls.filter((pull) => nameOfPull(pull) === name && isMeant(pull));
      if (pulls.length === 0 || (await attempt(() => work.tell(entry, pulls))))
        this.ports.store({ entries: [{ id, isUntold: undefined }] });
    }
    return isTidy;
  }

  #update(train: TrainRecord): TrainRecord {
    this.ports.store({ trains: [train] });
    return train;
  }

  #snapshot(observation: QueueObservation): QueueSnapshot {
    const { settings } = this.ports;
    return { ...this.ports.read(), ...observation, settings, checks: this.#checks, nowMs: Date.now() };
  }
}

function refused(code: string, detail: string): Problem {
  return new Problem(409, code, detail);
}
