/** Loads the bundled service, with the simulation's clock, randomness and `fetch` in the place of Node's. */
import * as buffer from "node:buffer";
import * as crypto from "node:crypto";
import { compileFunction } from "node:vm";
import * as zlib from "node:zlib";
import { fromMarkdown } from "mdast-util-from-markdown";
import { getOrInsert } from "../../src/util/collections.ts";
import { type RequestOptions, type Signal, SimRequest, SimResponse } from "./http.ts";
import type { Timer } from "./loop.ts";
import type { ObjectClass } from "./objects.ts";

const RESULTS_KEPT = 5000;

/** All that the service can reach. It has no module that opens a socket or a file. */
export interface Surroundings {
  now(): number;
  randomBytes(count: number): Buffer;
  setTimer(delayMs: number, work: () => void): Timer;
  clearTimer(timer: Timer | undefined): void;
  fetch(url: string | URL, options?: RequestOptions): Promise<SimResponse>;
  log(line: string): void;
}

/** What `src/index.ts` exports: the Worker's handlers, and each Durable Object's class by its name. */
type Exports = Readonly<Record<string, ObjectClass>> & {
  readonly default: {
    fetch(request: SimRequest, env: object, context: object): Promise<SimResponse>;
    scheduled(event: object, env: object): Promise<void>;
  };
};

/** Loading takes longer than many seeds, so all of them share one. */
export class Sandbox {
  readonly exports: Exports;
  /** Those of the seed that is running. */
  surroundings: Surroundings | undefined;

  constructor(code: string) {
    addBuiltIns();
    const here = (): Surroundings => {
      if (!this.surroundings)
        throw new Error("The service's code used the clock or the network between seeds");
      return this.surroundings;
    };
    const globals = globalsOf(here);
    const modules: Record<string, object> = {
      "cloudflare:workers": { DurableObject, RpcTarget: class {} },
      "node:async_hooks": { AsyncLocalStorage },
      "node:buffer": buffer,
      "node:crypto": {
        ...crypto,
        ...globals.crypto,
        randomBytes: (count: number) => here().randomBytes(count),
        hkdfSync: remembering(crypto.hkdfSync),
      },
      "mdast-util-from-markdown": { fromMarkdown: remembering(fromMarkdown) },
      "node:zlib": zlib,
    };
    const module = { exports: {} as Exports };
    const scope = {
      ...globals,
      globalThis: Object.create(globalThis, Object.getOwnPropertyDescriptors(globals)),
      module,
      require(name: string): object {
        if (name in modules) return modules[name];
        throw new Error(`The simulation has no module ${name}. Add it to sim/runtime/sandbox.ts.`);
      },
    };
    compileFunction(code, Object.keys(scope), { filename: "service.js" })(...Object.values(scope));
    this.exports = module.exports;
  }
}

class DurableObject {
  constructor(
    readonly ctx: object,
    readonly env: object,
  ) {}
}

/** For the pure functions of libraries that would take a fifth of the time. Seeds ask them much the same. */
function remembering<Given extends unknown[], Result>(compute: (...given: Given) => Result) {
  const known = new Map<string, Result>();
  return (...given: Given): Result => {
    if (known.size === RESULTS_KEPT) known.clear();
    return getOrInsert(known, JSON.stringify(given), () => compute(...given));
  };
}

/** It would only put request ids into the log, and Node's own slows every promise. */
class AsyncLocalStorage {
  run<Result>(_: unknown, work: () => Result): Result {
    return work();
  }

  getStore(): undefined {}
}

function globalsOf(here: () => Surroundings) {
  const log = (line: unknown): void => here().log(String(line));
  return {
    Date: class extends Date {
      constructor(...values: [] | [number]) {
        super(...((values.length > 0 ? values : [here().now()]) as [number]));
      }
      static override now = (): number => here().now();
    },
    performance: { now: () => here().now() },
    setTimeout: (work: () => void, delayMs = 0) => here().setTimer(delayMs, work),
    clearTimeout: (timer?: Timer) => here().clearTimer(timer),
    scheduler: {
      wait: (delayMs: number) => new Promise<void>((resolve) => here().setTimer(delayMs, resolve)),
    },
    AbortController: Controller,
    AbortSignal: {
      timeout(delayMs: number): Signal {
        const controller = new Controller();
        here().setTimer(delayMs, () => controller.abort());
        return controller.signal;
      },
    },
    crypto: {
      randomUUID: () =>
        here()
          .randomBytes(16)
          .toString("hex")
          .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"),
    },
    fetch: (url: string | URL, options?: RequestOptions) => here().fetch(url, options),
    Request: SimRequest,
    Response: SimResponse,
    console: { log, warn: log, error: log },
    process: undefined,
  };
}

class Controller {
  readonly signal: Signal = { aborted: false };

  abort(): void {
    this.signal.aborted = true;
    this.signal.onabort?.();
  }
}

/** What workerd has and Node 20 lacks. */
export function addBuiltIns(): void {
  Promise.withResolvers ??= <Value>() => {
    const parts = {} as PromiseWithResolvers<Value>;
    parts.promise = new Promise<Value>((resolve, reject) => Object.assign(parts, { resolve, reject }));
    return parts;
  };
}
