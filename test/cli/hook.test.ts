import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { placesOf, worktreeAround } from "../../cli/background/client.js";
import { Checkout, write } from "../support/checkout.ts";
import { CLEAN_ENVIRONMENT, LAUNCH, runProgram } from "../support/command.ts";
import { lines } from "../support/repository.ts";

/** The hook's patience is for people. A busy machine must not use it up. */
const PATIENT = { BRANCHYARD_HOOK_SECONDS: "200" };

function shop({ files = {}, isOnBase = false } = {}) {
  const checkout = new Checkout({
    main: { "a.txt": lines(), "cart.ts": "export function total() {}\n", ...files },
  });
  const mine = isOnBase ? checkout.git.path : checkout.worktree("mine");
  const theirs = checkout.worktree("theirs", {
    "a.txt": lines({ 3: "their line" }),
    "pay.ts": 'import { total } from "./cart";\ntotal();\n',
  });
  /** Calls the hook as Claude Code does, and returns what it printed. */
  const hook = async (tool_name, { file, ...given }, env = {}) => {
    const input = JSON.stringify({
      session_id: "1",
      cwd: mine,
      hook_event_name: "PreToolUse",
      tool_name,
      tool_input: { file_path: join(mine, file), ...given },
    });
    const { status, stdout } = await checkout.run(["hook", "claude"], { input, env: { ...PATIENT, ...env } });
    expect(status).toBe(0);
    return stdout && JSON.parse(stdout);
  };
  const editLine = (number, env) =>
    hook("Edit", { file: "a.txt", old_string: `line ${number}\n`, new_string: "mine\n" }, env);
  return { checkout: checkout.stoppedAfterTest(), mine, theirs, hook, editLine };
}

const told = (words) => ({ systemMessage: expect.stringMatching(words) });

function denial(reason) {
  return {
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: expect.stringMatching(reason),
    },
  };
}

test("an edit that would newly collide is denied once, and one elsewhere in the file passes", async () => {
  const { checkout, mine, theirs, hook, editLine } = shop();
  const before = checkout.digests();
  expect(await editLine(15)).toBe("");
  expect(await editLine(3)).toEqual(denial(/theirs \(uncommitted, in .*a\.txt:3:\n {2}3 \| their line/));
  expect(await editLine(3)).toBe("");
  expect(await hook("Write", { file: "cart.ts", content: "export function sum() {}\n" })).toEqual(
    denial(/merge cleanly, and break.*total.*pay\.ts:\d/s),
  );
  expect(checkout.digests()).toEqual(before);

  // A collision that is there already is not new, and what was saved a moment ago counts.
  write(mine, { "a.txt": lines({ 3: "mine" }) });
  expect(await editLine(15)).toBe("");
  write(theirs, { "a.txt": lines({ 3: "their line", 18: "their other line" }) });
  const edits = [10, 18].map((number) => ({ old_string: `line ${number}\n`, new_string: "mine\n" }));
  expect(await hook("MultiEdit", { file: "a.txt", edits })).toEqual(denial(/a\.txt:18/));
  expect((await checkout.run(["stop"])).stdout).toMatch(/has ended/);
  expect((await checkout.run(["stop"])).stdout).toMatch(/No background service/);
});

test("the hook never blocks an edit by failing, and tells the person", async () => {
  const { checkout, hook, editLine } = shop();
  for (const input of ["", "{not json"]) {
    const { status, stdout } = await checkout.run(["hook", "claude"], { input });
    expect([status, JSON.parse(stdout)]).toEqual([0, told(/not JSON/)]);
  }
  expect(await hook("Write", { file: "../outside.txt", content: "" })).toEqual(
    told(/outside the repository/),
  );
  expect(await hook("Write", { file: "big", content: "x".repeat(9 * 2 ** 20) })).toEqual(told(/8 MiB/));
  expect(await hook("Bash", { file: "a.txt" })).toBe("");
  expect(await editLine(3, { BRANCHYARD_HOOK_SECONDS: "0.001" })).toEqual(told(/took longer/));
});

test("an edit in the base's own worktree is judged, whether that has changes or not", async () => {
  const { mine, editLine } = shop({ isOnBase: true });
  expect(await editLine(15)).toBe("");
  expect(await editLine(3)).toEqual(denial(/a\.txt:3/));
  write(mine, { "a.txt": lines({ 15: "mine" }) });
  expect(await editLine(3)).toEqual(denial(/a\.txt:3/));
});

test("the person is told of an undecided merge and of an unread worktree, and not of unread source", async () => {
  const { checkout, theirs, hook, editLine } = shop({ files: { ".gitattributes": "a.txt merge=own\n" } });
  expect(await editLine(3)).toEqual(told(/merge of a\.txt with theirs could not be decided/));
  expect(await hook("Write", { file: "deploy.sh", content: "echo\n" })).toBe("");
  const halfWritten = () => hook("Write", { file: "cart.ts", content: "export function total( {\n" });
  expect(await halfWritten()).toBe("");

  write(checkout.git.path, { ".git/worktrees/theirs/MERGE_HEAD": `${checkout.origin.sha("main")}\n` });
  expect(await halfWritten()).toEqual(told(`${theirs}: It is in the middle of a merge`));
});

test("twenty hooks at once start one background service, which ends by itself", async () => {
  const { checkout, editLine } = shop();
  const commonDir = join(checkout.git.path, ".git");
  const services = async () =>
    (await runProgram("ps", ["-Ao", "pid=,args="])).stdout
      .split("\n")
      .filter((line) => line.endsWith(`background ${commonDir}`));
  const env = { BRANCHYARD_IDLE_SECONDS: "10" };
  const answers = await Promise.all(Array.from({ length: 20 }, () => editLine(15, env)));
  expect(answers).toEqual(Array(20).fill(""));
  const { lock, socket } = placesOf(commonDir);
  expect((await services()).map(Number.parseFloat)).toEqual([Number(readFileSync(lock, "utf8"))]);
  await expect.poll(services).toEqual([]);
  expect([lock, socket].filter(existsSync)).toEqual([]);
});

test("the official MCP client lists and calls the tools over stdio, with no token", async () => {
  const { mine, theirs } = shop();
  write(mine, { "a.txt": lines({ 3: "my line" }) });
  const client = new Client({ name: "test", version: "1" });
  const server = { command: process.execPath, args: [LAUNCH, "mcp"], cwd: mine, env: CLEAN_ENVIRONMENT };
  await client.connect(new StdioClientTransport(server));
  onTestFinished(() => client.close());
  const call = async (name, input) => {
    const result = await client.callTool({ name, arguments: input });
    return /Still working/.test(result.content[0].text) ? call(name, input) : result;
  };

  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name).sort()).toEqual(["get_report", "preview_merge", "who_touches"]);
  // The service starts before any question, so that the agent's first edit finds it ready.
  await expect.poll(() => existsSync(placesOf(worktreeAround(mine).commonDir).socket)).toBe(true);
  expect(
    (await call("who_touches", { paths: [join(mine, "a.txt")] })).structuredContent.branches,
  ).toContainEqual(expect.objectContaining({ name: "theirs", uncommitted: true, path: theirs }));
  expect((await call("get_report", {})).content[0].text).toMatch(/mine.*theirs.*a\.txt.*## Worktrees/s);
  expect((await call("preview_merge", { ours: "mine", theirs: "theirs" })).structuredContent.result).toBe(
    "conflict",
  );
  expect(await call("who_touches", { paths: ["/etc/hosts"] })).toMatchObject({ isError: true });
});
