/** Runs the real Worker in workerd against real git over HTTP, and measures time, traffic and memory. */
import { once } from "node:events";
import { WebSocket } from "ws";
import { buildWorker } from "../cli/build/worker.ts";
import { type GitServer, serveGit } from "../cli/git/http-server.ts";
import { type Service, startService } from "../cli/service/local.ts";
import { Client, type GetUsageAnswer } from "../client/generated/index.js";

import { startLimitedService } from "./limited-service.ts";

export interface Measured<Result> {
  readonly result: Result;
  readonly ms: number;
  readonly subrequests: number;
  readonly bytesFetched: number;
  readonly rowsWritten: number;
  /** Unset unless the rig watches memory. */
  readonly peakBytes?: number;
}

interface RigOptions {
  readonly watched?: boolean;
  readonly writable?: boolean;
  /** Turns minifying off, for profiling. */
  readonly readable?: boolean;
  /** The size in MB that V8 is told its heap may have. */
  readonly heapLimit?: number;
  /** The path of a built Worker. Default: a bundle of this checkout. */
  readonly bundle?: string;
}

export class Rig {
  readonly client: Client;
  /** The repository's route. */
  readonly path = "/v1/repos/bench/subject";

  private constructor(
    readonly service: Service,
    readonly host: GitServer,
    private readonly traffic: { requests: number; bytes: number },
    private readonly inspector: Inspector | undefined,
  ) {
    // While git runs, this process cannot notice that the service closed an idle connection.
    const again = (url: string, init: RequestInit) => fetch(url, init).catch(() => fetch(url, init));
    this.client = new Client({ ...service, fetch: again });
  }

  /** Starts the host and the service. Watching memory slows the isolate, so a run is either timed or `watched`. */
  static async start(
    repository: string,
    { watched = false, writable = false, readable = false, heapLimit, bundle: given }: RigOptions = {},
  ): Promise<Rig> {
    const traffic = { requests: 0, bytes: 0 };
    const host = await serveGit(repository, {
      writable,
      wrap: (handler) => (request, response) => {
        const { socket } = request;
        const sent = socket.bytesWritten;
        traffic.requests++;
        response.on("close", () => {
          traffic.bytes += socket.bytesWritten - sent;
        });
        handler(request, response);
      },
    });
    const bundle = given ?? (await buildWorker(undefined, readable));
    const service = await (heapLimit
      ? startLimitedService(bundle, heapLimit)
      : startService({ inspectorPort: watched ? 0 : undefined, bundle }));
    const rig = new Rig(
      service,
      host,
      traffic,
      watched && service.inspectorUrl ? await Inspector.open(service.inspectorUrl) : undefined,
    );
    await rig.client.putSettings("bench/subject", { url: host.url });
    return rig;
  }

  get<Body>(route: string): Promise<Body> {
    return this.client.request("GET", `${this.path}/${route}`);
  }

  measure<Body>(route: string): Promise<Measured<Body>> {
    return this.meter(() => this.get<Body>(route));
  }

  async meter<Result>(work: () => Promise<Result>): Promise<Measured<Result>> {
    const before = { ...this.traffic, ...(await this.get<GetUsageAnswer>("usage")) };
    const startMs = performance.now();
    const answer = work().then((result) => ({ result, ms: performance.now() - startMs }));
    const [timed, peakBytes] = await Promise.all([answer, this.inspector?.peakDuring(answer)]);
    return {
      ...timed,
      peakBytes,
      subrequests: this.traffic.requests - before.requests,
      bytesFetched: this.traffic.bytes - before.bytes,
      rowsWritten: (await this.get<GetUsageAnswer>("usage")).rowsWritten - before.rowsWritten,
    };
  }

  /** Returns a CPU profile of one request, for Chrome's developer tools. */
  async profile(route: string): Promise<unknown> {
    await this.inspector?.call("Profiler.enable");
    await this.inspector?.call("Profiler.start");
    await this.get(route);
    return (await this.inspector?.call<{ profile: unknown }>("Profiler.stop"))?.profile;
  }

  async stop(): Promise<void> {
    this.inspector?.close();
    await Promise.all([this.service.stop(), this.host.close()]);
  }
}

class Inspector {
  readonly #waiting = new Map<number, (result: unknown) => void>();
  #calls = 0;

  private constructor(private readonly socket: WebSocket) {
    socket.on("message", (data) => {
      const { id, result } = JSON.parse(String(data));
      this.#waiting.get(id)?.(result);
      this.#waiting.delete(id);
    });
  }

  static async open(url: string): Promise<Inspector> {
    const socket = new WebSocket(url, { origin: "http://localhost", maxPayload: 0 });
    await once(socket, "open");
    return new Inspector(socket);
  }

  call<Result>(method: string): Promise<Result> {
    const id = ++this.#calls;
    this.socket.send(JSON.stringify({ id, method }));
    return new Promise((resolve) => this.#waiting.set(id, resolve as (result: unknown) => void));
  }

  /**
   * Returns the most that the heap and its array buffers held, garbage included. It samples as fast as the
   * isolate answers.
   */
  async peakDuring(work: Promise<unknown>): Promise<number> {
    let working = true;
    const stop = (): void => {
      working = false;
    };
    work.then(stop, stop);
    let peak = 0;
    do {
      const usage = await this.call<{ usedSize: number; backingStorageSize: number }>("Runtime.getHeapUsage");
      peak = Math.max(peak, usage.usedSize + usage.backingStorageSize);
    } while (working);
    return peak;
  }

  close(): void {
    this.socket.terminate();
  }
}
