/** CI for trains. A tree is red if one of its files says "bad", and in some seeds a good one fails by chance. */

import type { CheckState } from "../outside/forge.ts";
import { BASE, HEADS } from "../outside/git-host.ts";
import type { Oid } from "../outside/history.ts";
import type { World } from "../world.ts";
import { EVENT, SIGNATURE } from "./ci.ts";

export const TRAIN_CHECK = "test";

export class TrainCi {
  /** The commits that have been reported as green. */
  readonly passed = new Set<Oid>();
  readonly isFlaky: boolean;
  readonly #started = new Set<Oid>();

  constructor(private readonly world: World) {
    this.isFlaky = world.random.percent(20);
    world.host.watchers.push((updates) => {
      for (const { ref, to } of updates) {
        if (!to || this.#started.has(to) || ref.endsWith("/board")) continue;
        this.#started.add(to);
        world.spawn(() => (ref.includes("/train/") ? this.#testTrain(to) : this.#testBranch(ref, to)));
      }
    });
  }

  badFileOf(commit: Oid): string | undefined {
    const { history } = this.world.host;
    return [...history.files(commit)].find(([, blob]) => history.text(blob).startsWith("bad"))?.[0];
  }

  /** A branch's own checks pass, since they do not meet what breaks it. The base's tell the truth at once. */
  async #testBranch(ref: string, commit: Oid): Promise<void> {
    const isRed = ref === HEADS + BASE && !!this.badFileOf(commit);
    if (isRed) this.world.journal.count("base was red");
    await this.#report(commit, isRed ? "failure" : "success");
  }

  async #testTrain(commit: Oid): Promise<void> {
    const { world } = this;
    await world.sleep(5, 70);
    const bad = this.badFileOf(commit);
    const flakes = !bad && this.isFlaky && world.isStormy && world.random.percent(30);
    if (flakes) world.journal.count("flaky check");
    if (!bad && !flakes) this.passed.add(commit);
    const log = world.random.pick([undefined, `Error in ${bad}`, "Error in work/b1.txt"]);
    await this.#report(commit, bad || flakes ? "failure" : "success", log);
  }

  async #report(commit: Oid, state: CheckState, log?: string): Promise<void> {
    const { world } = this;
    world.journal.note("ci", `${commit.slice(0, 7)}: ${state}`);
    if (world.scenario.ci === "posted")
      await world.insist("ci", `POST checks/${commit}`, { name: TRAIN_CHECK, state, log });
    else {
      world.forge.statuses.set(commit, new Map([[TRAIN_CHECK, state]]));
      if (world.random.percent(50))
        await world.call("forge", "POST forge/webhook", EVENT, { "X-Hub-Signature-256": SIGNATURE });
    }
  }
}
