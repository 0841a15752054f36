/** Everything that exists in one seed: the service, what is outside it, and the way to call it. */
import { Random } from "../bench/oracle/random.ts";
import type { Bundle } from "./bundle.ts";
import { type Detail, Journal } from "./journal.ts";
import { Board } from "./outside/board.ts";
import { Chat } from "./outside/chat.ts";
import { Forge } from "./outside/forge.ts";
import { BASE, GitHost } from "./outside/git-host.ts";
import { Unreliable } from "./outside/outage.ts";
import { Faults } from "./runtime/faults.ts";
import { Loop } from "./runtime/loop.ts";
import { Network } from "./runtime/network.ts";
import { ADMIN_TOKEN, Service } from "./runtime/service.ts";
import { firstFiles, HOSTS, REPOSITORY, type Scenario } from "./scenario.ts";

export interface Answer<Body> {
  /** 0 when none came. */
  readonly status: number;
  /** Set on success. */
  readonly body?: Body;
}

const ID = /\b(?:[0-9a-f]{24,}|\d+)\b/g;

export class World {
  readonly random: Random;
  readonly scenario: Scenario;
  readonly loop = new Loop();
  readonly journal: Journal;
  readonly faults: Faults;
  readonly network: Network;
  readonly service: Service;
  readonly host: GitHost;
  readonly board: Board;
  readonly forge: Forge;
  readonly chat: Chat;
  readonly servers: ReadonlyMap<string, Unreliable>;

  constructor(bundle: Bundle, seed: number, detail: Detail, draw: (random: Random) => Scenario) {
    const { loop } = this;
    const random = new Random(seed);
    const scenario = draw(random);
    const journal = new Journal(loop, detail);
    journal.note(`seed ${seed}`, JSON.stringify(scenario));
    this.random = random;
    this.scenario = scenario;
    this.journal = journal;
    this.faults = new Faults(random, scenario);
    this.network = new Network(loop, random, this.faults, journal);
    this.service = new Service(bundle, loop, this.network, random, journal);
    this.host = new GitHost(loop, journal, scenario.hostFilters);
    this.host.commit("ada", BASE, "Start the shop", firstFiles(scenario));
    this.board = new Board(this.host, scenario, loop);
    this.forge = new Forge(scenario.forge, this.host, loop, journal);
    this.chat = new Chat(journal);
    this.servers = new Map(
      Object.entries({ git: this.host, forge: this.forge, chat: this.chat }).map(([name, server]) => {
        const unreliable = new Unreliable(server, () => journal.count(`fault: outage of ${name}`));
        this.service.servers.set(HOSTS[name as keyof typeof HOSTS], unreliable);
        return [name, unreliable];
      }),
    );
  }

  /** While it lasts, there are faults, and people and agents do as they please. */
  get isStormy(): boolean {
    return this.faults.active;
  }

  /** Starts an actor. If it throws, the simulation itself is at fault. */
  spawn(life: () => Promise<unknown>): void {
    life().catch((error) => this.journal.fail("the simulation works", error.stack));
  }

  sleep(leastSeconds: number, mostSeconds = leastSeconds): Promise<void> {
    return this.loop.sleep(this.random.between(1000 * leastSeconds, 1000 * mostSeconds));
  }

  /** Calls a route of the repository, such as `POST phases/10/run`. */
  async call<Body>(who: string, route: string, given?: object, headers?: object): Promise<Answer<Body>> {
    const [method, path] = route.split(" ");
    const url = `https://branchyard.test/v1/repos/${REPOSITORY}${path ? `/${path}` : ""}`;
    const reply = await this.service.request(route.replace(ID, "*").split("?")[0], url, {
      method,
      headers: { Authorization: `Bearer ${ADMIN_TOKEN}`, ...headers },
      body: given && JSON.stringify(given),
    });
    const { status = 0, ok = false } = "value" in reply ? reply.value : {};
    const text = "value" in reply ? reply.value.take().toString() : "";
    const body = text ? JSON.parse(text) : undefined;
    if (this.journal.detail === "calls" || (method !== "GET" && status !== 204))
      this.journal.note(
        who,
        `${route} ${given ? `${JSON.stringify(given)} ` : ""}→ ${status || "no answer"}${ok ? "" : ` ${body?.code ?? ""}`}`,
      );
    return { status, body: ok ? body : undefined };
  }

  /** Calls until the service gives an answer that another try would not change. */
  async insist<Body>(who: string, route: string, given?: object): Promise<Answer<Body>> {
    for (;;) {
      const answer = await this.call<Body>(who, route, given);
      if (answer.status > 0 && answer.status < 500) return answer;
      await this.sleep(2, 15);
    }
  }

  /** For the checks at the end, when nothing may fail. */
  async read<Body>(path: string): Promise<Body> {
    const { status, body } = await this.call<Body>("check", `GET ${path}`);
    if (!body) throw new Error(`GET ${path} answered ${status}`);
    return body;
  }
}
