/** What a phase costs the outside: requests to the forge in one pass, and pushes to the board's branch. */
import { expect, test } from "vitest";
import { BoardRepo, boardOf, card, PHASE_BRANCH, PHASE_FILE } from "../support/board-repo.ts";
import { startForge } from "../support/forge.ts";
import { useService } from "../support/service.ts";

const service = useService();
/** Cloudflare's free plan refuses the outside requests of an invocation after this many. */
const SUBREQUESTS_MAX = 50;

const NUMBERS = Array.from({ length: 30 }, (_, index) => 11 + index);

/** Returns a phase of 30 cards in review, whose branches follow one another and have each passed a check. */
async function longPhase(logEntries = []) {
  const forge = await startForge("github");
  const files = Object.fromEntries(NUMBERS.map((number) => [`tasks/review/${number}-card.md`, card(number)]));
  const log = logEntries.map((entry) => `- 2026-01-01 09:00 · ${entry}\n`).join("");
  const list = NUMBERS.map((number) => `- ${number}\n`).join("");
  files[PHASE_FILE] = `${boardOf(0)[PHASE_FILE]}${list}\n## Phase log\n\n${log}`;
  const repo = await BoardRepo.open(service, files, forge.settings);
  let from = "main";
  for (const number of NUMBERS) {
    from = repo.repository.commit(`task/${number}-card`, { [`${number}.txt`]: "" }, { from });
    forge.checks[from] = [{ name: `ci ${number}`, status: "completed", conclusion: "success" }];
  }
  forge.requests.length = 0;
  return { forge, repo };
}

test("a pass over 30 cards that wait to be merged stays within the free plan's requests", async () => {
  const { forge, repo } = await longPhase();
  const phase = await repo.run();
  expect(forge.requests.length).toBeLessThanOrEqual(SUBREQUESTS_MAX);
  expect(phase).toMatchObject({
    trouble: null,
    log: expect.arrayContaining([`11 merged into ${PHASE_BRANCH}`]),
  });
  await repo.post("phases/10/hold");
});

test("the pull request of 30 cards is written over several passes, which follow one another unasked", async () => {
  const merges = NUMBERS.map((number) => `${number} merged into ${PHASE_BRANCH}`);
  const { forge, repo } = await longPhase([...merges, "every card merged — opening the phase PR"]);
  repo.git.run(["branch", PHASE_BRANCH, "task/40-card"]);
  expect((await repo.beat()).trouble).toBe(null);
  expect(forge.requests.length).toBeLessThanOrEqual(SUBREQUESTS_MAX);
  await expect.poll(() => forge.into("main"), { timeout: 60_000 }).toHaveLength(1);
  expect(forge.pulls[0].body.match(/Checks: `ci \d+` success/g)).toHaveLength(30);
});

test("a card costs the base two pushes, none of which switches CI off", async () => {
  const repo = await BoardRepo.open(service, boardOf(2));
  repo.git.run(["config", "core.logAllRefUpdates", "true"]);
  const pushes = () => repo.git.lines(["reflog", "--format=%gs", "main"]).filter((cause) => cause === "push");
  await repo.run();
  await repo.complete();
  repo.land();
  expect((await repo.beat()).status).toBe("landed");
  expect(pushes()).toHaveLength(2 * 2 + 3);
  const paths = repo.git.lines(["log", "--grep=^board: ", "--format=", "--name-only", "main"]);
  expect(paths.filter((path) => path && !path.startsWith("tasks/"))).toEqual([]);
  expect(repo.git.run(["log", "--format=%B", "main"])).not.toContain("skip");
});
