/** Serves a test's bare repository over smart HTTP on loopback. Real git answers every request. */
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { GIT_ENVIRONMENT } from "../../bench/oracle/git.ts";
import { gitHandler } from "../../cli/git/http-server.ts";
import { serve } from "./server.ts";

const ALLOW_PARTIAL_FETCH = ["-c", "uploadpack.allowFilter=true", "-c", "uploadpack.allowAnySHA1InWant=true"];

/**
 * Serves the repository until the test ends. Returns its URL, and the requests that it receives.
 * `config`, `writable` and `wrap` are the options of `serveGit`.
 */
export async function startGitHost(gitDir, { wrap = (handler) => handler, ...options } = {}) {
  const requests = [];
  const handle = wrap(options.config ? gitHandler(gitDir, options) : directHandler(gitDir, options));
  // The path is unique, so that no two repositories ever have the same URL.
  const root = `/${randomUUID().replaceAll("-", "")}.git`;
  const origin = await serve((request, response) => {
    if (!request.url.startsWith(`${root}/`)) return response.writeHead(404).end();
    requests.push(record(request));
    handle(request, response);
  });
  return { url: origin + root, requests };
}

/** Returns a `wrap` that runs `hook` before each push. If the hook returns `false`, git never sees the push. */
export function onPush(hook) {
  return (handler) => async (request, response) => {
    if (!request.url.endsWith("/git-receive-pack") || (await hook(request, response)) !== false)
      handler(request, response);
  };
}

/**
 * Pipes each fetch and push through `git upload-pack` or `git receive-pack`, as a forge does. `git http-backend`
 * would start two more processes for each, and starting processes is most of what these tests cost.
 * It still answers all other requests, and every request to a host with a `config`.
 */
function directHandler(gitDir, { writable }) {
  const backend = gitHandler(gitDir, { writable });
  return async (request, response) => {
    const program = /\/git-(upload-pack|receive-pack)$/.exec(request.url)?.[1];
    if (!program || (program === "receive-pack" && !writable) || request.headers["content-encoding"])
      return backend(request, response);
    const body = await buffer(request).catch(() => undefined);
    if (!body) return response.destroy();
    const git = spawn("git", [...ALLOW_PARTIAL_FETCH, program, "--stateless-rpc", gitDir], {
      stdio: ["pipe", "pipe", "ignore"],
      env: { ...GIT_ENVIRONMENT, GIT_PROTOCOL: request.headers["git-protocol"] },
    });
    // When the client leaves, the broken pipe ends git.
    response.on("close", () => git.stdout.destroy());
    git.stdin.on("error", () => {}).end(body);
    response.setHeader("Content-Type", `application/x-git-${program}-result`);
    git.stdout.pipe(response);
  };
}

/** Copies a request's body as it arrives, and leaves the stream unread for the handler. */
function record(request) {
  const chunks = [];
  const { push } = request;
  request.push = (chunk) => {
    if (chunk) chunks.push(chunk);
    return push.call(request, chunk);
  };
  return {
    headers: request.headers,
    get body() {
      return Buffer.concat(chunks).toString();
    },
  };
}
