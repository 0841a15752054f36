/** The runner's rules that need no clone: what looks like a secret, and how an agent's output is read. */
import { expect, test } from "vitest";
import { presetAgent } from "../../cli/runner/agents.ts";
import { describeLeftOut, hasSecretName } from "../../cli/runner/left-out.ts";
import { REPORT_CHARACTERS_MAX } from "../../src/limits.ts";
import { readOutput } from "../../src/runs/output.ts";
import { secretsIn } from "../../src/util/secrets.ts";

test("secrets are told by their names, and templates and source files are not", () => {
  const secret = [
    ".env",
    "api/.env.local",
    ".ENV",
    "prod.env",
    ".dev.vars",
    "ssh/id_ed25519",
    "tls/site.key",
  ];
  secret.push("sample/.env", "credentials.json", ".aws/credentials", "terraform.tfstate", "a.p12", ".netrc");
  const harmless = [".env.example", "api/.env.local.sample", "example.env", ".env.d.ts", "src/env.ts"];
  harmless.push("id_ed25519.pub", "keys.ts", "secrets.ts", "docs/credentials.md", ".environment/a.txt");
  expect([...secret, ...harmless].filter(hasSecretName)).toEqual(secret);
});

test("secrets are told by their text, and talk of them is not", () => {
  const header = ["-----BEGIN RSA", "PRIVATE KEY-----"].join(" ");
  const body = "Ab1".repeat(20);
  const secret = [`${header}\n${body}`, `{"key": "${header}\\n${body}"}`, `t = "ghp_${body.slice(0, 36)}"`];
  secret.push(`sk-ant-${body}`, `AKIA${"B".repeat(16)}`, `//host/:_authToken=${body}`);
  const harmless = [`if (line === "${header}") skip();`, "ghp_…", `AKIA${"B".repeat(9)}EXAMPLE`];
  harmless.push("//host/:_authToken=$NPM_TOKEN", `task-ant-${body}`);
  harmless.push(`TOKEN=ghp_${"x".repeat(36)}`, `AKIA${"X".repeat(16)}`, "//host/:_authToken=YOUR_TOKEN");
  expect([...secret, ...harmless].filter((text) => secretsIn(text).length > 0)).toEqual(secret);
});

test("a file's name cannot add a line to the report, and a long list is cut short", () => {
  const many = Array.from({ length: 25 }, (_, index) => ({ path: `out/${10 + index}`, why: "setup" }));
  const lines = describeLeftOut([{ path: "a\nNOT READY: b.key", why: "secret" }, ...many]);
  expect(lines).toEqual([
    'Left out as likely secrets: "a\\nNOT READY: b.key".',
    expect.stringMatching(/: out\/10, .*out\/19 and 15 more\.$/),
  ]);
});

const refusal = (command) => ({ tool_name: "Bash", tool_use_id: "1", tool_input: { command } });
function readEvents(agent, events, mode = "default") {
  const transcript = presetAgent(agent, []).transcript("/no/such/file", mode);
  const log = events.flatMap((event) => transcript.read(event) || []);
  return { log, ...transcript.conclude({ exitCode: 0, stdout: "", stderr: "" }) };
}

const success = { type: "result", subtype: "success", is_error: false, result: "Done." };

test.each([
  [
    { type: "result", subtype: "error_during_execution", is_error: true, errors: ["No credit"] },
    "default",
    [1, "Claude Code ended with error_during_execution: No credit"],
  ],
  [
    { type: "result", subtype: "error_max_turns", is_error: false },
    "default",
    [1, "Claude Code ended with error_max_turns"],
  ],
  [{ ...success, is_error: true, result: "Invalid API key" }, "default", [1, "Invalid API key"]],
  [
    { ...success, permission_denials: [refusal("git checkout latest")] },
    "default",
    [0, "Claude Code was not allowed to use: Bash(git checkout latest).\n\nDone."],
  ],
  [
    { ...success, permission_denials: [refusal("just lint")] },
    "default",
    [1, expect.stringContaining("may be untested")],
  ],
  [[{ type: "system" }, { ...success, permission_denials: [refusal("npm test")] }], "plan", [0, "Done."]],
])("Claude Code's result %j is read in full", (message, mode, expected) => {
  const read = readEvents("claude", [message], mode);
  expect([read.exitCode, read.stdout]).toEqual(expected);
});

