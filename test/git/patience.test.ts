/** How long a git host is waited for, and left alone. `fetch` is a stub, and the clock is fake. */
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { GitHttp } from "../../src/git/remote/http.ts";

const NOW = "2026-01-01T00:00:00.000Z";
const ADDRESS = { url: "https://host.invalid/repository", user: "user" };

beforeEach(() => void vi.useFakeTimers({ now: new Date(NOW) }));
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

/** Fetches from a host that sends each `[seconds of silence, bytes]`, and then stalls unless it `ends`. */
async function fetchFrom(parts, ends = false) {
  const body = new ReadableStream({
    type: "bytes",
    async start(controller) {
      for (const [seconds, bytes] of parts) {
        await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
        controller.enqueue(new Uint8Array(bytes));
      }
      if (!ends) return;
      controller.close();
      controller.byobRequest?.respond(0);
    },
  });
  const headers = { "Content-Type": "application/x-git-upload-pack-result" };
  vi.stubGlobal("fetch", async () => new Response(body, { headers }));
  async function read() {
    const stream = await new GitHttp(ADDRESS).post("0000", true);
    while ((await stream.read(new Uint8Array(65_536))).length > 0);
    return "whole";
  }
  const outcome = read()
    .catch((error) => error.message)
    .then((words) => [(Date.now() - Date.parse(NOW)) / 1000, words]);
  await vi.runAllTimersAsync();
  return outcome;
}

test.each([
  ["never begins", [], 30, "host.invalid sent nothing for 30 seconds"],
  [
    "stops midway",
    [[1, 5000]],
    21,
    "stalled after 5,000 bytes of its answer, and sent nothing for 20 seconds",
  ],
  ["only keeps the connection alive", Array(100).fill([5, 5]), 90, "sent less than 1 KiB in 90 seconds"],
])("an answer that %s is given up", async (_, parts, seconds, words) => {
  expect(await fetchFrom(parts)).toEqual([seconds, expect.stringContaining(words)]);
});

test("a pack that takes long to prepare, and comes slowly, is waited for", async () => {
  const parts = [...Array(14).fill([5, 5]), ...Array(20).fill([15, 2000])];
  expect(await fetchFrom(parts, true)).toEqual([370, "whole"]);
});

test.each([
  [429, "45", 45],
  [429, "Thu, 01 Jan 2026 00:02:00 GMT", 120],
  [429, "Wed, 31 Dec 2025 00:00:00 GMT", 1],
  [429, "soon", 60],
  [429, undefined, 60],
  [429, "999999999999999999999", 3600],
  [403, "7", 7],
  [503, "7", 7],
])("after %i with Retry-After %j, nothing is sent for %i seconds", async (status, header, seconds) => {
  const fetch = vi.fn(async () => new Response("", { status, headers: header && { "Retry-After": header } }));
  vi.stubGlobal("fetch", fetch);
  const pauses = [];
  const http = new GitHttp(ADDRESS, {
    read: () => pauses.at(-1),
    write: async (pause) => pauses.push(pause),
  });
  await expect(http.discover()).rejects.toMatchObject({ code: "git_host_error", retryAfterSeconds: seconds });
  vi.advanceTimersByTime(1000 * seconds - 1);
  await expect(http.discoverPush()).rejects.toMatchObject({ retryAfterSeconds: 1 });
  expect(fetch).toHaveBeenCalledTimes(1);
  vi.advanceTimersByTime(1);
  await http.discover().catch(() => {});
  expect(fetch).toHaveBeenCalledTimes(2);
});
