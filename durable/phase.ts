import { DurableObject } from "cloudflare:workers";
import type { PhaseCommand } from "../src/features/phase/commands.ts";
import type { PhaseView } from "../src/features/phase/view.ts";
import { keepProblem } from "../src/util/problem.ts";
import { type RepositoryBinding, readSettings } from "./repository.ts";
import { PhasePass, type PhasePassEnv } from "./services/phase-pass.ts";
import { type PhaseName, PhaseStateStore } from "./stores/phase-state.ts";

type PhaseEnv = RepositoryBinding & PhasePassEnv;

export interface PhaseBinding {
  readonly PHASE: DurableObjectNamespace<Phase>;
}

/** One phase's lock. Passes that may write run one at a time. */
export class Phase extends DurableObject<PhaseEnv> {
  readonly #state = new PhaseStateStore(this.ctx.storage);
  #endOfQueue: Promise<unknown> = Promise.resolve();
  /** A beat that has not begun yet. All who ask for a beat meanwhile share it. */
  #nextBeat: { listingId?: string; readonly result: Promise<PhaseView> } | undefined;

  /** `listingId` identifies refs that the caller has just listed, so that an idle pass need not list them again. */
  command(name: PhaseName, command: PhaseCommand, listingId?: string): Promise<PhaseView> {
    if (command.kind === "view") return this.#pass(name, command, listingId);
    if (command.kind !== "beat") return this.#enqueue(() => this.#pass(name, command));
    // An earlier caller's listing may not show what this caller has seen.
    if (this.#nextBeat) this.#nextBeat.listingId = listingId;
    this.#nextBeat ??= {
      listingId,
      result: this.#enqueue(() => {
        const newestListingId = this.#nextBeat?.listingId;
        this.#nextBeat = undefined;
        return this.#pass(name, command, newestListingId);
      }),
    };
    return this.#nextBeat.result;
  }

  override async alarm(): Promise<void> {
    const { name } = this.#state.current;
    if (name) await this.command(name, { kind: "beat" }).catch(keepProblem);
  }

  forget(): Promise<void> {
    return this.#enqueue(() => this.#state.erase());
  }

  #enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#endOfQueue.then(work);
    this.#endOfQueue = result.catch(() => {});
    return result;
  }

  async #pass(name: PhaseName, command: PhaseCommand, listingId?: string): Promise<PhaseView> {
    const settings = await readSettings(this.env, name.repository);
    return new PhasePass(this.env, this.ctx.storage, this.#state, name, settings).run(command, listingId);
  }
}

export function phaseObject(env: PhaseBinding, { repository, phase }: PhaseName): DurableObjectStub<Phase> {
  return env.PHASE.getByName(`${repository}#${phase}`);
}
