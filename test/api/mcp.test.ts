import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { describe, expect, onTestFinished, test } from "vitest";
import { BoardRepo } from "../support/board-repo.ts";
import { useService } from "../support/service.ts";

const service = useService();

async function connect(token, mode = "legacy") {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", service.url), { requestInit }));
  onTestFinished(() => client.close());
  const called = new Set();
  const call = (name, given = {}) => {
    called.add(name);
    return client.callTool({ name, arguments: given });
  };
  return {
    client,
    called,
    call,
    async answer(name, given) {
      const { isError, content, structuredContent } = await call(name, given);
      if (isError) throw new Error(content[0].text);
      return structuredContent;
    },
    async refusal(name, given) {
      const { isError, content } = await call(name, given);
      return isError && content[0].text;
    },
  };
}

async function openRepo() {
  const compaction = { branches: ["agents/*"], trigger: "on_flush", keepRecent: 0 };
  const repo = await BoardRepo.open(service, undefined, { compaction });
  repo.repository.commit("one,two", { "notes.txt": "ours\n" }, { from: "main" });
  repo.repository.commit("other", { "notes.txt": "theirs\n" }, { from: "main" });
  const tokenFor = async (scope) => (await service.issueToken(repo.remote.path, scope)).token;
  return Object.assign(repo, { tokenFor, name: repo.remote.path.replace("/v1/repos/", "") });
}

describe.each(["legacy", { pin: "2026-07-28" }])("the official client, negotiating %j", (mode) => {
  test("lists and calls every tool", async () => {
    const repo = await openRepo();
    const { client, called, call, answer, refusal } = await connect(await repo.tokenFor("runner"), mode);

    const report = await call("get_report");
    expect(report.structuredContent).toEqual(await repo.get("report"));
    expect(report.content[0].text).toMatch(/^# .*notes\.txt/s);
    // Claude Code shows a model the text only of a result that has no structuredContent.
    const forModel = await call("get_report", { format: "markdown" });
    expect([forModel.content, forModel.structuredContent]).toEqual([report.content, undefined]);
    expect((await answer("get_report", { branches: ["one,two"] })).order.land).toEqual(["one,two"]);
    expect((await answer("who_touches", { paths: ["notes.txt"] })).branches).toMatchObject([
      { name: "one,two" },
      { name: "other" },
    ]);
    expect(await answer("preview_merge", { ours: "one,two", theirs: "other" })).toEqual({
      result: "conflict",
      paths: ["notes.txt"],
    });
    expect(await answer("get_board", { limit: 2 })).toMatchObject({ cards: { length: 2 }, cursor: "2" });
    expect((await answer("list_phases")).phases).toEqual([await answer("get_phase", { number: 10 })]);

    expect((await answer("get_card", { number: 1 })).text).toContain("Do it.");
    const headSha = repo.repository.sha("other");
    await repo.post("queue", { branches: [{ name: "other", headSha }] });
    expect((await answer("get_queue")).entries).toMatchObject([{ name: "other" }]);
    await service.post("/v1/tick", {});
    expect((await answer("list_trains")).trains).toMatchObject([{ members: ["other"] }]);
    const repair = { branch: "other", headSha, with: "one,two" };
    expect(await refusal("repair_branch", repair)).toMatch(/^forbidden: .*write/);
    const { id } = await (await connect(await repo.tokenFor("write"), mode)).answer("repair_branch", repair);
    await repo.post("runs/claim", { runner: "test", kinds: ["repair"] });
    await repo.post(`runs/${id}/log`, { offset: 0, text: "Merging.\n" });
    expect((await answer("list_runs")).runs).toMatchObject([{ id, state: "running" }]);
    expect((await answer("get_run_log", { id })).text).toBe("Merging.\n");

    const session = "chat-1";
    const { digest } = await answer("propose_plan", { session, text: "# Plan\n" });
    expect(await answer("get_plans", { session })).toMatchObject({ plans: [], pending: { digest } });
    await repo.post(`sessions/${session}/pending/resolve`, { digest, verdict: "rejected", comment: "No." });
    expect(await answer("get_plans", { session })).toMatchObject({
      plans: [{ digest, verdict: "rejected", comment: "No." }],
      pending: null,
    });

    const founding = repo.git.run(["commit-tree", "-p", "main", "-m", "step 001: dispatch [a]", "main:"]);
    repo.git.run(["update-ref", "refs/heads/agents/a", founding]);
    const tip = repo.repository.commit("agents/a", { "messages/002.md": "Hello" });
    expect(await answer("get_checkpoint", { agentId: "a", flush: true })).toMatchObject({ due: true, tip });
    expect(await answer("checkpoint_boundary", { agentId: "a" })).toMatchObject({ action: "none", tip });
    expect(await answer("checkpoint_boundary", { agentId: "a", flush: true })).toMatchObject({
      action: "dispatched",
    });

    const { tools } = await client.listTools();
    expect(tools.find(({ name }) => name === "get_report").description).toContain('format: "markdown"');
    expect(tools.map(({ name }) => name).sort()).toEqual([...called].sort());
    expect(tools.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name)).toEqual([
      "repair_branch",
      "propose_plan",
      "checkpoint_boundary",
    ]);
  });
});

test("a tool has its route's scope and repository", async () => {
  const [repo, other] = [await openRepo(), await openRepo()];
  const { answer, refusal } = await connect(await repo.tokenFor("read"));
  expect((await answer("get_board", { repository: repo.name })).cards).toHaveLength(3);
  expect(await refusal("get_board", { repository: other.name })).toMatch(/^forbidden: /);
  expect(await refusal("propose_plan", { session: "s", text: "Plan" })).toMatch(/^forbidden: .*runner/);
  expect(await refusal("checkpoint_boundary", { agentId: "a" })).toMatch(/^forbidden: .*runner/);
  expect(await refusal("get_phase", { number: 99 })).toMatch(/^card_not_found: /);
  await expect(connect("wrong")).rejects.toThrow();
});

test("the admin names the repository, and cannot give a verdict either", async () => {
  const repo = await openRepo();
  const { answer, refusal } = await connect(service.token);
  expect(await refusal("get_board")).toContain("repository");
  const plan = { repository: repo.name, session: "s", text: "Plan" };
  const { digest } = await answer("propose_plan", plan);
  for (const change of [
    { verdict: "approved" },
    { session: "..", text: "Other" },
    { repository: `${repo.name}/sessions/s/plans?` },
  ])
    expect(await refusal("propose_plan", { ...plan, ...change })).toBeTruthy();
  await answer("propose_plan", { ...plan, session: "s/plans?", text: "Other" }).catch(() => {});
  expect(await repo.get("sessions/s/plans")).toMatchObject({ plans: [], pending: { digest } });
});

test("it takes one message at a time, by POST", async () => {
  const ping = { jsonrpc: "2.0", id: 1, method: "ping" };
  expect((await service.post("/mcp", [ping, ping])).problem.code).toBe("invalid_request");
  expect((await service.get("/mcp")).status).toBe(405);
});
