/** What a phase takes as evidence that a card was tested. */
import { expect, test } from "vitest";
import { BoardRepo, boardOf } from "../support/board-repo.ts";
import { startForge } from "../support/forge.ts";
import { useService } from "../support/service.ts";

const service = useService();
const run = (conclusion, suite = 1) => ({ name: "test", status: "completed", conclusion, suite });
const PREVIEW = [{ context: "preview", state: "success" }];

/** Has the one card done. `card` and `base` hold the `checks` and `statuses` of those commits. */
async function workWith(kind, { card, base = {}, required = [], settings }) {
  const forge = Object.assign(await startForge(kind), { required });
  const repo = await BoardRepo.open(service, boardOf(1), { ...forge.settings, ...settings });
  const report = (branch, { checks, statuses }) => {
    forge.checks[repo.repository.sha(branch)] = checks;
    forge.statuses[repo.repository.sha(branch)] = statuses;
  };
  report("main", base);
  await repo.run();
  return { repo, report, phase: await repo.work({ before: ({ branch }) => report(branch, card) }) };
}

test("a card waits for the check that the forge requires, and its cancelled twin does not halt it", async () => {
  const { repo, report, phase } = await workWith("github", {
    required: ["test"],
    card: { statuses: PREVIEW },
  });
  expect(phase.members).toMatchObject([{ state: "waiting", why: "waiting for test" }]);
  report("task/1-card", { checks: [run("success"), run("cancelled", 2)] });
  expect(await repo.beat()).toMatchObject({ state: "finished", redChecks: [] });
});

test("a bot's status does not stand for the tests that the base has", async () => {
  const base = { checks: [run("success")], statuses: PREVIEW };
  const { phase } = await workWith("github", { base, card: { statuses: PREVIEW } });
  expect(phase.haltedWhy).toContain(
    "it has only preview, and nothing from the CI that tests main. Add phase/**",
  );
});

test("a skipped job alone is logged as unchecked", async () => {
  const { phase } = await workWith("github", { card: { checks: [run("skipped")] } });
  expect(phase.log.join("\n")).toContain("unchecked");
});

test.each([
  ["the base is tested", { base: { checks: [{ status: "success" }] } }, "though it tests main"],
  ["GitLab requires it", { required: ["pipeline"] }, "which must pass"],
  [
    "the settings require it",
    { settings: { checks: { graceSeconds: 0, required: ["pipeline"] } } },
    "which must pass",
  ],
])("a skipped pipeline halts the phase where %s", async (_, situation, why) => {
  const { phase } = await workWith("gitlab", { ...situation, card: { checks: [{ status: "skipped" }] } });
  expect(phase.haltedWhy).toContain(`CI skipped pipeline, ${why}. Push a commit`);
});
