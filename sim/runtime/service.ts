/** One deployment of the service: the Worker, its objects and its cron trigger, on the simulated network. */
import { Buffer } from "node:buffer";
import type { Random } from "../../bench/oracle/random.ts";
import type { Bundle } from "../bundle.ts";
import type { Journal } from "../journal.ts";
import { type RequestOptions, SimRequest, type SimResponse } from "./http.ts";
import type { Loop } from "./loop.ts";
import { INJECTED, type Network, Process, type Reply } from "./network.ts";
import { Namespace } from "./objects.ts";
import type { Surroundings } from "./sandbox.ts";

export const ADMIN_TOKEN = "simulated-admin-token-0123456789abcdef";

/** A service outside, as `fetch` reaches it. */
export interface Server {
  /** Called as a request leaves. Gives its kind, without ids, and whether it changes anything. */
  describe(request: SimRequest, sender: string): { readonly label: string; readonly weighty: boolean };
  /** `undefined` when the connection fails. `sender` names the instance that asks. */
  answer(request: SimRequest, sender: string): SimResponse | undefined;
}

export class Service implements Surroundings {
  /** By host name. No other address can be reached. */
  readonly servers = new Map<string, Server>();
  readonly #env: Record<string, unknown>;
  readonly #namespaces: Namespace[] = [];

  constructor(
    private readonly bundle: Bundle,
    private readonly loop: Loop,
    private readonly network: Network,
    private readonly random: Random,
    private readonly journal: Journal,
  ) {
    this.#env = {
      ...bundle.variables,
      BRANCHYARD_TOKEN: ADMIN_TOKEN,
      BRANCHYARD_KEY: "simulated-key-0123456789abcdef0123456789",
      // Its count lives in the bundle, and would carry over from one seed to the next.
      BRANCHYARD_ADMIN_RATE: 0,
      BUILD: { id: "simulation" },
    };
    const platform = { loop, network, journal, env: this.#env, uncaught: this.uncaught };
    for (const { name, class_name } of bundle.bindings) {
      const namespace = new Namespace(platform, class_name, bundle.sandbox.exports[class_name]);
      this.#namespaces.push(namespace);
      this.#env[name] = namespace;
    }
    bundle.sandbox.surroundings = this;
  }

  request(label: string, url: string, options: RequestOptions): Promise<Reply<SimResponse>> {
    return this.#invokeWorker(label, (context) =>
      this.bundle.sandbox.exports.default.fetch(new SimRequest(url, options), this.#env, context),
    );
  }

  async cron(): Promise<void> {
    const reply = await this.#invokeWorker("cron", () =>
      this.bundle.sandbox.exports.default.scheduled({}, this.#env),
    );
    if ("error" in reply) this.uncaught(reply.error);
  }

  close(): void {
    for (const namespace of this.#namespaces) namespace.close();
    this.bundle.sandbox.surroundings = undefined;
  }

  readonly uncaught = (error: unknown): void => {
    const text = (error instanceof Error && error.stack) || String(error);
    if (!text.includes(INJECTED)) this.journal.fail("no bug is logged", text);
  };

  now(): number {
    return this.loop.nowMs;
  }

  randomBytes(count: number): Buffer {
    const bytes = Buffer.allocUnsafe(count);
    for (let index = 0; index < count; index++) bytes[index] = this.random.below(256);
    return bytes;
  }

  setTimer: Surroundings["setTimer"] = (delayMs, work) => this.network.setTimer(delayMs, work);

  clearTimer: Surroundings["clearTimer"] = (timer) => this.loop.cancel(timer);

  /** A request that is given up may still arrive. */
  fetch(url: string | URL, options: RequestOptions = {}): Promise<SimResponse> {
    return new Promise((resolve, reject) => {
      const server = this.servers.get((url instanceof URL ? url : new URL(url)).host);
      if (!server) return this.journal.fail("only registered hosts are called", String(url));
      const [request, sender] = [new SimRequest(url, options), this.network.running.name];
      const fail = (): void => reject(new Error(`The connection failed ${INJECTED}`));
      if (options.signal) options.signal.onabort = fail;
      this.network.call<SimResponse | undefined>(
        {
          ...server.describe(request, sender),
          deliver: (respond) => respond({ value: server.answer(request, sender) }),
        },
        (reply) => ("value" in reply && reply.value ? resolve(reply.value) : fail()),
      );
    });
  }

  log(line: string): void {
    if (line.includes('"level":"error"') && line.includes('"error":')) this.uncaught(JSON.parse(line).error);
  }

  #invokeWorker<Value>(label: string, work: (context: object) => Promise<Value>): Promise<Reply<Value>> {
    const { network } = this;
    return network.receive<Value>({
      label,
      deliver: (respond) => {
        const context = { waitUntil: (rest: Promise<unknown>) => rest.catch(this.uncaught) };
        network.serve(network.start(new Process("Worker", "Worker")), label, respond, async () =>
          work(context),
        );
      },
    });
  }
}
