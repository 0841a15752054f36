/** What people are shown of a checkpoint. */
import { expect, test } from "vitest";
import { openAgent } from "../support/agent.ts";
import { pageText } from "../support/page-text.ts";
import { useService } from "../support/service.ts";

const service = useService();

test("a compaction whose run fails shows as failed at once, and is filed at the next boundary", async () => {
  const agent = await openAgent(service);
  await agent.boundary();
  expect(await pageText(agent, "/checkpoints")).toContain("Compaction queued");
  await agent.compact({ exitCode: 3 });
  const why = 'The compactor ended with exit code 3: "Done.".';
  expect((await agent.get("checkpoints/a")).failure).toEqual({ why, retryAt: null });
  expect(await pageText(agent, "/checkpoints")).toMatch(/Compaction failed.*exit code 3/);
  expect((await agent.get("events")).events.at(-1).text).toBe(
    "the compaction of agents/a failed with exit code 3",
  );

  expect((await agent.boundary()).action).toBe("failed");
  expect(await agent.boundary()).toMatchObject({ action: "none", why: expect.stringContaining(why) });
  expect((await agent.get("checkpoints/a")).failure).toEqual({ why, retryAt: expect.any(String) });
  expect(await agent.inbox("compaction")).toMatchObject([
    { title: "agents/a: a compaction failed", body: expect.stringContaining(why) },
  ]);
});

test("a compactor that exits with 0 is no success until its work has landed", async () => {
  const agent = await openAgent(service);
  await agent.boundary();
  await agent.compact({ changes: { "other.txt": "" } });
  expect(await pageText(agent, "/checkpoints")).toContain("Waits for a boundary");
  await agent.boundary();
  expect(await pageText(agent, "/checkpoints")).toMatch(
    /Compaction failed.*wrote no new file.*next try waits/,
  );

  agent.repository.commit("agents/a", {}, { message: "step 001: dispatch [a]" });
  expect((await agent.get("checkpoints/a")).failure).toBe(null);
});

test("a timed checkpoint's interval is shown as it was set", async () => {
  const agent = await openAgent(service);
  for (const [n, words] of [
    [45, "45 s"],
    [90, "1 min 30 s"],
    [3600, "1 h"],
    [5400, "1 h 30 min"],
    [129_601, "1 d 12 h 1 s"],
  ]) {
    await service.patch(agent.remote.path, { compaction: { trigger: "every_t_seconds", n } });
    expect(await pageText(agent, "/checkpoints")).toMatch(new RegExp(`Every ${words} $`));
  }
});
