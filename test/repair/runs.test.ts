/** Watching runs: their logs, time and cost, and what ends them. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { RUN_LOG_CHARACTERS_KEPT } from "../../src/limits.ts";
import { runNotices } from "../../src/runs/notices.ts";
import { BoardRepo, boardOf, card } from "../support/board-repo.ts";
import { commandFor } from "../support/command.ts";
import { savedRefs, startRunner, takeOneRun } from "../support/runner.ts";
import { succeeded, useService } from "../support/service.ts";

const service = useService({ crons: [] });
const like = (pattern) => expect.stringMatching(pattern);

async function started(settings, files = boardOf(2, { 10: "**Parallel:** 2\n" })) {
  const repo = await BoardRepo.open(service, files, settings);
  onTestFinished(() => service.delete(repo.remote.path));
  await repo.run();
  return repo;
}

async function wholeLog(repo, id) {
  let page = { text: "", offset: 0 };
  let text = "";
  do {
    page = await repo.get(`runs/${id}/log?offset=${page.offset}`);
    text += page.text;
  } while (page.text);
  return text;
}

test("a log grows by offset, takes each piece once, hides the token, and loses only its middle", async () => {
  const repo = await started({ token: "the-git-token" });
  const { id } = await repo.claim();
  const send = (offset, text) => repo.call(`runs/${id}/log`, { offset, text });
  for (const [offset, text] of [
    [0, "one \ud83d"],
    [0, "one \ud83d"],
    [4, "\u{1f4a5} the-git-token\n"],
  ])
    succeeded(await send(offset, text));
  expect((await send(99, "gap")).problem).toMatchObject({ status: 409, detail: like(/offset 21/) });
  expect(await repo.get(`runs/${id}/log`)).toEqual({
    text: "one \u{1f4a5} *************\n",
    offset: 21,
    isLive: true,
  });
  expect((await repo.get(`runs/${id}/log?offset=-3`)).text).toBe("**\n");

  let offset = 21;
  for (const letter of "abcdefgh") offset = succeeded(await send(offset, letter.repeat(500_000))).offset;
  const text = await wholeLog(repo, id);
  expect(text.replace(/(.)\1{99,}/g, "$1")).toMatch(/^one .*\na\n\[The middle .*\]\nf?gh$/);
  expect(text.length).toBeLessThan(RUN_LOG_CHARACTERS_KEPT.start + 1.5 * RUN_LOG_CHARACTERS_KEPT.end);
});

test("the runner streams 500 MB within a bound, with secrets masked, and reports the cost", async () => {
  const repo = await started({}, boardOf(1));
  const script = [
    'printf "\\033[31mstep 1%%\\rstep 100%%\\033[0m\\n$MY_API_KEY ghp_%036d\\n" 1234567; sleep 1',
    `yes ${"x".repeat(999)} | head -c 500000000`,
    'echo \'{"usd": 0.5}\' > "$BRANCHYARD_USAGE_FILE"; touch work.txt; echo "Used $MY_API_KEY"',
  ].join("; ");
  const runner = await startRunner(service, repo.remote.path, ["--once", "--command", script], {
    MY_API_KEY: "very-secret-key",
  });
  await runner.exit;
  const [{ id }] = (await repo.get("runs?card=1")).runs;
  const [run, log] = [await repo.get(`runs/${id}`), await wholeLog(repo, id)];
  expect(run).toMatchObject({
    exitCode: 0,
    usage: { usd: 0.5, inputTokens: null },
    output: like(/Used \*+$/),
  });
  expect(log).toMatch(/^step 100%\n\*+ \*+\n/);
  expect(log).toMatch(/Used \*+\n$/);
  expect(log.length).toBeLessThan(2_000_000);
});

test("costs add up by card, phase and day, and a spent budget starts no run and is told once", async () => {
  const repo = await started({ runs: { maxDayUsd: 0.8 } }, boardOf(4));
  for (const usage of [undefined, { usd: 0.7, inputTokens: 10 }, { usd: 0.1, inputTokens: 5 }]) {
    const run = await repo.claim();
    repo.repository.commit(run.branch, { [run.id]: "" });
    for (const _ of [1, 2]) await repo.post(`runs/${run.id}/finish`, { exitCode: 0, usage });
    await repo.beat();
  }
  const total = { usd: 0.8, inputTokens: 15, outputTokens: null };
  const { usage, members } = await repo.beat();
  expect([usage, (await repo.get("runs")).today, members.map(({ usage }) => usage.usd)]).toEqual([
    total,
    total,
    [null, 0.7, 0.1, null],
  ]);
  expect(await repo.claim()).toBeUndefined();
  for (const _ of [1, 2]) await service.post("/v1/tick", {});
  expect(await repo.inbox("run")).toMatchObject([{ body: like(/\$0\.80.*runs\.maxDayUsd/) }]);
  await service.patch(repo.remote.path, { runs: { maxDayUsd: 5 } });
  expect((await repo.claim()).card.number).toBe("4");
});

test("a run past its timeout fails with that reason, and its work is kept on a ref", async () => {
  const repo = await started({ runs: { timeoutSeconds: 1, leaseSeconds: 8 } }, boardOf(1));
  await takeOneRun(service, repo.remote.path, "echo draft > work.txt; sleep 600");
  const [ref] = savedRefs(repo);
  expect((await repo.beat()).haltedWhy).toMatch(/timed out after 1 s/);
  expect(repo.show("tasks/in-progress/1-card.md")).toContain(ref);
  expect(repo.show("work.txt", ref)).toBe("draft\n");
});

test("what an agent has cost before it is stopped still counts", async () => {
  const repo = await started({ runs: { leaseSeconds: 8 } }, boardOf(1));
  const bin = scratchFolder("bin").path;
  const events = [
    { type: "step_finish", part: { cost: 0.25 } },
    { type: "text", part: { text: "Working." } },
  ];
  const lines = events.map((event) => `echo '${JSON.stringify(event)}'`).join("\n");
  writeFileSync(join(bin, "opencode"), `#!/bin/sh\n${lines}\nsleep 600\n`, { mode: 0o755 });
  const runner = await startRunner(service, repo.remote.path, ["--once", "--agent", "opencode"], {
    PATH: `${bin}:${process.env.PATH}`,
  });
  const [{ id }] = (await repo.get("runs")).runs;
  await expect.poll(() => wholeLog(repo, id)).toContain("Working.");
  await repo.post(`runs/${id}/stop`, {});
  await runner.exit;
  expect((await repo.get("runs")).today.usd).toBe(0.25);
});

test("with no timeout, a run is filed after two hours", () => {
  const run = { id: "a", kind: "work", card: "1", state: "running", startedMs: 0 };
  const titles = (more, nowMs) =>
    runNotices([{ ...run, ...more }], {}, { maxDayUsd: null }, nowMs).map(({ title }) => title);
  expect([titles({}, 7_199_999), titles({ deadlineMs: 9e6 }, 7_200_000)]).toEqual([[], []]);
  expect(titles({}, 7_200_000)).toEqual(["the run of card 1 has gone on for 2 hours"]);
});

test("one run is stopped and its card retried, while the other goes on", async () => {
  const repo = await started({ repair: { attempts: 3 } });
  const [first, second] = [await repo.claim(), await repo.claim()];
  const { run } = commandFor(service, repo.remote.path);
  expect((await repo.call("cards/1/run")).problem.code).toBe("card_running");
  expect((await run(["runs", "stop", "1"])).stdout).toContain(`refs/branchyard/stopped/${first.id}`);
  expect(
    (await repo.call(`runs/${first.id}/finish`, { exitCode: 1, output: "Saved.", usage: { usd: 1 } })).status,
  ).toBe(409);
  expect(await repo.beat()).toMatchObject({ haltedAt: "1", usage: { usd: 1 } });
  await repo.post(`runs/${second.id}/renew`);
  expect((await repo.post("cards/1/run")).members).toMatchObject([
    { status: "queued" },
    { status: "running" },
  ]);

  await repo.post(`runs/${second.id}/log`, { offset: 0, text: "early\n" });
  const following = run(["logs", "2", "--follow"]);
  await repo.post(`runs/${second.id}/log`, { offset: 6, text: "late \x1b[2J\n" });
  await repo.post(`runs/${second.id}/finish`, { exitCode: 0 });
  expect(await following).toMatchObject({
    stdout: "early\nlate \\u001b[2J\n",
    stderr: like(/Card 2: finished/),
  });
});

test("a card is shown and edited, and an edit of an old version is refused", async () => {
  const repo = await BoardRepo.open(service, { "tasks/to-do/1-card.md": card(1) });
  const { text, blobSha } = await repo.get("cards/1");
  const { run } = commandFor(service, repo.remote.path);
  expect((await run(["card", "edit", "1"], { env: { VISUAL: "sed -i s/Do/Redo/" } })).status).toBe(0);
  expect((await run(["card", "show", "1"])).stdout).toContain("Redo it.");
  expect(
    (await service.put(`${repo.remote.path}/cards/1`, { text: `${text}More.`, blobSha })).problem.code,
  ).toBe("card_changed");
  expect(repo.subjects("main").slice(1)).toEqual(["board: 1 edited (admin)"]);
});
