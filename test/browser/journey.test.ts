/** A team's first day, from an empty service, at a phone's width and by keyboard. Only the runner has a terminal. */
import { expect, test } from "vitest";
import { startGitHost } from "../support/git-host.ts";
import { listen } from "../support/listener.ts";
import { TestRepository } from "../support/repository.ts";
import { startRunner } from "../support/runner.ts";
import { useService } from "../support/service.ts";
import { expectAccessible, signIn, useBrowser } from "./browser.ts";

const PHONE = { width: 375, height: 740 };
const AGENT = `prompt=$(cat)
if [ "$BRANCHYARD_MODE" = plan ]; then printf '1. Add a **gift card** <img src=/x> ![a](/y)\\n'; exit; fi
case "$BRANCHYARD_CARD $prompt" in 2*"in euros"*|1*) echo done > $BRANCHYARD_CARD.txt;; *) echo "Which currency?"; exit 1;; esac`;

const service = useService({ publicUrl: "https://branchyard.invalid" });
const open = useBrowser(service);

/** Ways to use a page with no pointer. */
function byKeyboard(page) {
  const press = (role, name, within = page) =>
    within
      .getByRole(role, { name, exact: typeof name === "string" })
      .first()
      .press("Enter");
  return {
    follow: (name) => press("link", name),
    press: (name, within) => press("button", name, within),
    unfold: (text) => page.locator("summary", { hasText: text }).first().press("Enter"),
    type: (label, text, within = page) => within.getByLabel(label).first().fill(text),
    /** Walks on from the focus, as the Tab key does, until a button has it. */
    async tabTo(name) {
      const focused = page.getByRole("button", { name }).and(page.locator(":focus"));
      for (let steps = 0; steps < 10 && (await focused.count()) === 0; steps++)
        await page.keyboard.press("Tab");
      expect(await focused.count()).toBe(1);
    },
    async see(text) {
      await page.getByText(text).first().waitFor();
    },
    async check() {
      await expectAccessible(page);
      await page.setViewportSize(PHONE);
    },
  };
}

test("a person adds a repository and chat, writes cards, approves a plan, mends a halt, and lands a train", {
  timeout: 600_000,
}, async () => {
  const repository = TestRepository.of({
    main: { "a.txt": "a\n" },
    one: { "one.txt": "1\n" },
    two: { "two.txt": "2\n" },
  });
  const [host, chat] = [await startGitHost(repository.git.path, { writable: true }), await listen()];
  const { page, errors } = await open({ viewport: PHONE });
  const { follow, press, tabTo, unfold, type, see, check } = byKeyboard(page);
  const section = (id) => page.locator(`#${id}`);
  await signIn(page, service.token);
  await type("Clone URL", host.url);
  await type("Name", "acme/shop");
  await tabTo("Add repository");
  await page.keyboard.press("Enter");

  await follow("Settings");
  await type("checks.graceSeconds", "soon");
  await press("Save checks");
  await section("checks").getByText("checks.graceSeconds must be a number").waitFor();
  expect(errors.splice(0)).toEqual([expect.stringContaining("422")]);
  await check();
  await type("checks.graceSeconds", "0");
  await press("Save checks");
  await see("The settings are saved");
  await page.getByLabel("chat.kind").selectOption("webhook");
  await type("chat.url", `${chat.url}/secret-path`);
  await press("Add the target");
  await see("To webhook");
  await press("Test the forge and chat");
  await see("The webhook target took a test message");
  expect(await page.content()).not.toContain("secret-path");
  await type("Who acts with it", "runner");
  await page.getByLabel("Scope").selectOption("runner");
  await press("Make the token");
  const token = await page.locator(".token").textContent();
  await startRunner(service, "", ["--command", AGENT], { BRANCHYARD_TOKEN: token });

  await follow("Board");
  const cards = [
    ["Gift cards", "**Plan:** required\n\nSell them online."],
    ["Prices", "Show prices."],
    ["Launch", "", "1, 2"],
  ];
  for (const [index, [title, text, members = ""]] of cards.entries()) {
    await unfold("New card");
    await type("Title", title);
    await type("What is to be done", text);
    await type(/^Cards in order/, members);
    await page.getByLabel("Stage").selectOption(members ? "in-progress" : "to-do");
    await press("Commit the card");
    await see(`Card ${index + 1} is made`);
  }
  await follow("Launch");
  await press(/^Run/);
  await follow("Read the plan for card 1");
  await page.getByRole("heading", { name: "Gift cards" }).waitFor();
  await see("Sell them online.");
  expect([await page.locator(".plan strong").textContent(), await page.locator("main img").count()]).toEqual([
    "gift card",
    0,
  ]);
  await check();

  // The sign-in ends while the comment is being typed.
  await type("Comment", "Mind the tax.");
  await page.context().clearCookies();
  await press("Approve");
  await see("Mind the tax.");
  await check();
  await type("Token", service.token);
  await press("Send it again");
  await see("The plan is approved");
  await see("Mind the tax.");
  expect(errors.splice(0)).toEqual([expect.stringContaining("401")]);

  const linkOf = (kind) =>
    chat.calls
      .map(({ raw }) => raw)
      .find((raw) => raw.includes(kind))
      ?.match(/https:\/\/branchyard\.invalid([^"]+)/)[1];
  await expect.poll(() => linkOf("halt"), { timeout: 120_000 }).toBe("/ui/acme/shop/phases/3");
  await page.goto(linkOf("halt"));
  await see("Halted at card 2");
  await unfold("Hold");
  await see("No agent is at work");
  await check();
  await follow(/Read the report and output of card 2/);
  await see("Which currency?");
  await page.goBack();
  await follow("Prices");
  await unfold("Edit the card");
  await type(
    "Text",
    (await page.getByLabel("Text").inputValue()).replace("Show prices.", "Show prices in euros."),
  );
  await press("Commit the change");
  await see("The card is saved");
  await press(/^Retry/);
  await see("Needs review");

  await follow("Portfolio");
  await press(/^Queue/, section("land"));
  await see("Testing");
  const [train] = (await service.get("/v1/repos/acme/shop/trains")).body.trains;
  await service.post(
    `/v1/repos/acme/shop/checks/${train.headSha}`,
    { name: "ci", state: "success" },
    { token },
  );
  await page.getByRole("button", { name: /^Land train/ }).waitFor();
  await follow("Branchyard");
  await see(/^Train 1, with/);
  await check();
  await follow(/^Train 1, with/);
  await check();
  await press(/^Land train/);
  await see("has landed");
  expect(repository.git.lines(["ls-tree", "--name-only", "main"])).toEqual(
    expect.arrayContaining(["one.txt", "two.txt"]),
  );

  await follow("Settings");
  await type("Its name", "acme/shop");
  await press("Remove acme/shop");
  await see("No repository yet");
  await follow("Team tokens");
  await check();
});
