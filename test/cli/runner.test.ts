import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { boardOf, PHASE_BRANCH } from "../support/board-repo.ts";
import { startPhase } from "../support/runner.ts";
import { useService } from "../support/service.ts";

const service = useService();
const PATIENT = { timeout: 60_000 };

const started = (args, options) => startPhase(service, args, options);

test("it sets up, gives the prompt, commits what is left, and hides its token", async () => {
  const { repo, runner } = await started([
    "--once",
    "--setup",
    "echo ready > setup.txt",
    "--command",
    "cp setup.txt seen.txt; cat > prompt.txt; env > env.txt; echo All done.",
  ]);
  expect([await runner.exit, (await repo.beat()).state]).toEqual([0, "finished"]);
  expect([repo.show("seen.txt", PHASE_BRANCH), repo.show("prompt.txt", PHASE_BRANCH)]).toEqual([
    "ready\n",
    expect.stringContaining("Do it."),
  ]);
  expect(repo.show("env.txt", PHASE_BRANCH)).toContain("BRANCHYARD_CARD=1");
  expect(repo.show("env.txt", PHASE_BRANCH).includes(runner.token)).toBe(false);
  expect(repo.show("tasks/review/1-card.md")).toContain("> All done.");
});

test.each([
  [["--command", "echo half > a.txt; echo No credit >&2; exit 4"], 'exit code 4: "No credit"'],
  [["--command", "true", "--setup", "echo No lockfile; exit 2"], 'exit code 2: "No lockfile"'],
  [["--command", "echo Reading the card; echo No credit >&2; exit 4"], 'exit code 4: "No credit"'],
  [["--command", "echo A warning >&2; sleep 1; echo Tests fail; exit 4"], 'exit code 4: "Tests fail"'],
  [["--command", "echo x > .env; echo No credit >&2; exit 4"], 'exit code 4: "No credit"'],
])("%j halts the phase with its last words", async (args, words) => {
  const { repo, runner } = await started(["--once", ...args]);
  await runner.exit;
  expect((await repo.beat()).haltedWhy).toContain(words);
});

test("--jobs takes runs side by side, and a person's push meanwhile is merged", async () => {
  const { path } = scratchFolder("agents");
  const command = `touch ${path}/$BRANCHYARD_CARD; until [ -e ${path}/go ]; do sleep 0.1; done; touch card-$BRANCHYARD_CARD`;
  const { repo } = await started(["--jobs", "2", "--command", command], {
    files: boardOf(2, { 10: "**Parallel:** 2\n" }),
  });
  await expect.poll(() => ["1", "2"].every((card) => existsSync(join(path, card))), PATIENT).toBe(true);
  repo.repository.commit("task/1-card", { "by-hand": "" });
  writeFileSync(join(path, "go"), "");
  await expect.poll(async () => (await repo.get("phases/10")).state, PATIENT).toBe("finished");
  expect(repo.git.lines(["ls-tree", "--name-only", PHASE_BRANCH])).toEqual(
    expect.arrayContaining(["by-hand", "card-1", "card-2"]),
  );
});

// Each agent is a script here, which answers in its format.
test.each([
  [
    "claude",
    `echo '{"result": "Said so.", "is_error": false}'`,
    "--print --permission-mode acceptEdits --output-format stream-json --verbose --model m",
  ],
  [
    "codex",
    'echo noise; echo "Said so." > "$7"',
    "exec --sandbox workspace-write --color never --output-last-message",
  ],
  ["opencode", 'echo "Said so."', "run --agent build --format json --model m"],
])("the %s preset reports the final message", async (agent, script, flags) => {
  const { path } = scratchFolder("bin");
  writeFileSync(join(path, agent), `#!/bin/sh\necho "$@" > flags.txt\n${script}\n`, { mode: 0o755 });
  const { repo, runner } = await started(["--once", "--agent", agent, "--", "--model", "m"], {
    env: { PATH: `${path}:${process.env.PATH}` },
  });
  await runner.exit;
  await repo.beat();
  expect(repo.show("flags.txt", PHASE_BRANCH)).toContain(flags);
  expect(repo.show("tasks/review/1-card.md")).toMatch(/-->\n\n> Said so\.\n$/);
});

