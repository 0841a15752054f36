/** Installs the package as its users do, and runs it there. It needs npm's registry, or a cache of it. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { Git } from "../../bench/oracle/git.ts";
import { PROJECT_ROOT } from "../../cli/paths.js";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { Checkout } from "../support/checkout.ts";
import { CLEAN_ENVIRONMENT, runProgram } from "../support/command.ts";
import { TestRepository } from "../support/repository.ts";

const CONSUMER = `import { Client, ProblemError, type Report } from "branchyard";

export async function use(url: string, token: string): Promise<unknown[]> {
  const client = new Client({ url, token });
  const names: string[] = [];
  for await (const { repository } of client.listRepositories()) names.push(repository);
  // @ts-expect-error There is no such stage.
  const refused = await client.moveCard("a/b", "1", { to: "nowhere" }).catch((error) => error);
  const report: Report | undefined = names[0] ? await client.getReport(names[0]) : undefined;
  return [report, refused instanceof ProblemError && refused.status];
}
`;

async function succeed(program, args, options) {
  const { status, stdout, stderr } = await runProgram(program, args, options);
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

async function tarball(folder) {
  const name = await succeed("npm", ["pack", "--silent", "--pack-destination", folder], {
    cwd: PROJECT_ROOT,
  });
  return join(folder, name.trim());
}

/** A repository of the files as they are now, committed or not. */
function gitUrl(folder) {
  const copy = new Git(join(folder, "source"));
  const names = new Git(PROJECT_ROOT).lines(["ls-files", "--cached", "--others", "--exclude-standard"]);
  for (const name of names.filter((name) => existsSync(name))) cpSync(name, join(copy.path, name));
  for (const command of ["init", "add .", "commit --quiet --message Copy"]) copy.run(command.split(" "));
  return `git+${pathToFileURL(copy.path)}`;
}

/** A folder's time changes with any file that is made in it, even one that is gone again. */
function timesIn(folder) {
  return ["", ...readdirSync(folder, { recursive: true })].map(
    (name) => `${name} ${statSync(join(folder, name)).mtimeMs}`,
  );
}

test.each([
  ["a tarball, as a dependency", tarball, []],
  ["a git URL, globally and with no scripts", gitUrl, ["--global", "--ignore-scripts"]],
])(
  "installed from %s, it reports and serves, and leaves its own folder alone",
  { timeout: 300_000 },
  async (_, source, flags) => {
    const { path: folder, remove } = scratchFolder("install");
    onTestFinished(remove);
    const [cwd, home] = [join(folder, "my project"), join(folder, "home")];
    mkdirSync(cwd);
    writeFileSync(join(cwd, "package.json"), '{"type": "module"}');
    await succeed(
      "npm",
      [
        "install",
        "--prefix",
        cwd,
        "--prefer-offline",
        "--no-audit",
        "--no-fund",
        ...flags,
        await source(folder),
      ],
      { cwd },
    );
    const isGlobal = flags.includes("--global");
    const command = join(cwd, isGlobal ? "bin" : "node_modules/.bin", "branchyard");
    const installed = join(cwd, isGlobal ? "lib" : "node_modules");
    const before = timesIn(installed);

    const env = { HOME: home, XDG_CACHE_HOME: "", XDG_STATE_HOME: "", XDG_CONFIG_HOME: "" };
    const { git } = TestRepository.of({
      main: { "a.txt": "a\n" },
      one: { "a.txt": "1\n" },
      two: { "a.txt": "2\n" },
    });
    expect(await succeed(command, ["report", git.path], { cwd, env })).toMatch(/one × two +a\.txt/);

    const checkout = new Checkout({ main: { "a.txt": "a\n", "cart.ts": "export function total() {}\n" } });
    const one = checkout.worktree("one", { "a.txt": "1\n" });
    checkout.worktree("two", { "a.txt": "2\n" });
    checkout.worktree("renames", { "cart.ts": "export function sum() {}\n" });
    checkout.worktree("calls", { "pay.ts": 'import { total } from "./cart";\ntotal();\n' });
    const digests = checkout.digests();
    const report = await succeed(command, ["report", ".", "--worktrees"], { cwd: one, env });
    for (const pair of [/one × two +a\.txt/, /calls × renames/]) expect(report).toMatch(pair);
    expect((await runProgram(command, ["check", "--worktrees"], { cwd: one, env })).status).toBe(2);
    expect(checkout.digests()).toEqual(digests);

    const server = spawn(command, ["serve", "--json"], {
      cwd,
      env: { ...CLEAN_ENVIRONMENT, ...env, PORT: "0" },
    });
    const closed = once(server, "close");
    onTestFinished(() => server.kill() && closed);
    const { url, dashboard, token } = JSON.parse(await once(server.stdout, "data"));
    expect(await (await fetch(dashboard)).text()).toContain("<form");
    expect(readdirSync(join(home, ".local/state/branchyard"))).toContain("key");
    expect(timesIn(installed)).toEqual(before);
    if (isGlobal) return;

    writeFileSync(join(cwd, "use.ts"), CONSUMER);
    await succeed(
      join(PROJECT_ROOT, "node_modules/.bin/tsc"),
      ["--strict", "--module", "nodenext", "use.ts"],
      { cwd },
    );
    const script =
      'import("./use.js").then(({ use }) => use(...process.argv.slice(1))).then(JSON.stringify).then(console.log)';
    expect(await succeed(process.execPath, ["--eval", script, url, token], { cwd })).toBe("[null,422]\n");
  },
);
