/** Stand-in HTTP servers on loopback, and ports for real ones. */
import { text } from "node:stream/consumers";
import { LOOPBACK, listeningObstacle } from "../../cli/service/local.ts";
import { serve } from "./server.ts";

/** Starts a server that records each request until the test ends. By default it answers 200. */
export async function listen(answer = (_call, response) => response.end('{"ok": true}')) {
  const calls = [];
  const url = await serve(async (request, response) => {
    const raw = await text(request);
    const call = {
      url: request.url,
      headers: request.headers,
      raw,
      body: request.headers["content-type"]?.includes("urlencoded") ? undefined : raw && JSON.parse(raw),
      atMs: Date.now(),
    };
    calls.push(call);
    answer(call, response, calls.length);
  });
  return { url, calls };
}

let nextPort = 10_000 + (process.pid % 2000) * 10;

/**
 * Returns a free port for a program that cannot pick its own. The port lies below the range that the system
 * hands out, so that no other test's server can take it before the program has started.
 */
export async function freePort() {
  const port = nextPort++;
  return (await listeningObstacle(LOOPBACK, port)) ? freePort() : port;
}
