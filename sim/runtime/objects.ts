/** Durable Objects: their instances, stubs and alarms. */
import type { Journal } from "../journal.ts";
import { Disk } from "./disk.ts";
import type { Loop, Timer } from "./loop.ts";
import { INJECTED, type Network, Process, type Respond } from "./network.ts";

const ALARM_RETRIES = { most: 6, firstMs: 2000 };

type Instance = Record<string, (...values: unknown[]) => unknown>;
export type ObjectClass = new (ctx: object, env: object) => Instance;

export interface Platform {
  readonly loop: Loop;
  readonly network: Network;
  readonly journal: Journal;
  readonly env: object;
  /** Hears of an error that nothing in the service caught. */
  uncaught(error: unknown): void;
}

export class Namespace {
  readonly #objects = new Map<string, DurableObject>();

  constructor(
    private readonly platform: Platform,
    private readonly className: string,
    private readonly Class: ObjectClass,
  ) {}

  getByName(name: string): object {
    const object =
      this.#objects.get(name) ?? new DurableObject(this.platform, this.className, this.Class, name);
    this.#objects.set(name, object);
    return object.stub();
  }

  close(): void {
    for (const { disk } of this.#objects.values()) disk.close();
  }
}

class DurableObject {
  readonly disk = new Disk(() => this.#setAlarm());
  #process: Process | undefined;
  #instance: Instance | undefined;
  #instances = 0;
  #alarm: Timer | undefined;
  #inAlarm = false;

  constructor(
    private readonly platform: Platform,
    private readonly className: string,
    private readonly Class: ObjectClass,
    private readonly name: string,
  ) {}

  /** As on Cloudflare, a stub keeps its calls in order, and stays broken once its instance is gone. */
  stub(): object {
    const line = { lastArrivalMs: 0 };
    let reached: Process | undefined;
    const call = (method: string, given: unknown[]): Promise<unknown> =>
      new Promise((resolve, reject) => {
        const values = copy(given);
        const what = `${method}${kindIn(values)}`;
        const deliver = (respond: Respond<unknown>): void => {
          reached ??= this.#wake();
          if (reached.state === "live") this.#invoke(method, what, values, respond);
          else respond({ error: new Error(`${reached.name} was reset ${INJECTED}`) });
        };
        // Whatever goes with a fencing number is a write.
        const weighty = values.some(isFence);
        this.platform.network.call({ label: `${this.className}.${what}`, weighty, line, deliver }, (reply) =>
          "value" in reply ? resolve(reply.value) : reject(remoteError(reply.error)),
        );
      });
    // As in workerd, `stub.runs.claim(…)` is one call, which names the path to its method.
    const member = (path: readonly string[]): object =>
      new Proxy(() => {}, {
        get: (_, name: string) => (name === "then" ? undefined : member([...path, name])),
        apply: (_, __, values) => call(path.join("."), values),
      });
    return member([]);
  }

  #wake(): Process {
    if (this.#process?.state === "live") return this.#process;
    this.#instance = undefined;
    const name = `${this.className}${/#\d+$/.exec(this.name)?.[0] ?? ""}.${++this.#instances}`;
    this.#process = this.platform.network.start(new Process(this.className, name, this.disk));
    return this.#process;
  }

  #invoke(method: string, label: string, values: unknown[], respond: Respond<unknown>): void {
    const process = this.#wake();
    this.platform.network.serve(process, label, respond, async () => {
      this.#instance ??= new this.Class(this.#context(process), this.platform.env);
      const [name, ...getters] = method.split(".").reverse();
      const target = getters.reduceRight(
        (owner, getter) => Reflect.get(owner, getter) as never,
        this.#instance,
      );
      return copy(await target[name](...values));
    });
  }

  #context(process: Process): object {
    const { network, uncaught } = this.platform;
    return {
      id: { name: this.name, toString: () => this.name },
      waitUntil: (work: Promise<unknown>) => work.catch(uncaught),
      storage: this.disk.storage(() => {
        if (process.state === "live") return;
        network.end(process);
        throw new Error(`${process.name} is no longer the current instance ${INJECTED}`);
      }),
    };
  }

  #setAlarm(retries = 0): void {
    const { loop } = this.platform;
    const { alarmMs } = this.disk;
    loop.cancel(this.#alarm);
    if (alarmMs === null || this.#inAlarm) return;
    const delayMs = retries > 0 ? ALARM_RETRIES.firstMs << (retries - 1) : Math.max(1, alarmMs - loop.nowMs);
    this.#alarm = loop.after(delayMs, () => this.#ring(retries));
  }

  /** One handler runs at a time. One that fails or crashes is tried again, unless it set another alarm. */
  #ring(retries: number): void {
    const { disk } = this;
    this.#inAlarm = disk.ringing = true;
    this.#invoke("alarm", "alarm", [{ retryCount: retries, isRetry: retries > 0 }], (reply) => {
      if ("error" in reply) this.platform.uncaught(reply.error);
      const retry = disk.ringing && "error" in reply && retries < ALARM_RETRIES.most;
      if (retry) this.platform.journal.count("fault: alarm repeated");
      else if (disk.ringing) disk.alarmMs = null;
      this.#inAlarm = disk.ringing = false;
      this.#setAlarm(retry ? retries + 1 : 0);
    });
  }
}

/** What RPC does to a value: plain data is copied, and an instance of a class is refused. */
function copy<Value>(value: Value): Value {
  if (typeof value === "function") throw new TypeError("The simulation cannot pass a function over RPC");
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copy) as Value;
  if (Object.getPrototypeOf(value) === Object.prototype) {
    const result = { ...value };
    for (const key in result) if (typeof result[key] === "object") result[key] = copy(result[key]);
    return result;
  }
  if ([Map, Set, Uint8Array, ArrayBuffer, Date, Error].some((Class) => value instanceof Class))
    return structuredClone(value);
  throw new TypeError(`Could not serialize object of type "${value.constructor?.name}"`);
}

/** An error keeps its own properties on the way, and loses its class. */
function remoteError(error: unknown): Error {
  const { message, stack } = error as Error;
  return Object.assign(new Error(message), error, { stack, retryable: message.includes(INJECTED) });
}

/** Tells `change(hold)` from `change(release)`, so that each is an effect of its own. */
function kindIn(values: readonly unknown[]): string {
  for (const value of values) {
    const first = Array.isArray(value) ? value.at(-1) : value;
    const kind = first?.kind ?? first?.purpose;
    if (typeof kind === "string") return `(${kind})`;
  }
  return "";
}

function isFence(value: unknown): boolean {
  return typeof value === "object" && value !== null && "phase" in value && "number" in value;
}
