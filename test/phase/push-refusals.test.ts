/** A git host that refuses a push in a forge's own words. */
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { pushRemedy } from "../../src/repo/push-remedy.ts";
import { BoardRepo, boardOf, PHASE_BRANCH } from "../support/board-repo.ts";
import { onPush } from "../support/git-host.ts";
import { useService } from "../support/service.ts";

const service = useService();
const NO_SCOPE =
  "refusing to allow a Personal Access Token to create or update workflow `.github/workflows/ci.yml` without `workflow` scope";

test.each([
  [
    "refusing to allow a GitHub App to create or update workflow `a.yml` without `workflows` permission",
    "Workflows",
  ],
  ["GH013: Repository rule violations found. Commits must have verified signatures.", "Exempt phase/**"],
  ["GitLab: Commit must be signed with a GPG key", "Exempt phase/**"],
  ["pre-receive hook declined: No file may be over 1 MB.", "Meet the rule that the host names"],
  ["protected branch hook declined", "Let the token push to phase/**"],
])("the remedy for %j names %s", (reason, remedy) => {
  expect(pushRemedy({ branch: PHASE_BRANCH, reason, purpose: "advance" })).toContain(remedy);
});

test("a merge that GitHub refuses for its workflow file asks for the scope", async () => {
  const packet = (line) => (line.length + 4).toString(16).padStart(4, "0") + line;
  const report = `${packet("unpack ok\n")}${packet(`ng refs/heads/${PHASE_BRANCH} ${NO_SCOPE}\n`)}0000`;
  let isRefusing = false;
  const wrap = onPush(async (request, response) => {
    if (!isRefusing) return true;
    const hasSideBand = (await text(request)).includes("side-band");
    response.setHeader("Content-Type", "application/x-git-receive-pack-result");
    response.end(hasSideBand ? `${packet(`\x01${report}`)}0000` : report);
    return false;
  });
  const repo = await BoardRepo.open(service, boardOf(1), { host: { wrap } });
  await repo.run();
  isRefusing = true;
  repo.repository.commit("main", { ".github/workflows/ci.yml": "on: push\n" });
  expect((await repo.beat()).trouble.detail).toMatch(/ci\.yml.*Give the token the workflow scope/);
});
