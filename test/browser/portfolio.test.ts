import { expect, test } from "vitest";
import { lines, TestRepository } from "../support/repository.ts";
import { crowd } from "../support/sample-repositories.ts";
import { useService } from "../support/service.ts";
import { expectAccessible, signIn, useBrowser } from "./browser.ts";

const service = useService();
const open = useBrowser(service);

const edit = (edits) => ({ "a.txt": lines(edits) });
const namesIn = (page, id) => page.locator(`#${id} a.name`).allTextContents();
const follow = (page, name) => page.getByRole("link", { name, exact: true }).click();

function shop() {
  return TestRepository.of({
    main: edit(),
    one: edit({ 1: "one" }),
    two: edit({ 1: "two" }),
    old: edit({ 1: "old", 20: "old" }),
    "pr/123": { "run.sh": "true\n" },
    "pr/1234": { "b.txt": "b" },
    done: edit({ 20: "main" }),
    later: edit({ 20: "main" }),
  });
}

async function visit(repository, { query = "", host, viewport } = {}) {
  const { path } = await repository.registerWith(service, { host });
  const tab = await open(viewport && { viewport });
  const home = path.replace("/v1/repos", "/ui");
  await signIn(tab.page, service.token, home + query);
  await tab.page.getByRole("heading", { name: "Portfolio" }).waitFor();
  return { ...tab, home };
}

test("a preference is offered only where it acts, names what it overturns, and outlives its winner", async () => {
  const repository = shop();
  const { page, home } = await visit(repository);
  expect(await namesIn(page, "update")).toEqual(["old"]);
  await page.locator("#land").getByText("Shell source is not read").waitFor();
  await expectAccessible(page);
  for (const pair of ["left=main&right=old", "left=old&right=one"]) {
    await page.goto(`${home}/conflict?${pair}`);
    await page.getByText("git merge origin/main").waitFor();
    expect(await page.getByRole("link", { name: "Prefer" }).count()).toBe(0);
  }

  await page.goto(home);
  await follow(page, "Prefer two");
  await follow(page, "Prefer one instead of two");
  await page.getByText("with a preference for one.").waitFor();
  expect(await namesIn(page, "land")).toEqual(["one", "pr/123", "pr/1234"]);

  repository.commit("main", edit({ 1: "one", 20: "main" }), { merge: "one" });
  repository.delete("one");
  await page.goto(`${page.url()}&prefer=old`);
  await page.getByText("for one has no effect. The remote has no such branch.").waitFor();
  await page.getByText("for old has no effect. It conflicts with main").waitFor();
  await expectAccessible(page);
});

test("a search finds numbers and landed branches, and can be repeated after a link within the page", async () => {
  const { page } = await visit(shop());
  const search = async (text, words) => {
    await page.getByRole("searchbox").fill(text);
    await page.keyboard.press("Enter");
    await page.getByText(words).waitFor();
    return page.locator("[data-news] a.name").allTextContents();
  };
  expect(await search("done", "It has landed")).toEqual(["done"]);
  expect(await search("#12", "No branch was found")).toEqual([]);
  expect(await search("#123", "found for “#123”")).toEqual(["pr/123"]);
  await page.locator(".totals a").first().click();
  await search("#123", "found for “#123”");
  expect(await search("old", "git switch old")).toEqual(["old"]);
});

test("what is new since the last visit is marked, and a failing host says why", async () => {
  let down = false;
  const wrap = (handler) => (request, response) =>
    down ? response.writeHead(403).end() : handler(request, response);
  const repository = shop();
  const { page, errors } = await visit(repository, { host: { wrap } });
  const refresh = () => page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await page.waitForFunction(() => localStorage.length > 0);
  repository.commit("rival", { "b.txt": "rival" }, { from: "main" });
  await refresh();
  await page.getByText("2 branches are new or have changed").waitFor();
  await page.reload();
  await page.getByText("2 branches are new or have changed").waitFor();
  expect((await page.locator(".new a.name").allTextContents()).sort()).toEqual(["pr/1234", "rival"]);
  await page.getByRole("button", { name: "Mark as seen" }).click();
  expect(await page.locator(".news:visible, #news:visible").count()).toBe(0);

  down = true;
  await refresh();
  await page.locator("#failure").getByText("403").waitFor();
  expect(await namesIn(page, "update")).toEqual(["old"]);
  down = false;
  await refresh();
  await page.locator("#failure").waitFor({ state: "detached" });
  expect(errors.splice(0).filter((error) => !error.includes("502"))).toEqual([]);
});

test("a phone shows every cell of the matrix", async () => {
  const { page } = await visit(crowd(16, { files: 3 }), { viewport: { width: 375, height: 740 } });
  const matrices = page.locator(".matrices");
  expect(await matrices.locator("td:visible").count()).toBe((17 * 16) / 2);
  expect(
    await matrices.evaluate((box) => [
      box.scrollWidth - box.clientWidth,
      box.scrollHeight - box.clientHeight,
    ]),
  ).toEqual([0, 0]);
});
