/** Serves a local repository over git's smart HTTP on loopback, because a Worker cannot read files. */

import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import type { LocalOptions, LocalRepository } from "./local-repository.ts";
import { openLocalRepository } from "./local-repository.ts";
import { gitEnvironment } from "./run.ts";

export type RequestHandler = (request: IncomingMessage, response: ServerResponse) => void;

export interface GitHandlerOptions {
  /** Git configuration that overrides the defaults, such as `{ "uploadpack.allowFilter": "false" }`. */
  readonly config?: Readonly<Record<string, string>>;
  /** Accepts pushes too. Use it only for a bare repository that Branchyard made. */
  readonly writable?: boolean;
  /** Runs before each listing of refs. While it returns the same text, git's last answer is given again. */
  readonly beforeListing?: () => string | undefined;
  /** Runs before each fetch, with the objects that it asks for. */
  readonly beforeFetch?: (wants: string[]) => void;
}

export interface GitServerOptions extends Pick<GitHandlerOptions, "config" | "writable"> {
  /** How a clone is presented. */
  readonly local?: LocalOptions;
  /** Wraps the handler, so that a caller can count, change or refuse requests. */
  readonly wrap?: (handler: RequestHandler) => RequestHandler;
}

export interface GitServer {
  readonly url: string;
  readonly repository: LocalRepository;
  close(): Promise<void>;
}

const DEFAULT_CONFIG = {
  "http.uploadpack": "true",
  "http.receivepack": "true",
  "uploadpack.allowFilter": "true",
  "uploadpack.allowAnySHA1InWant": "true",
};

const LIST_REFS = "/info/refs?service=git-upload-pack";
const FETCH_TARGETS = [LIST_REFS, "/git-upload-pack"];
const PUSH_TARGETS = ["/info/refs?service=git-receive-pack", "/git-receive-pack"];

/** `path` is a bare repository, a work tree (linked or not), or a folder in either. */
export async function serveGit(path: string, options: GitServerOptions = {}): Promise<GitServer> {
  const repository = openLocalRepository(path, options.local);
  const handler = gitHandler(repository.gitDir, {
    ...options,
    beforeListing() {
      repository.refresh();
      return options.writable ? undefined : repository.refs;
    },
    beforeFetch: (wants) => repository.incomplete?.fetchMissing(wants),
  });
  const handle = options.wrap?.(handler) ?? handler;
  // Other users of this computer can reach loopback too, so a random path acts as the password.
  const root = `/${randomBytes(16).toString("hex")}.git`;
  const server = createServer((request, response) => {
    if (request.url?.startsWith(`${root}/`)) handle(request, response);
    else refuse(response, 404, "No repository is served here.");
  });
  // Closing an idle connection would race with the Worker's next request on it.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${root}`,
    repository,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
      repository.close();
    },
  };
}

/** Answers git's requests for the repository in `gitDir`, under any URL prefix. */
export function gitHandler(gitDir: string, options: GitHandlerOptions = {}): RequestHandler {
  const config = Object.entries({ ...DEFAULT_CONFIG, ...options.config });
  const args = [...config.flatMap(([key, value]) => ["-c", `${key}=${value}`]), "http-backend"];

  let lastListing: { readonly key: string; readonly output: Buffer } | undefined;

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const target = [...FETCH_TARGETS, ...(options.writable ? PUSH_TARGETS : [])].find((end) =>
      request.url?.endsWith(end),
    );
    if (!target) return refuse(response, 403, "This repository can only be fetched.");
    const sent = await buffer(request);
    const body = /gzip/.test(request.headers["content-encoding"] ?? "") ? gunzipSync(sent) : sent;
    const protocol = request.headers["git-protocol"]?.toString();
    const refs = (target === LIST_REFS || body.includes("command=ls-refs")) && options.beforeListing?.();
    const key = refs && JSON.stringify([refs, protocol, body.toString("latin1")]);
    if (key && key === lastListing?.key) return relay(Readable.from(lastListing.output), response);

    const wants = target === "/git-upload-pack" && body.toString("latin1").match(/(?<=want )[0-9a-f]{40}/g);
    if (wants) options.beforeFetch?.(wants);
    const [path, query = ""] = target.split("?");
    const backend = spawn("git", args, {
      stdio: ["pipe", "pipe", "ignore"],
      env: {
        ...gitEnvironment(),
        GIT_PROJECT_ROOT: gitDir,
        GIT_HTTP_EXPORT_ALL: "1",
        GIT_PROTOCOL: protocol,
        REQUEST_METHOD: request.method,
        PATH_INFO: path,
        QUERY_STRING: query,
        CONTENT_TYPE: request.headers["content-type"],
        CONTENT_LENGTH: String(body.length),
      },
    });
    // When the client disconnects, the broken pipe ends git and its children.
    response.on("close", () => backend.stdout.destroy());
    // Git may respond without reading the whole request, and then its response says why.
    backend.stdin.on("error", () => {}).end(body);
    await once(backend, "spawn");
    if (!key) return relay(backend.stdout, response);
    const [output, [status]] = await Promise.all([buffer(backend.stdout), once(backend, "exit")]);
    if (status === 0) lastListing = { key, output };
    relay(Readable.from(output), response);
  }

  return (request, response) => {
    respond(request, response).catch((error: Error) => refuse(response, 500, error.message));
  };
}

/** Turns a CGI program's output into a response: headers up to a blank line, then the body. */
function relay(output: Readable, response: ServerResponse): void {
  let head = Buffer.alloc(0);
  const onEarlyEnd = (): void => refuse(response, 500, "git http-backend gave no answer. Is it installed?");
  const onHead = (chunk: Buffer): void => {
    head = Buffer.concat([head, chunk]);
    const end = head.indexOf("\r\n\r\n");
    if (end < 0) return;
    output.off("data", onHead).off("end", onEarlyEnd);
    for (const [, name, value] of head.toString("latin1", 0, end).matchAll(/^([\w-]+): (.*)$/gm)) {
      if (name === "Status") response.statusCode = Number.parseInt(value, 10);
      else response.setHeader(name, value);
    }
    response.write(head.subarray(end + 4));
    output.pipe(response);
  };
  output.on("data", onHead).on("end", onEarlyEnd);
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { "Content-Type": "text/plain" }).end(`${message}\n`);
}
