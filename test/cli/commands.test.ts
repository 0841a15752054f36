import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createProgram } from "../../cli/program.ts";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { BoardRepo } from "../support/board-repo.ts";
import { branchyard, commandFor } from "../support/command.ts";
import { listen } from "../support/listener.ts";
import { TestRepository } from "../support/repository.ts";
import { useService } from "../support/service.ts";

const service = useService();

/** Any control but a line break, or a bidirectional one. */
const DRIVES_TERMINAL = /(?!\n)[\p{Cc}\p{Bidi_Control}]/u;
const failure = (words) => ({ status: 1, stderr: expect.stringContaining(words) });

test("the manual names every command and option", () => {
  const manual = readFileSync("docs/command-line.md", "utf8");
  const wordsOf = (command, path) => [
    ...(command.commands.length === 0 ? [`\`${path.trim()}`] : []),
    ...command.options.map(({ long }) => long),
    ...command
      .createHelp()
      .visibleCommands(command)
      .filter((child) => child.name() !== "help")
      .flatMap((child) => wordsOf(child, `${path} ${child.name()}`)),
  ];
  expect(wordsOf(createProgram(), "").filter((word) => !manual.includes(word))).toEqual([]);
});

test.each([
  [["chekc"], "Did you mean check?"],
  [["inbox", "akc", "1"], "Did you mean ack?"],
  [["report", "--bsae", "main"], "Did you mean --base?"],
  [["\x1b[2J"], "unknown command '\\u001b[2J'"],
])("%j is answered with %s", async (args, words) => {
  expect(await branchyard(args)).toMatchObject(failure(words));
});

test("report reads a folder with no service, whatever is set for one, and colours only when it may", async () => {
  const repository = TestRepository.of({
    main: { "a.txt": "a\n" },
    "one\u202e": { "a.txt": "1\n" },
    "two\u009b2J": { "a.txt": "2\n" },
  });
  const { path } = await repository.registerWith(service);
  const { run } = commandFor(service, path);
  const env = { BRANCHYARD_TOKEN: "wrong", PORT: new URL(service.url).port, FORCE_COLOR: "1", NO_COLOR: "1" };
  const { stdout } = await run(["report", repository.git.path], { env });
  expect(stdout).toMatch(/one\\u202e × two\\u009b2J +a\.txt/);
  expect(stdout).not.toMatch(DRIVES_TERMINAL);
  expect((await run(["report"], { env: { FORCE_COLOR: "1" } })).stdout).toContain("\x1b[1mChoose\x1b[0m");
  expect((await run(["report", "--markdown"])).stdout).toMatch(/^# /);

  const json = (await run(["report", "--json", "--prefer", "one\u202e"])).stdout;
  expect(json).not.toMatch(DRIVES_TERMINAL);
  expect(JSON.parse(json).order.land).toEqual(["one\u202e"]);
});

test("repo adds, changes, shows and removes, with secrets from the environment and standard input", async () => {
  const remote = await TestRepository.of({ main: { "a.txt": "a\n" } }).registerWith(service);
  const chat = await listen();
  const { run, json } = commandFor(service, "/v1/repos/acme/added");
  const file = join(scratchFolder("test").path, "settings.json");
  writeFileSync(file, '\ufeff{\r\n"checks": {"allowNone": true}\r\n}\r\n', "utf16le");
  const add = [
    "repo",
    "add",
    "acme/added",
    remote.url,
    "checks.graceSeconds=5",
    "board.dir=2026",
    "--file",
    file,
  ];
  expect(await json(add, { env: { BRANCHYARD_GIT_TOKEN: "git-secret" } })).toMatchObject({
    token: "***",
    checks: { allowNone: true, graceSeconds: 5 },
    board: { dir: "2026" },
  });
  expect(await run(add)).toMatchObject(failure("registered already"));
  expect((await json(["repo"])).repos).toContainEqual({ repository: "acme/added" });

  const set = [
    "repo",
    "set",
    "branches.exclude=a,b",
    "--unset",
    "board.dir",
    "--env",
    "token=NEXT",
    "--stdin",
    "chat",
  ];
  const input = JSON.stringify([{ kind: "slack", url: `${chat.url}/hook-secret` }]);
  await json(set, { env: { NEXT: "next-secret" }, input });
  const shown = (await run(["repo", "show"])).stdout;
  expect(shown).toMatch(/branches\.exclude +\["a","b"\].*board\.dir +tasks/s);
  expect(shown).not.toContain("-secret");

  const doctor = await run(["doctor"]);
  for (const name of ["node", "local git", "service", "token", "git", "chat\\[0\\]"]) {
    expect(doctor.stdout).toMatch(new RegExp(`^ok +${name} `, "m"));
  }
  // This git host takes no push.
  expect([doctor.status, doctor.stdout]).toEqual([1, expect.stringMatching(/^failed +push /m)]);
  expect(chat.calls.map(({ url }) => url)).toEqual(["/hook-secret"]);
  expect(atob(remote.requests.at(-1).headers.authorization.slice("Basic ".length))).toContain("next-secret");

  expect(await run(["repo", "set", "checks.grace=1"])).toMatchObject(
    failure("The keys of checks are required, graceSeconds"),
  );
  const broken = await run(["repo", "set", "--file", "-"], { input: '{"token": my-secret}' });
  expect([broken.status, broken.stderr]).toEqual([1, "Standard input is not valid JSON.\n"]);
  expect(await run(["repo", "remove", "acme/added"])).toMatchObject(failure("--yes"));
  await json(["repo", "remove", "acme/added", "--yes"]);
  const gone = await run(["repo", "show", "--json"]);
  expect([gone.status, JSON.parse(gone.stdout).error]).toMatchObject([
    1,
    { status: 404, code: "repository_not_found" },
  ]);
});

test("a token that it makes names its own repository, until it is revoked", async () => {
  const { run, json } = commandFor(service, (await BoardRepo.open(service)).remote.path);
  const token = (await run(["repo", "tokens", "add", "ci"])).stdout;
  const env = { BRANCHYARD_TOKEN: token, BRANCHYARD_REPO: "" };
  expect(await run(["doctor"], { env })).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^skipped +repository +Only the admin/m),
  });
  await json(["repo", "tokens", "revoke", (await json(["repo", "tokens"])).tokens[0].id]);
  expect(await run(["doctor"], { env })).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^failed +token .*revoked/m),
  });
});