test.each([
  ["claude", `printf '{"result": "%s"}' "$*"`, "--permission-mode plan"],
  ["codex", 'echo "$@" > "$7"', "--sandbox read-only"],
  [
    "opencode",
    'echo "$@" "$OPENCODE_PERMISSION"',
    '--agent plan --format json {"bash":"deny","edit":"deny"}',
  ],
])(
  "the %s preset plans in its read-only mode, and what it leaves is not pushed",
  async (agent, script, flags) => {
    const { path } = scratchFolder("bin");
    writeFileSync(join(path, agent), `#!/bin/sh\ntouch left.txt\n${script}\n`, { mode: 0o755 });
    const { repo, runner } = await started(["--once", "--agent", agent], {
      files: boardOf(1, { 1: "**Plan:** required\n" }),
      env: { PATH: `${path}:${process.env.PATH}` },
    });
    await runner.exit;
    expect((await repo.beat()).members).toMatchObject([{ state: "waiting" }]);
    expect((await repo.get("sessions/card-1/plans")).pending.text).toContain(flags);
  },
);

test("opencode, which believes PWD, works in the clone and not where the runner was started", async () => {
  const { path } = scratchFolder("bin");
  // A shell would correct PWD, and so hide the fault.
  const script = `require("node:fs").writeFileSync((process.env.PWD ?? process.cwd()) + "/work.txt", "done");`;
  writeFileSync(join(path, "opencode"), `#!${process.execPath}\n${script}\n`, { mode: 0o755 });
  const { repo, runner } = await started(["--once", "--agent", "opencode"], {
    env: { PATH: `${path}:${process.env.PATH}`, PWD: path },
  });
  await runner.exit;
  expect([(await repo.beat()).state, existsSync(join(path, "work.txt"))]).toEqual(["finished", false]);
});

/** Runs a command as Claude Code does with `--print`: only if a rule allows it, and with success either way. */
const CLAUDE = `
const command = process.env.CHECK;
const rules = process.argv.flatMap((word) => [...word.matchAll(/Bash\\((.*?):\\*\\)/g)]);
const isAllowed = rules.some(([, prefix]) => command.startsWith(prefix));
require("node:fs").writeFileSync("work.txt", "done");
const permission_denials = isAllowed ? [] : [{ tool_name: "Bash", tool_use_id: "1", tool_input: { command } }];
console.log(JSON.stringify({ type: "result", subtype: "success", is_error: false, result: "Done.", permission_denials }));`;

test.each([
  ["npm test -- a.test.ts", [], "finished"],
  ["./run-tests.sh", [], "halted"],
  ["./run-tests.sh", ["--", "--allowedTools", "Bash(./run-tests.sh:*)"], "finished"],
  ["npm test", ["--", "--allowedTools", "Bash(./run-tests.sh:*)"], "halted"],
])("Claude Code's check %j, with the arguments %j, leaves the phase %s", async (CHECK, more, state) => {
  const { path } = scratchFolder("bin");
  writeFileSync(join(path, "claude"), `#!${process.execPath}\n${CLAUDE}\n`, { mode: 0o755 });
  const { repo, runner } = await started(["--once", "--agent", "claude", ...more], {
    env: { PATH: `${path}:${process.env.PATH}`, CHECK },
  });
  await runner.exit;
  const phase = await repo.beat();
  expect([phase.state, repo.show("work.txt", "task/1-card")]).toEqual([state, "done"]);
  if (state === "halted") expect(phase.haltedWhy).toContain(`refused Bash(${CHECK}). Allow that with`);
});

test("a plan of 256 KiB arrives whole", async () => {
  const { repo, runner } = await started(
    ["--once", "--command", "seq 100000 199999 | tr '\\n' , | head -c 262144"],
    {
      files: boardOf(1, { 1: "**Plan:** required\n" }),
    },
  );
  await runner.exit;
  await repo.beat();
  const whole = Array.from({ length: 100_000 }, (_, index) => 100_000 + index).join(",");
  expect((await repo.get("sessions/card-1/plans")).pending.text === whole.slice(0, 262_144)).toBe(true);
});

test.each([
  [["--agent", "other"], {}, "Use --command for it"],
  [["--command", "true", "--jobs", "0"], {}, "--jobs takes a whole number"],
  [["--command", "true", "--repo", "no/such"], {}, "This token is good for"],
  [["--command", "true"], { BRANCHYARD_TOKEN: "" }, "Set BRANCHYARD_TOKEN"],
])("%j fails with its cause", async (args, env, words) => {
  const { runner } = await started(args, { env });
  expect([await runner.exit, runner.output]).toEqual([1, expect.stringContaining(words)]);
});
