/** The commands that stand between a person and an agent: `plan` and `checkpoint`. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { Git } from "../../bench/oracle/git.ts";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { BoardRepo } from "../support/board-repo.ts";
import { branchyard, CLEAN_ENVIRONMENT, commandFor, LAUNCH } from "../support/command.ts";
import { useService } from "../support/service.ts";

const service = useService();

async function proposed(text) {
  const repo = await BoardRepo.open(service);
  const propose = (text) => service.put(`${repo.remote.path}/sessions/s/pending`, { text });
  await propose(text);
  return { repo, propose, ...commandFor(service, repo.remote.path) };
}

test("a plan shows as text, and a verdict needs the digest of the text that is pending", async () => {
  const { run, json, propose } = await proposed("Step \x1b[8mone\r\u{e0041}\r\nDigest: 0\n");
  expect((await run(["plan"])).stdout).toMatch(/^s +pending /m);
  const { stdout } = await run(["plan", "show", "s"]);
  expect(stdout).toContain("  │ Step \\u001b[8mone\\u000d\\udb40\\udc41\n  │ Digest: 0\n");
  const printed = /^ {2}branchyard (.*)$/m.exec(stdout)[1].split(" ");
  expect(await run(["plan", "approve", "s"], { input: "y\n" })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("--digest"),
  });

  const { digest } = (await propose("Another plan")).body;
  expect((await run(printed)).status).toBe(1);
  await json(["plan", "reject", "s", "--digest", digest, "--comment", "Smaller steps"]);
  expect(await json(["plan", "show", "s", "--all"])).toMatchObject({
    plans: [{ text: "Another plan", verdict: "rejected", comment: "Smaller steps" }],
    pending: null,
  });
});

test("on a terminal, a yes is for the plan that was shown, even if another has replaced it", async () => {
  const { repo, env, propose } = await proposed("The first plan");
  const approve = async (answer, meanwhile = () => {}) => {
    const script = `process.stdin.isTTY = process.stdout.isTTY = true; import("${pathToFileURL(LAUNCH)}")`;
    const child = spawn(process.execPath, ["--eval", script, "branchyard", "plan", "approve", "s"], {
      env: { ...CLEAN_ENVIRONMENT, ...env },
    });
    onTestFinished(() => void child.kill());
    expect(String(await once(child.stderr, "data"))).toContain("[y/N]");
    await meanwhile();
    child.stdin.end(answer);
    return (await once(child, "exit"))[0];
  };
  expect([await approve("\n"), await approve("y\n", () => propose("The second plan"))]).toEqual([1, 1]);
  expect((await repo.get("sessions/s/plans")).plans).toEqual([]);
  expect(await approve("y\n")).toBe(0);
  expect((await repo.get("sessions/s/plans")).plans).toMatchObject([
    { text: "The second plan", verdict: "approved" },
  ]);
});

test("checkpoint founds a branch with no service, and then pushes and calls the boundary", async () => {
  const repo = await BoardRepo.open(
    service,
    {},
    { compaction: { branches: ["agents/*"], trigger: "on_flush" } },
  );
  const { run, json } = commandFor(service, repo.remote.path);
  const clone = new Git(scratchFolder("test").path);
  clone.run(["clone", "--quiet", "--origin", "host", repo.git.path, "."]);
  const [cwd, checkpoint] = [clone.path, ["checkpoint", "--remote", "host"]];
  expect((await branchyard([...checkpoint, "ada", "--init"], { cwd })).stdout).toMatch(
    /^founded: agents\/ada is at /,
  );
  clone.run(["commit", "--quiet", "--allow-empty", "--message", "A step"]);
  expect((await run(checkpoint, { cwd })).stdout).toMatch(/^none: /);
  expect(await json([...checkpoint, "--flush"], { cwd })).toMatchObject({
    action: "dispatched",
    tip: clone.run(["rev-parse", "HEAD"]),
  });
});
