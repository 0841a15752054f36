/** Gathers a snapshot from the runs, git and the forge. */

import { cardSession } from "../../board/names.ts";
import type { CommitChecks } from "../../checks/read.ts";
import type { Check } from "../../forge/forge.ts";
import type { Oid } from "../../git/object.ts";
import { hasEnded } from "../../runs/run.ts";
import { isProblem, type Problem } from "../../util/problem.ts";
import { isOpen, isSettled, type Member } from "./git-state.ts";
import { readLog } from "./log.ts";
import type { PhasePorts } from "./ports.ts";
import { isUnderWay, type PhaseSnapshot } from "./snapshot.ts";

export class Observer {
  /** The forge's first failure. A forge that cannot be read leaves things unknown, and stops nothing else. */
  failure: Problem | undefined;
  /** Once the phase is done, the forge is asked only until it has said how the pull request ended. */
  #pullWasOpen: boolean;

  constructor(
    private readonly ports: PhasePorts,
    private listing: string | undefined,
  ) {
    this.#pullWasOpen = ports.lastPull?.state === "open";
  }

  async observe(obstacles: PhaseSnapshot["obstacles"]): Promise<PhaseSnapshot> {
    const { git, store, forge, settings } = this.ports;
    // Runs first: a runner pushes before it reports, so refs that are listed afterwards hold its work.
    const runs = await store.runs();
    const live = runs.filter((run) => run.live);
    const ended = live.filter(hasEnded).map(({ card }) => card);
    const sight = await git.read(
      { live: live.map(({ card }) => card), ended },
      ended.length > 0 ? undefined : this.listing,
    );
    this.listing = sight.listing;

    const { card, branch, tip, base } = sight;
    const history = readLog(card.phase?.log ?? []);
    const delivering = history.state === "finished" && isOpen(card);
    const awaited = sight.members.filter(
      (member) => isSettled(member.card) && !(member.contained && history.merged.has(member.card.number)),
    );
    const shas = (delivering ? [tip] : isOpen(card) ? awaited.map((member) => member.tip) : []).flatMap(
      (sha) => sha ?? [],
    );
    const found = await this.checksOf(shas, isUnderWay({ history, card }) ? history.runEntry : undefined);
    const nowMs = Date.now();
    const { required, allowNone, graceSeconds } = settings.checks;
    const isBare = ({ checks, unreadable, seenMs }: CommitChecks): boolean =>
      checks.length === 0 && !unreadable && nowMs >= seenMs + 1000 * graceSeconds;
    const doubtful = !delivering && required.length === 0 && !allowNone && found.some(isBare);
    this.#pullWasOpen ||= delivering;
    const route = { head: branch, base: base.name };
    return {
      ...sight,
      nowMs,
      settings: settings.checks,
      history,
      runs,
      gates: await this.#gatesOf(sight.members),
      obstacles,
      checks: Object.fromEntries(shas.map((sha, index) => [sha, found[index]])),
      baseHasChecks: doubtful ? await this.#hasChecks(sight.recentBase) : undefined,
      forge: !forge ? "none" : forge.dispatch ? "dispatching" : "plain",
      pull:
        forge && (delivering || (history.state === "finished" && this.#pullWasOpen))
          ? await this.#ask(async () => (await forge.findPull(route, history.runStartedMs)) ?? null)
          : undefined,
    };
  }

  async checksOf(shas: readonly Oid[], runEntry?: number): Promise<CommitChecks[]> {
    const { store, forge } = this.ports;
    const found: CommitChecks[] = [];
    for (const [index, { checks, seenMs }] of (shas.length > 0
      ? await store.postedChecks(shas, runEntry)
      : []
    ).entries()) {
      const reported = await this.#ask<readonly Check[]>(
        async () => (await forge?.checks(shas[index])) ?? [],
      );
      found.push({
        checks: [...checks, ...(reported ?? [])],
        seenMs,
        unreadable: reported ? undefined : this.failure?.message,
      });
    }
    return found;
  }

  async #gatesOf(members: readonly Member[]): Promise<PhaseSnapshot["gates"]> {
    const cards = new Map(members.map(({ card }) => [cardSession(card.number), card.number]));
    const gates = await this.ports.store.gates([...cards.keys()]);
    return Object.fromEntries(gates.map((gate) => [cards.get(gate.session), gate]));
  }

  async #hasChecks(shas: readonly Oid[]): Promise<boolean | undefined> {
    for (const sha of shas) {
      const [{ checks, unreadable }] = await this.checksOf([sha]);
      if (checks.length > 0) return true;
      if (unreadable) return undefined;
    }
    return false;
  }

  async #ask<Answer>(question: () => Promise<Answer>): Promise<Answer | undefined> {
    if (this.failure) return undefined;
    try {
      return await question();
    } catch (error) {
      if (!isProblem(error)) throw error;
      this.failure = error;
      return undefined;
    }
  }
}
