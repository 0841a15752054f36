/** What one request to a forge costs: in the forge's rate limit, and in timers. */
import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { connectForge } from "../../src/forge/kinds/index.ts";

const address = (api) => ({ forge: "github", forgeApi: api, url: `${api}/acme/shop.git`, token: "s3cret" });

test("the time limit of a request ends with its answer, and still ends one that gets none", async () => {
  const signals = [];
  vi.stubGlobal("fetch", async (_, { signal }) => {
    signals.push(signal);
    if (signals.length === 1) return Response.json([]);
    await once(signal, "abort");
    throw signal.reason;
  });
  onTestFinished(() => vi.unstubAllGlobals());
  const forge = connectForge(address("https://forge.example"), { untilMs: 0 }, 500);
  await forge.openPulls();
  await expect(forge.openPulls()).rejects.toThrow("could not be reached");
  expect(signals.map(({ aborted }) => aborted)).toEqual([false, true]);
});
