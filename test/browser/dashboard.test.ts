import { expect, test } from "vitest";
import { BoardRepo, boardOf } from "../support/board-repo.ts";
import { startGitHost } from "../support/git-host.ts";
import { listen } from "../support/listener.ts";
import { TestRepository } from "../support/repository.ts";
import { crowd, shop } from "../support/sample-repositories.ts";
import { succeeded, useService } from "../support/service.ts";
import { expectAccessible, signIn, useBrowser } from "./browser.ts";

const service = useService();
const open = useBrowser(service);

const pageOf = ({ path }) => path.replace("/v1/repos", "/ui");
const press = (page, name) => page.getByRole("button", { name }).click();
const tab = (page, name) => page.getByRole("navigation").getByRole("link", { name }).click();

async function shown(page, heading) {
  await page.getByRole("heading", { name: heading }).first().waitFor();
  await expectAccessible(page);
}

test("a lead signs in, adds a repository, opens a conflict, runs a phase, approves a plan and acknowledges an entry", {
  timeout: 300_000,
}, async () => {
  const host = await startGitHost(shop().git.path, { writable: true });
  const api = "/v1/repos/acme/shop";
  const { page } = await open();

  await page.goto("/");
  await shown(page, "Sign in");
  await signIn(page, service.token);
  await shown(page, "Repositories");
  await page.getByLabel("Clone URL").fill(host.url);
  await page.getByLabel("Name").fill("acme/shop");
  await press(page, "Add repository");
  await shown(page, "Conflict matrix");
  expect(await page.locator("#land a.name").allTextContents()).toEqual(["agent/search"]);

  await page.getByRole("link", { name: "agent/receipts and agent/rename-total conflict in meaning" }).click();
  await shown(page, "Missing symbol: cartTotal");
  expect(await page.locator("figcaption > :last-child").allTextContents()).toEqual([
    "src/receipt.ts:1",
    "src/cart.ts:6",
  ]);
  expect(await page.locator("mark").allTextContents()).toEqual([
    'import { cartTotal, type Item } from "./cart";',
    "export function subtotal(items: Item[]): number {",
  ]);
  await page.getByRole("link", { name: "Prefer agent/receipts" }).click();
  await page.locator("#land").getByRole("link", { name: "agent/receipts" }).waitFor();

  await tab(page, "Board");
  await page.getByText("New card").click();
  await shown(page, "In Progress");
  await tab(page, "Phases");
  await shown(page, "Phases");
  await page.getByRole("link", { name: "Checkout" }).click();
  await press(page, "Run");
  await page.getByText("Waiting for a runner", { exact: true }).waitFor();
  await shown(page, "Timeline");

  // The page is not loaded again: the link arrives by itself.
  const planning = succeeded(await service.post(`${api}/runs/claim`, { runner: "test" }));
  await service.post(`${api}/runs/${planning.id}/finish`, {
    exitCode: 0,
    output: "1. Add the field.\n2. Test it.",
  });
  await page.getByRole("link", { name: "Read the plan for card 1" }).click();
  await page.getByRole("listitem").getByText("Test it.").waitFor();
  await shown(page, "Awaiting a verdict");
  await press(page, "Approve");
  await page.getByText("The plan is approved.").waitFor();
  await page.getByText("What the card asks for").waitFor();
  await expectAccessible(page);
  await service.post(`${api}/phases/10/beat`, {});
  expect(succeeded(await service.post(`${api}/runs/claim`, { runner: "test" }))).toMatchObject({
    kind: "work",
    prompt: expect.stringContaining("2. Test it."),
  });
  await tab(page, "Plans");
  await shown(page, "Decided");
  await tab(page, "Checkpoints");
  await shown(page, "Checkpoints");

  await service.put(`${api}/sessions/notes/pending`, { text: "Another plan." });
  await tab(page, "Inbox");
  await shown(page, "a plan awaits a verdict");
  await page.getByText("No longer applies").waitFor();
  await page.getByRole("button", { name: "Acknowledge" }).press("Enter");
  await page.getByText("Nothing needs a person.").waitFor();
  expect((await service.get(`${api}/inbox`)).body.entries).toMatchObject([
    { title: "notes: a plan awaits a verdict", acked: true, closedAt: null },
    { title: "card-1: a plan awaits a verdict", acked: true, closedAt: expect.any(String) },
  ]);

  await tab(page, "Phases");
  await page.locator("summary", { hasText: "Hold" }).click();
  await page.getByText("This stops the work on #1.").waitFor();
  await press(page, "Hold it");
  await page.getByText("On hold").waitFor();
  await press(page, "Sign out");
  await page.getByRole("heading", { name: "Sign in" }).waitFor();
  expect(await page.context().cookies()).toEqual([]);
});

test("a live update keeps the focus, the caret and half-typed text", async () => {
  const remote = await shop().registerWith(service, { host: { writable: true } });
  const { page } = await open();
  // The poll never comes due, so only the stream can bring the update.
  await page.addInitScript(() => {
    const start = setTimeout;
    Date.now = () => 0;
    window.setTimeout = (task, delayMs) => (delayMs < 30_000 ? start(task, delayMs) : 0);
  });
  await signIn(page, service.token, `${pageOf(remote)}/board`);
  await page.getByText("New card").press("Enter");
  await page.keyboard.press("Tab");
  await page.keyboard.type("Gift crds");
  for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowLeft");

  await service.post(`${remote.path}/cards`, { title: "From elsewhere" });
  await page.getByText("From elsewhere").waitFor();
  await page.keyboard.type("a");
  await page.keyboard.press("Enter");
  await page.locator("#backlog").getByText("Gift cards").waitFor();

  await page.getByLabel("Move card 12").click();
  await press(page, "Review");
  await page.locator("#review").getByText("Gift cards").waitFor();
});

