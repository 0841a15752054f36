/** The team. It starts the phases, answers plans and halts, lands what is finished, and in the storm meddles. */
import { BASE, HEADS } from "../outside/git-host.ts";
import { type Phase, phaseBranch, SHARED_FILE, taskBranch } from "../scenario.ts";
import type { World } from "../world.ts";

const STAGES = ["backlog", "to-do", "to-do", "in-progress", "review", "done", "archive"];

export interface Entry {
  readonly id: string;
  readonly kind: string;
  readonly title: string;
  readonly body: string;
  readonly createdAt: string;
}

export class People {
  /** The inbox entries that somebody has seen, and the urgent findings that a forced turn gave them. */
  readonly entriesSeen: Entry[] = [];
  readonly findingsSeen: string[] = [];
  /** The digests of the plans that somebody sent an approval of. */
  readonly approved = new Set<string>();
  forcedHeartbeats = 0;
  /** How many things they are in the middle of. */
  busy = 0;
  #meddlingsLeft: number;

  constructor(private readonly world: World) {
    const { scenario, random, board, host } = world;
    this.#meddlingsLeft = scenario.meddlings;
    for (const { number } of scenario.phases) this.#do(0, 10, () => this.#run(number));
    for (let count = 0; count < scenario.meddlings; count++)
      this.#do(1, scenario.stormMs / 1000, () => this.#meddle());
    // Left to chance, nobody would ever get in between a look and the push that rests on it.
    host.onRequest.push((kind, ref = "") => {
      if (!world.isStormy || this.#meddlingsLeft === 0 || !random.percent(kind === "push" ? 8 : 1)) return;
      this.#meddlingsLeft--;
      if (kind === "list") this.#do(0, 0, () => this.#meddle());
      else if (/\/(main|board|task|phase)/.test(ref)) this.#push(ref.slice(HEADS.length));
    });
    board.watchers.push((phase, text) => {
      const reaction = random.pick([1, 20, 60]);
      if (/^(halted|stopped)/.test(text)) this.#do(0, reaction, () => this.#mend(phase, text));
      if (text.startsWith("every card")) this.#do(1, 90, () => this.#land(phase));
    });
    world.chat.watchers.push(({ kind, target, title, body }) => {
      const session = /card-\d+/.exec(title + body)?.[0];
      if (kind === "plan" && target === 0 && session) this.#do(1, 30, () => this.#judge(session));
    });
  }

  /** After the storm: whatever waits for a person and is no halt gets its person. */
  async tidy(): Promise<void> {
    const { world } = this;
    for (const { number } of world.scenario.phases) {
      const state = world.board.state(number);
      const isInProgress = world.board.card(number).stage === "in-progress";
      // A finished phase that is back in progress has been reopened, and waits to be run.
      if (state === "halted" || (state === "finished" && !isInProgress)) continue;
      if (!isInProgress) this.#moveInGit(number, "in-progress");
      if (state !== "running") await this.#run(number);
    }
  }

  /** Says whether any is yet to be delivered. */
  async retryDeliveries(): Promise<boolean> {
    const { world } = this;
    const { deliveries } = await world.read<{ deliveries: { id: string; state: string }[] }>("deliveries");
    for (const { id } of deliveries.filter(({ state }) => state === "failed").reverse()) {
      world.journal.count("delivery retried by a person");
      await world.call("ada", `POST deliveries/${id}/retry`);
    }
    return deliveries.some(({ state }) => state !== "delivered");
  }

  #do(leastSeconds: number, mostSeconds: number, deed: () => unknown): void {
    this.world.spawn(async () => {
      this.busy++;
      await this.world.sleep(leastSeconds, mostSeconds);
      await deed();
      this.busy--;
    });
  }