test("a refused check fails the run, and a refused command that only names a test does not", () => {
  const checks = ["./run-tests.sh", "cd api && npx playwright test 2>&1 | tail", "CI=1 node --test"];
  checks.push('sh -c "just lint"', "git stash; just check");
  const others = ["git add test/a.test.ts", 'git commit -m "Add it; make the tests pass"', "rm test/old.ts"];
  others.push("npm install -D vitest", "cd test && grep -r lint .", "cat > a.md <<'EOF'\nRun the tests\nEOF");
  const fails = (command) => {
    return readEvents("claude", [{ ...success, permission_denials: [refusal(command)] }]).exitCode === 1;
  };
  expect([...checks, ...others].filter(fails)).toEqual(checks);
});

test("a long report keeps its last line, and a long last line keeps its end", () => {
  const { output } = readOutput(`${"words\n".repeat(9000)}The work is kept.`);
  expect([output.length, output.slice(-18)]).toEqual([REPORT_CHARACTERS_MAX, "\nThe work is kept."]);
  expect(readOutput(`Failed: ${"x".repeat(9000)} It is kept.`).lastLine).toMatch(
    /^Failed: x+…x+ It is kept\.$/,
  );
  expect(readOutput("10%\r90%\rNo space left\r\n").lastLine).toBe("No space left");
});

test.each([
  [
    "claude",
    [
      { type: "system", subtype: "init" },
      {
        type: "assistant",
        message: { content: [{ type: "tool_use", name: "Bash", input: { command: "npm test" } }] },
      },
      {
        type: "user",
        message: { content: [{ type: "tool_result", content: [{ type: "text", text: "3 passed" }] }] },
      },
      { type: "assistant", message: { content: [{ type: "text", text: "Done." }] } },
      {
        ...success,
        total_cost_usd: 0.25,
        modelUsage: {
          a: { inputTokens: 70, cacheReadInputTokens: 20, outputTokens: 4 },
          b: { inputTokens: 10, outputTokens: 1 },
        },
      },
    ],
    0.25,
  ],
  [
    "codex",
    [
      { type: "thread.started" },
      { type: "item.started", item: { type: "command_execution", command: "npm test" } },
      {
        type: "item.completed",
        item: { type: "command_execution", command: "npm test", aggregated_output: "3 passed\n" },
      },
      { type: "item.completed", item: { type: "agent_message", text: "Done." } },
      { type: "turn.completed", usage: { input_tokens: 100, cached_input_tokens: 20, output_tokens: 5 } },
    ],
    null,
  ],
  [
    "opencode",
    [
      {
        type: "tool_use",
        part: { tool: "bash", state: { input: { command: "npm test" }, output: "3 passed" } },
      },
      {
        type: "step_finish",
        part: { cost: 0.2, tokens: { input: 60, output: 3, cache: { read: 20, write: 0 } } },
      },
      { type: "text", part: { text: "Done." } },
      { type: "step_finish", part: { cost: 0.05, tokens: { input: 20, output: 1, reasoning: 1 } } },
    ],
    0.25,
  ],
])("the events of %s give a readable log, the final message and the cost", (agent, events, usd) => {
  const { log, stdout, usage, exitCode } = readEvents(agent, [
    null,
    { type: "new_kind", part: 3 },
    ...events,
  ]);
  expect(log.join("\n")).toMatch(/^> \w+: npm test\n {2}3 passed\nDone\.$/);
  expect([exitCode, stdout, usage]).toEqual([0, "Done.", { usd, inputTokens: 100, outputTokens: 5 }]);
});

test.each([
  ["codex", { type: "turn.failed", error: { message: "No credit" } }],
  ["opencode", { type: "error", error: { name: "APIError", data: { message: "No credit" } } }],
])("a failure that %s reports fails the run, at a cost that is not known", (agent, event) => {
  expect(readEvents(agent, [event])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/No credit$/),
    usage: { usd: null },
  });
});
