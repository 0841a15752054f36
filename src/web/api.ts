/** Pages get all their data from the API, in-process, so access rules, validation and rate limits exist once. */
import type { Hono } from "hono";
import type { Env } from "../api/env.ts";
import type { Context } from "../api/route.ts";
import type { Progress } from "../jobs/work.ts";
import { problemFrom } from "../util/problem.ts";

export type App = Hono<{ Bindings: Env }>;

/** How long a page waits for long work before it shows the progress. */
const WAIT_SECONDS = 2;

/** Thrown when the API responds with 202, so that the page shows the progress instead. */
export class StillWorking extends Error {
  constructor(readonly progress: Progress) {
    super(progress.stage);
  }
}

export class Api {
  constructor(
    private readonly app: App,
    private readonly context: Context,
    private readonly token: string,
    /** The prefix of each path. */
    private readonly root = "/v1/repos",
  ) {}

  /** The same API, for the paths under `/v1` that belong to no repository. */
  get service(): Api {
    return new Api(this.app, this.context, this.token, "/v1");
  }

  /** Returns an `Api` whose paths are relative to one repository. */
  of(repository: string): Api {
    return new Api(this.app, this.context, this.token, `${this.root}/${repository}`);
  }

  get<Body>(path: string): Promise<Body> {
    return this.call("GET", path);
  }

  post<Body>(path: string, body: object = {}): Promise<Body> {
    return this.call("POST", path, body);
  }

  async call<Body>(method: string, path: string, body?: object): Promise<Body> {
    const response = await this.fetch(path, {
      method,
      body: body && JSON.stringify(body),
      headers: { Prefer: `wait=${WAIT_SECONDS}` },
    });
    if (response.status === 202) throw new StillWorking(await response.json());
    return response.status === 204 ? (undefined as Body) : response.json();
  }

  /** Returns the raw response. Throws the API's error as a `Problem`. */
  async fetch(path: string, init: RequestInit & { headers: Record<string, string> }): Promise<Response> {
    const { req, env, executionCtx } = this.context;
    const headers = { ...init.headers, Authorization: `Bearer ${this.token}` };
    const request = new Request(new URL(this.root + path, req.url), { ...init, headers });
    const response = await this.app.fetch(request, env, executionCtx);
    if (!response.ok) throw problemFrom(await response.json());
    return response;
  }
}