  #run(phase: string): Promise<unknown> {
    return this.world.insist("ada", `POST phases/${phase}/run`, { actor: "ada", takeover: true });
  }

  async #mend(phase: string, halt: string): Promise<void> {
    const { world } = this;
    if (!world.isStormy || world.random.percent(15)) return;
    const card = /^halted at (\d+)/.exec(halt)?.[1];
    if (card && /Push a fix|timed out|missing/.test(halt)) {
      if (world.random.percent(50)) this.#moveInGit(card, "to-do");
      else this.#push(taskBranch(card));
    }
    if (halt.startsWith("halted — merging"))
      world.host.merge("ada", phaseBranch(phase), world.host.tip(BASE) ?? "");
    await this.#run(phase);
  }

  async #judge(session: string): Promise<void> {
    const { world } = this;
    const { body } = await world.insist<{ pending: { digest: string } | null }>(
      "ada",
      `GET sessions/${session}/plans`,
    );
    if (!body?.pending) return;
    const { digest } = body.pending;
    const verdict = world.isStormy
      ? world.random.pick(["approved", "approved", "rejected", "abandoned"])
      : "approved";
    if (verdict === "approved") this.approved.add(digest);
    world.journal.count(`plan ${verdict}`);
    await world.insist("ada", `POST sessions/${session}/pending/resolve`, { digest, verdict, actor: "ada" });
  }

  #land(phase: string): void {
    const { host, forge, random, scenario } = this.world;
    const [branch, tip] = [phaseBranch(phase), host.tip(phaseBranch(phase))];
    const pull = forge.pulls.find(({ head, state }) => head === branch && state === "open");
    const deed = random.pick(["merge", "merge", "squash", "close", "wait"]);
    if (!tip || deed === "wait" || (scenario.forge !== "none" && !pull)) return;
    if (pull) forge.end(pull, deed === "close" ? "closed" : "merged");
    if (deed === "close") return;
    host.merge("ada", BASE, tip, deed === "squash");
    if (random.percent(50)) host.move("ada", branch, undefined);
  }

  async #meddle(): Promise<void> {
    const { world } = this;
    const { random, host, scenario } = world;
    if (!world.isStormy) return;
    const phase: Phase = random.pick(scenario.phases);
    const card = random.pick(phase.members).number;
    const who = random.pick(["ada", "ada", "bob"]);
    const deeds: Record<string, () => unknown> = {
      "push to the base": () => this.#push(BASE),
      "push to a card's branch": () => this.#push(taskBranch(card)),
      "push to a phase's branch": () => this.#push(phaseBranch(phase.number)),
      "delete a card's branch": () =>
        host.tip(taskBranch(card)) && host.move(who, taskBranch(card), undefined),
      hold: () => world.call(who, `POST phases/${phase.number}/hold`, { actor: who }),
      run: () =>
        world.call(who, `POST phases/${phase.number}/run`, { actor: who, takeover: random.percent(50) }),
      beat: () => world.call(who, `POST phases/${phase.number}/beat`),
      "move a card": () =>
        world.call(who, `POST cards/${card}/move`, { to: random.pick(STAGES), actor: who }),
      "move a card in git": () => this.#moveInGit(card, random.pick(STAGES)),
      "move a phase": () =>
        world.call(who, `POST cards/${phase.number}/move`, {
          to: random.pick(["to-do", "in-progress"]),
          actor: who,
        }),
      "read the inbox": async () =>
        this.entriesSeen.push(
          ...((await world.call<{ entries: Entry[] }>(who, "GET inbox")).body?.entries ?? []),
        ),
      "ask the heartbeat": () => scenario.heartbeat && this.#askHeartbeat(),
    };
    const deed = random.pick(Object.keys(deeds));
    world.journal.count(`people: ${deed}`);
    await deeds[deed]();
  }

  async #askHeartbeat(): Promise<void> {
    this.forcedHeartbeats++;
    const { body } = await this.world.call<{ findings: string[]; urgent: boolean }>(
      "ada",
      "POST heartbeat/run",
      {
        force: true,
      },
    );
    if (body?.urgent) this.findingsSeen.push(body.findings[0]);
  }

  #push(branch: string): void {
    const { host, random, loop } = this.world;
    const path = random.percent(25) ? SHARED_FILE : `work/${random.below(1e6)}.txt`;
    if (host.tip(branch)) host.commit("bob", branch, `Change ${path}`, { [path]: `${loop.nowMs}\n` });
  }

  #moveInGit(card: string, to: string): void {
    const { board, host } = this.world;
    const { path, stage, text } = board.card(card);
    if (stage !== to)
      host.commit("bob", board.branch, `Move ${card} to ${to}`, {
        [path]: null,
        [path.replace(stage, to)]: text,
      });
  }
}
