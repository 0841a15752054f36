import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Git } from "../../bench/oracle/git.ts";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { lines, TestRepository } from "../support/repository.ts";

function start(...args) {
  return new Promise((resolve) => {
    execFile("node", ["cli/launch.js", "start", "--once", ...args], (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}

test("the demo shows next steps and a conflict that git cannot see, as the quick start prints it", async () => {
  const { status, stdout, stderr } = await start();
  expect(status).toBe(0);
  for (const title of ["Land", "Choose", "Wait", "Duplicates"]) expect(stdout).toContain(`\n${title}`);
  expect(stdout).toContain("missing_symbol; git merges it cleanly");
  expect(readFileSync("docs/quick-start.md", "utf8")).toContain(stdout.trim());
  expect(stderr).not.toContain('"event"');
});

test("a clone's report covers the branches that it has only as origin/*", async () => {
  const { git } = TestRepository.of({
    main: { "a.txt": lines() },
    one: { "a.txt": lines({ 1: "one" }) },
    two: { "a.txt": lines({ 1: "two" }) },
  });
  const clone = join(scratchFolder("test").path, "my clone");
  git.run(["clone", "--quiet", git.path, clone]);
  const refs = new Git(clone).run(["for-each-ref"]);
  expect((await start(clone)).stdout).toMatch(/one × two +a\.txt/);
  expect(new Git(clone).run(["for-each-ref"])).toBe(refs);
});

test.each([
  [() => ["/no/such/folder"], "does not exist"],
  [() => [scratchFolder("test").path], "is not in a git repository"],
  [() => ["git@git.example:acme/shop.git"], "only over HTTP"],
  [() => [Git.create().path], "The repository is empty"],
  [() => ["--base", "trunk"], 'The base branch "trunk" does not exist'],
  [() => ["--quickly"], "Usage:"],
])("a bad argument fails with its cause and no stack (row %#)", async (args, words) => {
  const { status, stderr } = await start(...args());
  expect(status).toBe(1);
  expect(stderr).toContain(words);
  expect(stderr).not.toMatch(/^ +at /m);
});

test("serve takes its port, token and state folder from the environment, and does not print the token", async () => {
  const env = {
    ...process.env,
    PORT: "0",
    BRANCHYARD_TOKEN: "chosen-token",
    BRANCHYARD_DATA: scratchFolder("test").path,
  };
  const server = spawn("node", ["cli/launch.js", "serve"], { env });
  onTestFinished(() => server.kill());
  const printed = String(await once(server.stdout, "data"));
  const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(printed);
  expect(printed).not.toContain("chosen-token");
  expect((await fetch(`${url}/v1/repos`, { headers: { Authorization: "Bearer chosen-token" } })).status).toBe(
    200,
  );
});
