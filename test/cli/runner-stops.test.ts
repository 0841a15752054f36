/** A run that is cut short: by a hold, an outage, a signal or the runner's death. */
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { PHASE_BRANCH } from "../support/board-repo.ts";
import { savedRefs, startPhase } from "../support/runner.ts";
import { lastingService, useService } from "../support/service.ts";

const service = useService();
const SHORT_LEASE = { runs: { leaseSeconds: 8 } };

/** Starts an agent that reads its prompt, does some work, starts a child and waits. */
async function startBusyAgent(on, settings, flags = ["--once"]) {
  const pidFile = join(scratchFolder("agent").path, "pid");
  const command = `cat > /dev/null; echo x > x.txt; echo KEY=1 > .env; sleep 600 & echo $! > ${pidFile}; wait`;
  const { repo, runner } = await startPhase(on, [...flags, "--command", command], { settings });
  const pid = () => existsSync(pidFile) && Number(readFileSync(pidFile, "utf8"));
  await expect.poll(pid).toBeTruthy();
  return { repo, runner, childHasEnded: () => expect.poll(() => isRunning(pid())).toBe(false) };
}

function isRunning(pid) {
  return /^[^Z]/.test(
    spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout.trim(),
  );
}

/** The card's branch has not moved, and `words` name a ref and a folder that hold the work. */
function expectWorkKept(repo, runner, words) {
  const [ref] = savedRefs(repo);
  expect(words).toContain(`The work is kept in ${ref} on the remote, and in ${runner.clone()}`);
  expect(repo.git.lines(["diff", "--name-only", PHASE_BRANCH, ref])).toEqual(["x.txt"]);
  expect(existsSync(join(runner.clone(), "x.txt"))).toBe(true);
  expect(repo.repository.sha("task/1-card")).toBe(repo.repository.sha(PHASE_BRANCH));
}

test("a hold ends the agent and all that it started, and its work is kept off its branch", async () => {
  const { repo, runner, childHasEnded } = await startBusyAgent(service, SHORT_LEASE);
  await repo.post("phases/10/hold");
  await runner.exit;
  expect(runner.output).toContain("the agent was ended");
  await childHasEnded();
  expectWorkKept(repo, runner, runner.output);
});

test("an outage that outlasts the lease ends the agent, and its work is kept", async () => {
  const { service: failing } = await lastingService();
  const { repo, runner, childHasEnded } = await startBusyAgent(failing, SHORT_LEASE);
  await failing.stop();
  await runner.exit;
  await childHasEnded();
  expectWorkKept(repo, runner, runner.output);
});

test.each([
  ["SIGINT", ["--jobs", "2"], 130, "stopped with Ctrl-C"],
  ["SIGTERM", ["--once"], 143, "stopped with SIGTERM"],
])("%s is reported at once, even if npx sends it twice", async (signal, flags, exitCode, words) => {
  const { repo, runner, childHasEnded } = await startBusyAgent(service, {}, flags);
  runner.kill(signal);
  runner.kill(signal);
  expect(await runner.exit).toBe(exitCode);
  await childHasEnded();
  const { haltedWhy } = await repo.beat();
  expect(haltedWhy).toContain(words);
  expectWorkKept(repo, runner, haltedWhy);
});

test("kill -9 of the runner ends the agent, and leaves its work in the folder that the log named", async () => {
  const { runner, childHasEnded } = await startBusyAgent(service);
  runner.kill("SIGKILL");
  await runner.exit;
  await childHasEnded();
  expect(existsSync(join(runner.clone(), "x.txt"))).toBe(true);
});

test("a daemon that holds the agent's output open does not keep --once from ending", async () => {
  const daemon = `const child = require("node:child_process").spawn("sleep", ["600"], { detached: true, stdio: "inherit" });
    child.unref(); require("node:fs").writeFileSync(process.argv[1], String(child.pid));`;
  const pidFile = join(scratchFolder("daemon").path, "pid");
  const command = `touch x.txt; "${process.execPath}" -e '${daemon}' ${pidFile}`;
  const { repo, runner } = await startPhase(service, ["--once", "--command", command]);
  onTestFinished(() => void process.kill(Number(readFileSync(pidFile, "utf8"))));
  expect([await runner.exit, (await repo.beat()).state]).toEqual([0, "finished"]);
});
