import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listen } from "../support/listener.ts";
import { TestRepository } from "../support/repository.ts";
import { lastingService, useService } from "../support/service.ts";

const service = useService();

test("a tick reaches every repository while the first one's host hangs", async () => {
  let release = () => {};
  const host = await listen(({ url }, response) => {
    if (url.startsWith("/0/")) release = () => response.writeHead(500).end();
    else response.writeHead(500).end();
  });
  for (let index = 0; index < 25; index++)
    await service.register({ url: `${host.url}/${index}` }, `acme/${index}`);
  const tick = service.post("/v1/tick", {});
  await expect.poll(() => new Set(host.calls.map(({ url }) => url)).size, { timeout: 50_000 }).toBe(25);
  release();
  expect((await tick).body).toEqual({ repositories: 25 });
});

test("cron writes nothing to the disk for an idle repository", async () => {
  const { service, data } = await lastingService();
  await service.start({ crons: ["* * * * * *"] });
  const board = { main: { "tasks/to-do/1-card.md": "# Card\n" } };
  const { requests } = await TestRepository.of(board).registerWith(service);
  const filesAfter = async (count) => {
    await expect.poll(() => requests.length, { timeout: 60_000 }).toBeGreaterThan(count);
    return readdirSync(data, { recursive: true })
      .filter((name) => /\.sqlite(-wal)?$/.test(name))
      .map((name) => [name, statSync(join(data, name)).mtimeMs]);
  };
  // The first tick reads the board in four requests, and each later one lists the refs.
  const settled = await filesAfter(5);
  expect(settled.length).toBeGreaterThan(0);
  expect(await filesAfter(requests.length + 3)).toEqual(settled);
});
