import { spawn } from "node:child_process";
import { expect, onTestFinished, test, vi } from "vitest";
import { BoardRepo, boardOf } from "../support/board-repo.ts";
import { freePort } from "../support/listener.ts";
import { useService } from "../support/service.ts";

const service = useService();
const PATIENT = { timeout: 30_000, interval: 200 };

async function startNtfy(...flags) {
  const address = `127.0.0.1:${await freePort()}`;
  const server = spawn(
    "ntfy",
    ["serve", "--listen-http", address, "--base-url", `http://${address}`, ...flags],
    {
      stdio: "ignore",
    },
  );
  onTestFinished(() => server.kill("SIGKILL"));
  await vi.waitFor(() => fetch(`http://${address}/v1/health`), PATIENT);
  return address;
}

test("once the daily quota is spent, nothing more is sent until it is renewed, and the error names the remedy", async () => {
  const address = await startNtfy("--visitor-message-daily-limit", "1");
  const repo = await BoardRepo.open(service, {}, { chat: [{ kind: "ntfy", url: `http://${address}/shop` }] });
  const midnight = new Date().setUTCHours(24, 0, 0, 0);
  for (let count = 0; count < 3; count++) await repo.post("chat/test");
  const { deliveries } = await repo.get("deliveries");
  expect(deliveries).toMatchObject([
    { state: "pending", attempts: 0 },
    {
      state: "pending",
      attempts: 1,
      lastError: expect.stringContaining("paid plan's token or your own server"),
    },
    { state: "delivered" },
  ]);
  expect(Date.parse(deliveries[0].nextAttemptAt)).toBeGreaterThan(midnight);
});

test("a halted phase reaches a real ntfy subscriber exactly once", async () => {
  const address = await startNtfy();
  const subscription = await fetch(`http://${address}/shop/json`);
  let stream = "";
  const write = (chunk) => {
    stream += chunk;
  };
  subscription.body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write }))
    .catch(() => {});
  const messages = () =>
    stream
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .flatMap(({ message }) => message ?? []);

  const repo = await BoardRepo.open(service, boardOf(1), {
    chat: [{ kind: "ntfy", url: `http://${address}/shop` }],
  });
  await repo.run();
  await repo.work({ files: null, output: "NOT READY: which currency?" });
  await service.patch(repo.remote.path, { heartbeat: { enabled: true } });
  await Promise.all(Array.from({ length: 5 }, () => service.post("/v1/tick", {})));
  await expect.poll(() => repo.inbox("heartbeat"), PATIENT).toHaveLength(1);
  // A target keeps its order, so once this has come, any repeat would have too.
  await repo.post("chat/test");
  await expect
    .poll(messages, PATIENT)
    .toEqual([
      expect.stringMatching(/^phase 10: halted at 1\nit declined: "which currency\?"/),
      expect.stringContaining("a test"),
    ]);
});
