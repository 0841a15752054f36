/** Real Chromium, in which every page that a test looks at must be free of errors and of axe's violations. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";

const COMMANDS = ["chromium", "chromium-browser", "google-chrome"];

const WIDE = { width: 1360, height: 900 };
const NARROW = { width: 375, height: 740 };

function launchChromium() {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => COMMANDS.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM || onPath.find(existsSync);
  if (!executablePath) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to its path.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Returns a function that opens a tab with cookies of its own. */
export function useBrowser(service) {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());
  return async (options = {}) => {
    const context = await browser.newContext({ baseURL: service.url, viewport: WIDE, ...options });
    context.setDefaultTimeout(60_000);
    const page = await context.newPage();
    const errors = [];
    page.on(
      "console",
      (message) => ["error", "warning"].includes(message.type()) && errors.push(message.text()),
    );
    page.on("pageerror", (error) => errors.push(String(error)));
    onTestFinished(async () => {
      await context.close();
      expect(errors).toEqual([]);
    });
    return { page, errors };
  };
}

export async function signIn(page, token, path = "/") {
  await page.goto(path);
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Sign out" }).waitFor();
}

/** Checks for axe's violations and for horizontal overflow, on a narrow dark screen and on a wide light one. */
export async function expectAccessible(page) {
  await page.waitForLoadState();
  await page.evaluate(axe.source);
  for (const [viewport, colorScheme] of [
    [NARROW, "dark"],
    [WIDE, "light"],
  ]) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    const found = await page.evaluate(async () => {
      // Preloading would fetch the styles from a script, and no enabled rule needs them.
      const { violations } = await window.axe.run({ preload: false, resultTypes: ["violations"] });
      const { scrollWidth, clientWidth } = document.documentElement;
      return {
        violations: violations.map(({ id, nodes: [node] }) => `${id}: ${node.html} ${node.failureSummary}`),
        overflow: scrollWidth - clientWidth,
      };
    });
    expect(found, `${page.url()}, ${colorScheme}`).toEqual({ violations: [], overflow: 0 });
  }
}