test("a plan that is replaced while it is read stays on the page, and its approval is refused", async () => {
  const remote = await shop().registerWith(service);
  const session = `${remote.path}/sessions/s`;
  await service.put(`${session}/pending`, { text: "Rename a field." });
  const { page, errors } = await open();
  await signIn(page, service.token, `${pageOf(remote)}/plans/s`);
  await page.getByLabel("Comment").fill("Fine by me");

  await service.put(`${session}/pending`, { text: "Drop the table." });
  await page.getByText("This plan was replaced").waitFor();
  expect(await page.locator(".plan").textContent()).toBe("Rename a field.");
  await press(page, "Approve");
  await page.getByText("Drop the table.").waitFor();
  expect(await page.getByLabel("Comment").inputValue()).toBe("Fine by me");
  expect((await service.get(`${session}/plans`)).body.plans).toEqual([]);
  expect(errors.splice(0)).toEqual([expect.stringContaining("409")]);
  await expectAccessible(page);
});

test("long work shows its progress, and then its result", async () => {
  let release = () => {};
  const gate = new Promise((resolve) => {
    release = resolve;
  });
  // The refs are listed at once, and the history waits.
  const wrap = (handler) => async (request, response) => {
    if (Number(request.headers["content-length"]) > 300) await gate;
    handler(request, response);
  };
  const remote = await shop().registerWith(service, { host: { wrap } });
  const { page } = await open();
  await signIn(page, service.token, pageOf(remote));
  await page.getByRole("progressbar").waitFor();
  await expectAccessible(page);
  release();
  await page.getByRole("heading", { name: "Conflict matrix" }).waitFor();
  expect(await page.title()).toMatch(/^Portfolio/);
});

test("with 128 branches, each conflict has its cell, and a search narrows the page to one branch", async () => {
  const remote = await crowd(128, { files: 100 }).registerWith(service);
  const { pairs } = await remote.report();
  const { page } = await open();
  await signIn(page, service.token, pageOf(remote));
  await shown(page, "Conflict matrix");
  const cells = await page
    .locator(".matrix td a")
    .evaluateAll((links) => links.map(({ title }) => title.split(" ", 3).sort().join(" ")));
  expect(pairs.length).toBeGreaterThan(50);
  expect(cells.sort()).toEqual(pairs.map(({ left, right }) => [left, "and", right].sort().join(" ")).sort());

  const { left } = pairs[0];
  await page.getByRole("searchbox").fill(left);
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "Reset" }).waitFor();
  expect(await page.locator("#conflicts li").count()).toBe(
    pairs.filter((pair) => [pair.left, pair.right].includes(left)).length,
  );
});

test("every page of an empty repository says what to do next", async () => {
  const remote = await TestRepository.of({ main: { "a.txt": "" } }).registerWith(service);
  const { page } = await open();
  await signIn(page, service.token);
  const advice = {
    "": "Push a branch",
    board: "Choose New card",
    phases: "make a card that lists",
    plans: "on a card",
    checkpoints: "List the branches",
    inbox: "Run a phase",
  };
  for (const [path, words] of Object.entries(advice)) {
    await page.goto(`${pageOf(remote)}/${path}`);
    await page.getByText(words).waitFor();
    await expectAccessible(page);
  }
});

test("a halt, a failed delivery and an outage are each shown, with what puts them right", async () => {
  const chat = await listen((_, response, count) => response.writeHead(count === 1 ? 404 : 200).end());
  const long = `agents/${"very-long-".repeat(12)}name`;
  let down = false;
  const wrap = (handler) => (request, response) =>
    down ? response.writeHead(503).end() : handler(request, response);
  const repo = await BoardRepo.open(service, boardOf(2), {
    host: { wrap },
    chat: [{ kind: "slack", url: chat.url }],
    compaction: { branches: ["agents/*"], trigger: "every_n_commits", n: 2 },
  });
  repo.repository.commit(long, { "notes.txt": "x".repeat(500), "run.sh": "true\n" }, { from: "main" });
  repo.repository.commit("main", { "notes.txt": "two\n" });
  await repo.run({ actor: "dana" });
  await repo.work({ files: null, exitCode: 1, output: "3 tests fail" });
  await expect
    .poll(async () => (await repo.get("deliveries")).deliveries[0]?.state, { timeout: 60_000 })
    .toBe("failed");
  const { page, errors } = await open();

  await signIn(page, service.token, `${pageOf(repo.remote)}/inbox`);
  await shown(page, "Deliveries to chat");
  await press(page, "Retry");
  await expect.poll(() => chat.calls.length, { timeout: 60_000 }).toBe(2);
  await page.getByRole("link", { name: "phase 10: halted at 1" }).click();
  await page.getByText("Halted at card 1.").waitFor();
  await expectAccessible(page);
  await press(page, "Take over and run");
  await page.getByText("Waiting for a runner", { exact: true }).waitFor();
  expect(await repo.get("phases/10")).toMatchObject({ state: "running", assignee: "admin" });
  await tab(page, "Checkpoints");
  await page.getByText("Every 2 commits").waitFor();
  await expectAccessible(page);
  await tab(page, "Portfolio");
  await shown(page, "Conflict matrix");
  await page.getByRole("link", { name: `main and ${long} conflict in text` }).click();
  await page.getByText("Shell source is not read").waitFor();
  await shown(page, "notes.txt");

  expect(errors).toEqual([]);
  down = true;
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await page.getByRole("status").getByText("Out of date").waitFor();
  expect(await page.locator("mark").count()).toBe(2);
  await tab(page, "Portfolio");
  await shown(page, "Correct its settings");
  expect(errors.splice(0).filter((error) => !error.includes("502"))).toEqual([]);
});
