/** One git host for a thousand repositories, which notes when each is asked. */
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { gitHandler, type RequestHandler } from "../cli/git/http-server.ts";
import { getOrInsert } from "../src/util/collections.ts";

interface Recording {
  readonly status: number;
  readonly type: string;
  readonly body: Buffer;
}

export class LoadHost {
  /** The time of each request, by repository. */
  readonly asked = new Map<string, number[]>();
  readonly #handlers = new Map<string, RequestHandler>();
  readonly #server: Server = createServer((request, response) => {
    const name = request.url?.split("/")[1] ?? "";
    getOrInsert(this.asked, name, () => []).push(Date.now());
    this.#handlers.get(name)?.(request, response);
  });

  static async start(): Promise<LoadHost> {
    const host = new LoadHost();
    host.#server.keepAliveTimeout = 0;
    await once(host.#server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
    return host;
  }

  /** Serves a repository, and returns its clone URL. */
  serve(name: string, handler: RequestHandler): string {
    this.#handlers.set(name, handler);
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/${name}`;
  }

  /**
   * Real git answers each distinct request once, and that answer is replayed until a push. Starting git for each
   * listing would measure this host, which shares its cores with the service.
   */
  replaying(gitDir: string): RequestHandler {
    const git = this.serve(`git-${this.#handlers.size}`, gitHandler(gitDir, { writable: true }));
    const recordings = new Map<string, Promise<Recording>>();
    return async (request, response) => {
      const path = request.url?.replace(/^\/[^/]+/, "") ?? "";
      const sent = await buffer(request);
      const key = `${path} ${request.headers["git-protocol"]} ${sent.toString("latin1")}`;
      const { status, type, body } = await getOrInsert(recordings, key, () =>
        record(git + path, request, sent),
      );
      if (path === "/git-receive-pack") recordings.clear();
      response.writeHead(status, { "Content-Type": type }).end(body);
    };
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }
}

async function record(url: string, { method, headers }: IncomingMessage, sent: Buffer): Promise<Recording> {
  const response = await fetch(url, {
    method,
    headers: ["content-type", "git-protocol"].flatMap((name) =>
      headers[name] ? [[name, String(headers[name])]] : [],
    ) as [string, string][],
    body: method === "POST" ? new Uint8Array(sent) : undefined,
  });
  const type = response.headers.get("Content-Type") ?? "";
  return { status: response.status, type, body: Buffer.from(await response.arrayBuffer()) };
}