test("cards become a phase, which halts and reaches the inbox, and no one's text drives the terminal", async () => {
  const repo = await BoardRepo.open(service, { "tasks/to-do/1-card.md": "# 1 — Red \x1b[31m\u200f card\n" });
  const { run, json } = commandFor(service, repo.remote.path);
  await json(["card", "add", "Second", "--file", "-"], { input: "Do it.\n" });
  await json(["phase", "add", "Checkout \u202e", "1", "2"]);
  expect(await json(["phase", "run", "3", "--actor", "ada"])).toMatchObject({
    state: "running",
    assignee: "ada",
  });
  await repo.post(`runs/${(await repo.claim()).id}/finish`, {
    exitCode: 1,
    output: "\x1b]0;title\x07 \u2066no",
  });
  expect((await json(["phase", "beat", "3"])).state).toBe("halted");

  for (const [args, words] of [
    [["card"], "\\u200f card"],
    [["phase"], /3 +halted +0 of 2 +Checkout \\u202e/],
    [["phase", "show", "3"], /Halted .*exit code 1/],
    [["inbox"], /halted.*\n {2}│ /],
  ]) {
    const { stdout } = await run(args);
    expect(stdout).toMatch(words);
    expect(stdout).not.toMatch(DRIVES_TERMINAL);
  }
  await json(["inbox", "ack", (await json(["inbox"])).entries[0].id]);
  expect((await run(["inbox"])).stdout).toBe("Nothing needs a person.\n");
});

test("an export restores a removed repository, even indented, and half of one is refused", async () => {
  const repo = await BoardRepo.open(service, undefined, { token: "git-secret" });
  const name = repo.remote.path.replace("/v1/repos/", "");
  const { run, json } = commandFor(service);
  // Enough for a second page.
  const plan = { text: "\u202e\u{e0041}".padEnd(250_000, "x"), verdict: "rejected" };
  for (let count = 0; count < 10; count++) await repo.post("sessions/long/plans", plan);
  const before = await repo.get("sessions/long/plans");
  const pages = (await run(["repo", "export", name])).stdout.trim().split("\n");
  expect(pages.length).toBeGreaterThan(1);
  expect(pages.join()).not.toContain("git-secret");
  await service.delete(repo.remote.path);

  expect(await run(["repo", "import", "-"], { input: pages[0] })).toMatchObject(failure("cut short"));
  const input = pages.map((page) => JSON.stringify(JSON.parse(page), null, 2)).join("\r\n");
  expect(await json(["repo", "import", "-"], { input })).toEqual({
    repository: name,
    missingSecrets: ["token"],
  });
  expect(await repo.get("sessions/long/plans")).toEqual(before);
});

test("a server that is not the service is named as such, and its words are text too", async () => {
  const { url } = await listen(({ url }, response) =>
    url === "/openapi.json"
      ? response.destroy()
      : response
          .writeHead(409, { "Content-Type": "application/json" })
          .end('{"code": "x", "detail": "\\u001b[2Jgone"}'),
  );
  const { run } = commandFor({ url, token: "any" }, "a/b");
  expect((await run(["phase"])).stderr).toBe("\\u001b[2Jgone\n");
  expect(await run(["doctor"])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^failed +service .*cannot be reached/m),
  });
});
