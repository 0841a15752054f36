/** The team of the trains' story. Each of its branches writes one file of its own, and some also the shared one. */

import type { TrainView } from "../../src/features/train/view.ts";
import { BASE, HEADS } from "../outside/git-host.ts";
import type { Oid } from "../outside/history.ts";
import { SHARED_FILE } from "../scenario.ts";
import type { World } from "../world.ts";

const BASE_FILE = "base.txt";

export class QueueTeam {
  readonly branches: string[];
  /** The commits that somebody has asked to queue, whether or not an answer came. */
  readonly asked = new Set<Oid>();
  /** The branches that somebody has asked to take off the queue. */
  readonly takenOff = new Set<string>();
  /** How many things they are in the middle of. */
  busy = 0;
  #versions = 0;

  constructor(private readonly world: World) {
    const { host, random, scenario, forge, loop } = world;
    this.branches = Array.from({ length: random.between(1, 4) }, (_, index) => `b${index + 1}`);
    for (const name of this.branches) {
      host.refs.set(HEADS + name, host.tip(BASE) ?? "");
      this.#push(name);
      const pull = { head: name, base: BASE, state: "open", openedMs: loop.nowMs } as const;
      if (scenario.forge !== "none")
        forge.pulls.push({ ...pull, number: forge.pulls.length + 1, comments: [] });
    }
    const together = this.branches.filter(() => random.percent(75));
    if (together.length > 0) this.#do(5, () => this.#queue(together));
    for (const name of this.branches.filter((each) => !together.includes(each)))
      this.#do(120, () => this.#queue([name]));
    for (let count = 0; count < scenario.meddlings; count++)
      this.#do(scenario.stormMs / 1000, () => this.#meddle());
    // Left to chance, nobody would ever get in between a look and the push that rests on it.
    host.onRequest.push(
      (kind) => void (kind === "push" && world.isStormy && random.percent(10) && this.#pushToBase()),
    );
    world.spawn(async () => {
      for (;;) {
        await world.sleep(20, 90);
        await this.#land();
      }
    });
  }

  mendBase(): void {
    const { host } = this.world;
    const blob = host.filesOf(BASE).get(BASE_FILE);
    if (blob && host.history.text(blob).startsWith("bad"))
      host.commit("bob", BASE, "Mend", { [BASE_FILE]: "mended\n" });
  }

  #do(mostSeconds: number, deed: () => unknown): void {
    this.world.spawn(async () => {
      this.busy++;
      await this.world.sleep(1, mostSeconds);
      await deed();
      this.busy--;
    });
  }

  #push(name: string): void {
    const { host, random, scenario } = this.world;
    const text = `${name} ${++this.#versions}\n`;
    host.commit("bob", name, `Work on ${text.trim()}`, {
      [`work/${name}.txt`]: random.percent(scenario.badWorkPercent) ? `bad ${text}` : text,
      ...(random.percent(20) && { [SHARED_FILE]: text }),
    });
  }

  #pushToBase(): void {
    const { host, random, scenario } = this.world;
    const text = `${++this.#versions}\n`;
    const isCard = scenario.boardBranch === BASE && random.percent(50);
    // A posted check can come after any delay, so only a forge is sure to know in time that the base is red.
    const isBad = scenario.ci === "forge" && random.percent(15);
    host.commit(
      "bob",
      BASE,
      "Change the base",
      isCard ? { "tasks/to-do/1-card.md": text } : { [BASE_FILE]: isBad ? `bad ${text}` : text },
    );
  }

  #queue(names: readonly string[]): Promise<unknown> {
    const branches = names.map((name) => ({ name, headSha: this.world.host.tip(name) ?? "" }));
    for (const { headSha } of branches) this.asked.add(headSha);
    return this.world.insist("ada", "POST queue", { branches });
  }

  async #land(): Promise<void> {
    const { world } = this;
    const { body } = await world.call<{ trains: TrainView[] }>("ada", "GET trains?limit=8");
    const ready = body?.trains.find(({ state }) => state === "ready");
    if (ready) await world.call("ada", `POST trains/${ready.number}/land`, { headSha: ready.headSha });
  }

  async #meddle(): Promise<void> {
    const { world } = this;
    if (!world.isStormy) return;
    const name = world.random.pick(this.branches);
    const pull = world.forge.pulls.find(({ head, state }) => head === name && state === "open");
    await world.random.pick<() => unknown>([
      () => this.#pushToBase(),
      () => this.#push(name),
      () => this.#queue([name]),
      () => this.#land(),
      () => this.takenOff.add(name) && world.call("ada", `DELETE queue/${name}`),
      () => pull && world.random.percent(40) && world.forge.end(pull, "closed"),
    ])();
  }
}
