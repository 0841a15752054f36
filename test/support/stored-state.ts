/** For tests of backups and upgrades: fills every stored table of a repository, and reads the contents back. */
import { expect } from "vitest";
import { BoardRepo, boardOf } from "./board-repo.ts";
import { listen } from "./listener.ts";
import { succeeded } from "./service.ts";

const PATIENT = { timeout: 60_000 };
const ROUTES = [
  "tokens",
  "runs",
  "events?limit=1000",
  "inbox",
  "deliveries",
  "sessions",
  "sessions/notes/plans",
  "queue",
  "trains",
];

/** Builds a repository whose phase is halted at card 2, with a run of card 3 queued and a chat target that refuses everything. */
export async function buildHistory(service) {
  const chat = await listen((_, response) => response.writeHead(404).end());
  const repo = await BoardRepo.open(service, boardOf(3, { 10: "**Parallel:** 2\n" }), {
    token: "git-secret",
    chat: [{ kind: "webhook", url: `${chat.url}/chat-secret` }],
    checks: { required: ["ci"] },
  });
  const { token } = await service.issueToken(repo.remote.path, "write");
  await repo.run();
  await repo.work({ before: ({ branch }) => repo.check(branch, "success") });
  await repo.work({
    exitCode: 1,
    output: "Ünlucky \u{1f4a5}",
    async before({ id }) {
      await repo.post(`runs/${id}/log`, { offset: 0, text: "Trying.\n" });
      await repo.post(`runs/${id}/finish`, {
        exitCode: 1,
        output: "Ünlucky \u{1f4a5}",
        usage: { usd: 0.25 },
      });
    },
  });
  const headSha = repo.repository.commit("rider", { "rider.txt": "\n" }, { from: "main" });
  await repo.post("queue", { branches: [{ name: "rider", headSha }] });
  await service.post("/v1/tick", {});
  await service.delete(`${repo.remote.path}/queue/rider`);
  await service.post("/v1/tick", {});
  repo.repository.delete("rider");
  await service.post("/v1/tokens", {
    name: "team",
    scope: "read",
    repositories: [repo.remote.path.replace("/v1/repos/", "")],
  });
  await repo.post("sessions/notes/plans", { text: "First.", verdict: "rejected", comment: "No." });
  await service.put(`${repo.remote.path}/sessions/notes/pending`, { text: "Second." });
  await repo.remote.report();
  await service.patch(repo.remote.path, { heartbeat: { enabled: true } });
  await expect
    .poll(async () => (await repo.post("heartbeat/run", { force: true })).outcome, PATIENT)
    .toBe("findings");
  await service.patch(repo.remote.path, { heartbeat: { enabled: false } });
  await service.post("/v1/tick", {});
  await expect
    .poll(
      async () => (await repo.get("deliveries")).deliveries.every(({ state }) => state === "failed"),
      PATIENT,
    )
    .toBe(true);
  return { repo, chat, token };
}

/** Returns the answers of the routes that show stored state and need no git host. */
export async function answersOf(service, path, token) {
  const answers = {};
  for (const route of ROUTES)
    answers[route] = succeeded(await service.get(`${path}/${route}`, route === "tokens" ? {} : { token }));
  // The day's spend is left out, since a fixture is read on another day.
  delete answers.runs.today;
  const { lastOutcome, lastRunAt } = succeeded(await service.get(`${path}/heartbeat`));
  return { ...answers, heartbeat: { lastOutcome, lastRunAt } };
}

/** Returns every page of the repository's export. */
export async function exportAll(service, path, secrets = false) {
  const pages = [];
  do
    pages.push(
      succeeded(await service.get(`${path}/export?secrets=${secrets}&cursor=${pages.at(-1)?.cursor ?? ""}`)),
    );
  while (pages.at(-1).cursor);
  return pages;
}
