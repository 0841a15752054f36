/** Calls the service over HTTP, as any other program would. */
import type { ProblemData } from "../src/problem.ts";
import type { Progress } from "../src/work.ts";
import { Failure } from "./failure.ts";

/** How often a long answer reports its progress. */
const POLL_SECONDS = 1;

export class Client {
  constructor(private readonly service: { readonly url: string; readonly token: string }) {}

  /** Registers a repository. One that is known already keeps its other settings. */
  async register(name: string, settings: object): Promise<string> {
    const path = `/v1/repos/${name}`;
    const known = await this.#send("GET", path);
    await known.body?.cancel();
    await read(await this.#send(known.ok ? "PATCH" : "PUT", path, settings));
    return path;
  }

  /** Asks again for as long as the answer is 202. Without `onProgress`, it asks as seldom as it can. */
  async get<Body>(path: string, onProgress?: (progress: Progress) => void): Promise<Body> {
    for (;;) {
      const response = await this.#send("GET", path, undefined, onProgress ? POLL_SECONDS : 60);
      if (response.status !== 202) return read(response);
      const progress = await read<Progress>(response);
      onProgress?.(progress);
    }
  }

  async post<Body>(path: string, body: object): Promise<Body> {
    return read(await this.#send("POST", path, body));
  }

  async patch(path: string, body: object): Promise<void> {
    await read(await this.#send("PATCH", path, body));
  }

  #send(method: string, path: string, body?: object, waitSeconds = 0): Promise<Response> {
    const headers = { Authorization: `Bearer ${this.service.token}`, Prefer: `wait=${waitSeconds}` };
    const send = () =>
      fetch(this.service.url + path, { method, headers, body: body && JSON.stringify(body) });
    // The service may just have closed an idle connection. It has then not read the request.
    return send().catch(send).catch(send);
  }
}

async function read<Body>(response: Response): Promise<Body> {
  if (response.status === 204) return undefined as Body;
  if (response.ok) return (await response.json()) as Body;
  const isProblem = response.headers.get("Content-Type")?.includes("json");
  throw new Failure(isProblem ? ((await response.json()) as ProblemData).detail : await response.text());
}
