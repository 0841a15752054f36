/** CI, which checks each commit that a card's or a phase's branch is pushed to, and tells the forge or the service. */
import { createHmac } from "node:crypto";
import type { CheckState } from "../outside/forge.ts";
import { BASE } from "../outside/git-host.ts";
import type { Oid } from "../outside/history.ts";
import { CHECKS, FORGE_SECRET, GRACE_SECONDS } from "../scenario.ts";
import type { World } from "../world.ts";

export const EVENT = { action: "completed" };
export const SIGNATURE = `sha256=${createHmac("sha256", FORGE_SECRET).update(JSON.stringify(EVENT)).digest("hex")}`;

export class Ci {
  /** What is true of each commit, whatever has reached the service. */
  readonly results = new Map<Oid, Map<string, CheckState>>();

  constructor(private readonly world: World) {
    const { host, scenario, forge } = world;
    if (scenario.ci === "none") return;
    // The base has checks, so a commit that has none must not be merged.
    this.#checkBase(host.tip(BASE) ?? "");
    host.watchers.push((updates) => {
      for (const { ref, to } of updates) {
        if (!to || this.results.has(to) || forge.statuses.has(to)) continue;
        if (ref.endsWith(`/${BASE}`)) this.#checkBase(to);
        else if (/\/(task|phase)\//.test(ref)) this.#check(to);
      }
    });
  }

  isGreen(commit: Oid): boolean {
    const states = this.results.get(commit) ?? this.world.forge.statuses.get(commit);
    return CHECKS.every((name) => states?.get(name) === "success");
  }

  #checkBase(commit: Oid): void {
    this.world.forge.statuses.set(commit, new Map(CHECKS.map((name) => [name, "success"])));
  }

  #check(commit: Oid): void {
    const { world } = this;
    const { random, scenario } = world;
    const states = new Map<string, CheckState>();
    this.results.set(commit, states);
    const goesBadly = world.isStormy && random.percent(scenario.badWorkPercent);
    const mishap = goesBadly ? random.pick(["fails", "fails", "hangs", "never starts"]) : undefined;
    if (mishap === "never starts") return;
    if (scenario.ci === "forge") world.forge.statuses.set(commit, states);
    const [quick, slow] = CHECKS;
    // The quick check may pass before the slow one has registered, but never by more than the grace.
    world.spawn(async () => {
      await world.sleep(1, 10);
      await this.#report(commit, quick, "success");
    });
    world.spawn(async () => {
      await world.sleep(1, GRACE_SECONDS / 2);
      states.set(slow, "pending");
      await world.sleep(1, 50);
      if (mishap !== "hangs") await this.#report(commit, slow, mishap ? "failure" : "success");
    });
  }

  async #report(commit: Oid, name: string, state: CheckState): Promise<void> {
    const { world } = this;
    this.results.get(commit)?.set(name, state);
    world.journal.note("ci", `${name} on ${commit.slice(0, 7)}: ${state}`);
    if (world.scenario.ci === "posted") await world.insist("ci", `POST checks/${commit}`, { name, state });
    else if (world.random.percent(25))
      await world.call("forge", "POST forge/webhook", EVENT, { "X-Hub-Signature-256": SIGNATURE });
  }
}
