/** Each fixture is a state folder as one version of the schemas wrote it, with its git repository and its answers. */
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import * as MIGRATIONS from "../../durable/stores/migrations.ts";
import { sha256 } from "../../src/util/hash.ts";
import { startGitHost } from "../support/git-host.ts";
import { TestRepository } from "../support/repository.ts";
import { lastingService, succeeded, TestService } from "../support/service.ts";
import { answersOf, buildHistory, exportAll } from "../support/stored-state.ts";

const FOLDER = fileURLToPath(new URL("fixtures", import.meta.url));
/** Nothing can listen there, so a fixture calls nobody until it is given a git host. */
const NOWHERE = "http://127.0.0.1:0";
const NAMES = readdirSync(FOLDER).filter((name) => name.endsWith(".tar.gz"));
const STEPS = Object.fromEntries(
  Object.entries(MIGRATIONS).map(([name, steps]) => [
    name,
    steps.map((sql) => sha256(sql.replace(/\s+/g, ""))),
  ]),
);

function unpack(name) {
  const { path } = scratchFolder("fixture");
  execFileSync("tar", ["-xzf", join(FOLDER, name), "-C", path]);
  return { folder: path, ...JSON.parse(readFileSync(join(path, "known.json"), "utf8")) };
}

async function started(options) {
  const service = await new TestService(options).start();
  onTestFinished(() => service.stop());
  return service;
}

test("each version of each schema has a fixture, and no step was edited since", () => {
  const stored = NAMES.map((name) => unpack(name).steps);
  for (const [name, steps] of Object.entries(STEPS)) {
    const versions = new Set(stored.flatMap((each) => each[name]?.join() ?? []));
    expect(versions, name).toEqual(new Set(steps.map((_, index) => steps.slice(0, index + 1).join())));
  }
});

test.each(NAMES)("%s opens whole, and its phase carries on", async (name) => {
  const { folder, path, token, answers, pages = [] } = unpack(name);
  const service = await started({ data: folder });
  expect(await answersOf(service, path, token)).toMatchObject(answers);
  expect(succeeded(await service.get("/v1/repos")).repos).toEqual([
    { repository: path.slice("/v1/repos/".length) },
  ]);
  expect((await exportAll(service, path, true)).at(-1).registration.settings.token).toBe("git-secret");

  const { git } = new TestRepository();
  git.run(["fetch", "--quiet", "--update-head-ok", join(folder, "git.bundle"), "refs/heads/*:refs/heads/*"]);
  const host = await startGitHost(git.path, { writable: true });
  succeeded(await service.patch(path, { url: host.url, token: null, chat: [] }));
  expect(succeeded(await service.get(`${path}/report`)).branches).toHaveLength(4);
  expect(succeeded(await service.post(`${path}/phases/10/run`, {})).members).toMatchObject([
    { state: "merged" },
    { state: "running" },
    { state: "running" },
  ]);
  expect(succeeded(await service.post(`${path}/runs/claim`, { runner: "test" })).id).toBe(
    answers.runs.runs[0].id,
  );
  const { entries } = succeeded(await service.get(`${path}/inbox`));
  expect(entries.filter(({ kind }) => kind === "halt")).toMatchObject([{ closedAt: expect.any(String) }]);

  if (pages.length === 0) return;
  await service.delete(path);
  for (const page of pages) succeeded(await service.post(`${path}/import`, page));
  expect(await answersOf(service, path, token)).toMatchObject(answers);
});

test.runIf(process.env.WRITE_FIXTURE)("a new fixture is written", async () => {
  const { service, data } = await lastingService();
  const { repo, token } = await buildHistory(service);
  const { path } = repo.remote;
  succeeded(
    await service.patch(path, {
      url: `${NOWHERE}/shop.git`,
      token: "git-secret",
      chat: [{ kind: "webhook", url: NOWHERE }],
    }),
  );
  const known = {
    steps: STEPS,
    path,
    token,
    answers: await answersOf(service, path, token),
    pages: await exportAll(service, path, true),
  };
  await service.stop();
  writeFileSync(join(data, "known.json"), JSON.stringify(known));
  repo.git.run(["bundle", "create", "--quiet", join(data, "git.bundle"), "--branches"]);
  const name = `${NAMES.length + 1}.tar.gz`;
  execFileSync("tar", ["-czf", join(FOLDER, name), "-C", data, "key", "objects", "git.bundle", "known.json"]);
  expect(unpack(name).answers).toEqual(known.answers);
});
