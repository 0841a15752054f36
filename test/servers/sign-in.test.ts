/** Sign-in through a real Gitea, in real Chromium. */
import { afterAll, beforeAll, expect, test } from "vitest";
import { expectAccessible, useBrowser } from "../browser/browser.ts";
import { freePort } from "../support/listener.ts";
import { TestRepository } from "../support/repository.ts";
import { TestService } from "../support/service.ts";
import { OWNER, PASSWORD, startGitea } from "./gitea.ts";

const service = new TestService();
const open = useBrowser(service);
const BOARD = "/ui/acme/shop/board";
let gitea: Awaited<ReturnType<typeof startGitea>>;

const grant = (name, permission) =>
  gitea.api("PUT", `/repos/${OWNER}/shop/collaborators/${name}`, { permission });

beforeAll(async () => {
  gitea = await startGitea();
  const port = await freePort();
  const app = await gitea.api("POST", "/user/applications/oauth2", {
    name: "Branchyard",
    confidential_client: true,
    redirect_uris: [`http://127.0.0.1:${port}/ui/signed-in`],
  });
  const vars = {
    BRANCHYARD_OAUTH_KIND: "gitea",
    BRANCHYARD_OAUTH_URL: gitea.url,
    BRANCHYARD_OAUTH_CLIENT_ID: app.client_id,
    BRANCHYARD_OAUTH_CLIENT_SECRET: app.client_secret,
  };
  await service.start({ port, vars });
  const { git } = TestRepository.of({ main: { "a.txt": "a\n" } });
  for (const name of ["shop", "public"]) {
    await gitea.api("POST", "/user/repos", { name, default_branch: "main", private: name === "shop" });
    const url = `${gitea.url}/${OWNER}/${name}.git`;
    git.run(["push", "--quiet", url.replace("://", `://bot:${gitea.token}@`), "main"]);
    await service.register({ url, token: gitea.token, forge: { kind: "gitea" } }, `acme/${name}`);
  }
  for (const name of ["reader", "writer", "stranger"]) gitea.addUser(name);
  await grant("reader", "read");
  await grant("writer", "write");
}, 300_000);

afterAll(async () => {
  await service.stop();
  await gitea?.stop();
});

/** Returns the tab at `path`, and the address with which Gitea sent it back. */
async function signInAs(name, path) {
  const { page, errors } = await open();
  await page.goto(path);
  await expectAccessible(page);
  await page.getByRole("link", { name: "Sign in with Gitea" }).click();
  await page.locator("#user_name").fill(name);
  await page.locator("#password").fill(PASSWORD);
  await page.keyboard.press("Enter");
  const answer = page.waitForRequest(/\/ui\/signed-in\?/);
  await page.locator("#authorize-app").click();
  await page.getByRole("button", { name: "Sign out" }).waitFor();
  /** Posts a form as the page would, whether or not it offers one. */
  const post = async (form, headers = { Origin: service.url }) =>
    (await page.request.post(BOARD, { form, headers, maxRedirects: 0 })).status();
  return { page, errors, post, answer: (await answer).url() };
}

const titles = async () =>
  (await service.get("/v1/repos/acme/shop/board")).body.cards.map(({ title }) => title);

test("a writer acts under their own name, until the forge takes their rights away", async () => {
  const { page, errors, post } = await signInAs("writer", BOARD);
  await page.getByText("New card", { exact: true }).click();
  await page.getByLabel("Title").fill("Gift cards");
  await page.getByRole("button", { name: "Commit the card" }).click();
  await page.getByText("Card 1 is made").waitFor();
  expect(await post({ do: "move", card: "1", to: "in-progress" })).toBe(303);
  expect((await service.get("/v1/repos/acme/shop/board")).body.cards).toMatchObject([{ assignee: "writer" }]);
  expect(await post({ do: "create", title: "Forged" }, { Origin: gitea.url })).toBe(403);
  expect((await page.request.get("/ui/tokens")).status()).toBe(403);

  await page.goto("about:blank");
  await gitea.api("DELETE", `/repos/${OWNER}/shop/collaborators/writer`);
  expect([await post({ do: "create", title: "Late" }), (await page.request.get(BOARD)).status()]).toEqual([
    403, 403,
  ]);
  expect([await titles(), errors]).toEqual([["Gift cards"], []]);
});

test("a reader sees, and cannot act", async () => {
  const { page, post } = await signInAs("reader", BOARD);
  await page.getByRole("heading", { name: "Board" }).waitFor();
  expect(await page.getByText("New card").count()).toBe(0);
  expect(await post({ do: "create", title: "By a reader" })).toBe(403);
  expect(await titles()).not.toContain("By a reader");
});

test("a stranger sees nothing, and a forged or replayed sign-in gets nothing", async () => {
  const { page, answer } = await signInAs("stranger", "/");
  await page.getByText("None of the registered repositories is open to you").waitFor();
  for (const path of [BOARD, "/ui/acme/public", "/ui/acme/none"])
    expect((await page.request.get(path)).status()).toBe(403);

  const { request } = (await open()).page;
  const refuses = async (url) => {
    expect((await request.get(url, { maxRedirects: 0 })).status()).toBe(401);
    expect(await (await request.get("/")).text()).toContain("<h1>Sign in");
  };
  const begin = async () =>
    new URL((await request.get("/ui/sign-in", { maxRedirects: 0 })).headers().location).searchParams.get(
      "state",
    );
  await refuses(answer);
  await begin();
  await refuses(answer);
  await refuses(answer.replace(/state=[^&]+/, `state=${await begin()}`));
  await refuses(`/ui/signed-in?code=forged&state=${await begin()}`);
  expect((await service.get("/v1/repos", { token: "byp.forged" })).status).toBe(401);
});
