/**
 * HTTP servers on loopback that answer until their test ends.
 *
 * A service outlives its tests, and at a tick or an alarm it still calls the hosts of their repositories. A server
 * therefore keeps its port until the test file ends, so that no later server gets those calls.
 */
import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

const silenced = [];

/** Answers requests with `handler` until the test ends, and hangs up on them after that. Returns the server's URL. */
export async function serve(handler) {
  const server = createServer(handler);
  // Closing an idle connection would race with the Worker's next request on it.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.off("request", handler).on("connection", (socket) => socket.destroy());
    server.closeAllConnections();
    silenced.push(server);
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/** Gives up the ports of the tests that have ended. */
export function releasePorts() {
  for (const server of silenced.splice(0)) server.close();
}
