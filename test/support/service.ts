/** Drives a real Worker in workerd, over HTTP, as a user's program would. */

import { execFileSync } from "node:child_process";
import { afterAll, beforeAll, inject, onTestFinished } from "vitest";
import { type Service, type ServiceOptions, startService } from "../../cli/service/local.ts";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import type { ProblemData } from "../../src/util/problem.ts";

export interface Call {
  /** Sent as JSON. */
  readonly json?: unknown;
  /** Sent as it is, with no content type unless `headers` gives one. */
  readonly body?: string | Uint8Array;
  /** Defaults to the admin token. `null` sends no token. */
  readonly token?: string | null;
  readonly headers?: Readonly<Record<string, string>>;
}

export interface Reply<Body = unknown> {
  readonly status: number;
  readonly headers: Headers;
  readonly text: string;
  /** The parsed text, when it is JSON. */
  readonly body: Body;
  /** The body, typed as an error. */
  readonly problem: ProblemData;
}

export class TestService {
  /** Everything that the Worker has logged. */
  log = "";
  #service?: Service;
  #repositories = 0;

  constructor(private readonly options: ServiceOptions = {}) {}

  get url(): string {
    return this.#running.url;
  }

  get token(): string {
    return this.#running.token;
  }

  /** Starts or restarts the service. State outlives a restart only when the option `data` was given. */
  async start(changes: ServiceOptions = {}): Promise<this> {
    await this.stop();
    const onLog = (text: string): void => {
      this.log += text;
    };
    this.#service = await startService({ bundle: inject("bundle"), onLog, ...this.options, ...changes });
    return this;
  }

  /** Sends `kill -9` to the workerd that this process started last. */
  kill(): void {
    execFileSync("pkill", ["-KILL", "-n", "-P", String(process.pid), "workerd"]);
  }

  async stop(): Promise<void> {
    await this.#service?.stop();
    this.#service = undefined;
  }

  async request<Body = unknown>(method: string, path: string, call: Call = {}): Promise<Reply<Body>> {
    const { json, token = this.token } = call;
    const send = () =>
      fetch(this.url + path, {
        method,
        body: json === undefined ? call.body : JSON.stringify(json),
        headers: {
          ...(token === null ? {} : { Authorization: `Bearer ${token}` }),
          ...(json === undefined ? {} : { "Content-Type": "application/json" }),
          ...call.headers,
        },
      });
    // workerd closes a connection after five idle seconds, perhaps just as it is used again.
    const response = await send().catch((error) =>
      ["UND_ERR_SOCKET", "ECONNRESET", "EPIPE"].includes(error.cause?.code) ? send() : Promise.reject(error),
    );
    const { status, headers } = response;
    const text = await response.text();
    const body = text && headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : undefined;
    if (status === 500) console.error(this.log);
    return { status, headers, text, body, problem: body };
  }

  /** Repeats the request while the answer is 202. */
  async get<Body = unknown>(path: string, call: Call = {}): Promise<Reply<Body>> {
    for (;;) {
      const reply = await this.request<Body>("GET", path, call);
      if (reply.status !== 202) return reply;
    }
  }

  post<Body = unknown>(path: string, json: unknown, call: Call = {}): Promise<Reply<Body>> {
    return this.request("POST", path, { json, ...call });
  }

  put<Body = unknown>(path: string, json: unknown, call: Call = {}): Promise<Reply<Body>> {
    return this.request("PUT", path, { json, ...call });
  }

  patch<Body = unknown>(path: string, json: unknown, call: Call = {}): Promise<Reply<Body>> {
    return this.request("PATCH", path, { json, ...call });
  }

  delete(path: string, call: Call = {}): Promise<Reply> {
    return this.request("DELETE", path, call);
  }

  /** Registers a repository, by default under a new name, and returns its path: `/v1/repos/<owner>/<name>`. */
  async register(settings: object, name = `acme/shop-${++this.#repositories}`): Promise<string> {
    const path = `/v1/repos/${name}`;
    succeeded(await this.put(path, settings));
    return path;
  }

  async issueToken(repository: string, scope: string): Promise<{ id: string; token: string }> {
    return succeeded(await this.post(`${repository}/tokens`, { name: `${scope} bot`, scope }));
  }

  get #running(): Service {
    if (!this.#service) throw new Error("The service is not running");
    return this.#service;
  }
}

/** Returns a service that runs for the tests of the enclosing file or `describe`. */
export function useService(options: ServiceOptions = {}): TestService {
  const service = new TestService(options);
  beforeAll(async () => {
    await service.start();
  });
  afterAll(() => service.stop());
  return service;
}

/** Returns the reply's body, or throws if the request failed. */
export function succeeded<Body>({ status, text, body }: Reply<Body>): Body {
  if (status >= 300) throw new Error(`Expected success, got ${status}: ${text}`);
  return body;
}

/** Starts a service whose state outlives `kill` and `start`. It runs until the test ends. */
export async function lastingService(): Promise<{ service: TestService; data: string }> {
  const data = scratchFolder("lasting");
  const service = await new TestService({ data: data.path, token: "admin-token" }).start();
  onTestFinished(() => service.stop().finally(data.remove));
  return { service, data: data.path };
}
