import { expect, test } from "vitest";
import { pageDigest } from "../../src/features/backup/format.ts";
import { BoardRepo } from "../support/board-repo.ts";
import { succeeded, useService } from "../support/service.ts";
import { answersOf, buildHistory, exportAll } from "../support/stored-state.ts";

const [old, fresh] = [useService(), useService()];

test("a repository moves whole to a service with another key, and its phase carries on", async () => {
  const { repo, chat, token } = await buildHistory(old);
  const { path } = repo.remote;
  const [before, [page]] = [await answersOf(old, path, token), await exportAll(old, path, true)];
  await old.delete(path);
  expect(succeeded(await fresh.post(`${path}/import`, page))).toEqual({ done: true, missingSecrets: [] });
  expect(await answersOf(fresh, path, token)).toEqual(before);
  const [again] = await exportAll(fresh, path, true);
  expect([again.state.yard, again.state.heartbeat, again.registration.settings]).toEqual([
    page.state.yard,
    page.state.heartbeat,
    page.registration.settings,
  ]);

  repo.service = fresh;
  expect([(await repo.beat()).state, (await repo.claim()).card.number]).toEqual(["halted", "3"]);
  const calls = chat.calls.length;
  await repo.post("deliveries/1/retry");
  await expect.poll(() => chat.calls.length, { timeout: 30_000 }).toBe(calls + 1);
  expect(succeeded(await fresh.get(`${path}/inbox`))).toEqual(before.inbox);
});

test("without secrets it holds none, and the import names those to put back", async () => {
  const repo = await BoardRepo.open(old, {}, { token: "git-secret", forge: { secret: "forge-secret" } });
  const { path } = repo.remote;
  await old.patch(path, { chat: [{ kind: "slack", url: `${repo.remote.url}/chat-secret` }] });
  const [page] = await exportAll(old, path);
  expect(JSON.stringify(page)).not.toContain("-secret");
  expect(succeeded(await fresh.post(`${path}/import`, page)).missingSecrets).toEqual([
    "token",
    "forge.secret",
    "chat[0]",
  ]);
});

test("a large state goes in pages, in order, and shows only with the last", async () => {
  const repo = await BoardRepo.open(old, {});
  const { path } = repo.remote;
  const append = (n) =>
    repo.post(`sessions/s${n % 2}/plans`, {
      text: `${n} ${"€".repeat(80_000)}`.padEnd(100_000, '"'),
      verdict: "approved",
    });
  for (let n = 0; n < 30; n++) await append(n);
  await old.post("/v1/tick", {});
  const pages = await exportAll(old, path);
  expect(pages).toHaveLength(3);
  const send = (index) => fresh.post(`${path}/import`, pages[index]);
  expect((await send(1)).problem.code).toBe("import_out_of_order");
  for (const index of [0, 1, 1]) expect(succeeded(await send(index)).done).toBe(false);
  expect((await fresh.get(path)).status).toBe(404);
  succeeded(await send(2));
  for (const route of ["sessions/s0/plans", "sessions/s1/plans"])
    expect((await fresh.get(`${path}/${route}`)).text === (await old.get(`${path}/${route}`)).text).toBe(
      true,
    );

  await append(30);
  expect((await old.get(`${path}/export?cursor=${pages[0].cursor}`)).problem.code).toBe("export_outdated");
});

test("a page that is changed, misplaced or from a newer release is refused, and leaves nothing", async () => {
  const repo = await BoardRepo.open(old, {});
  const { path } = repo.remote;
  await repo.post("sessions/s/plans", { text: "Kept.", verdict: "rejected" });
  const [page] = await exportAll(old, path);
  const resealed = (runStoreShare) => {
    const state = { ...page.state, yard: { ...page.state.yard, ...runStoreShare } };
    return { ...page, state, digest: pageDigest(page.repository, state, true) };
  };
  const { registration } = page;
  for (const [service, to, sent, words] of [
    [old, path, page, "DELETE it first"],
    [fresh, "/v1/repos/other/name", page, "Import it under the same"],
    [
      fresh,
      path,
      JSON.parse(JSON.stringify(page).replace("Kept.", "Edited.")),
      "changed after it was exported",
    ],
    [fresh, path, resealed({ version: 999 }), "newer release"],
    [fresh, path, resealed({ slices: [{ table: "nowhere", columns: ["a"], rows: [[1]] }] }), "do not fit"],
    [
      fresh,
      path,
      {
        ...page,
        registration: {
          ...registration,
          settings: { ...registration.settings, chat: [{ kind: "ntfy", url: "http://127.0.0.1:0/" }] },
        },
      },
      "its topic",
    ],
  ])
    expect((await service.post(`${to}/import`, sent)).problem.detail).toContain(words);
  await fresh.put(path, { url: repo.remote.url });
  expect(succeeded(await fresh.get(`${path}/sessions`)).sessions).toEqual([]);
});
