import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { Checkout, write } from "../support/checkout.ts";
import { runProgram } from "../support/command.ts";

const OWN_FILES = {
  ".claude/settings.json":
    '\ufeff{\r\n\t// Ours.\r\n\t"hooks": { "PreToolUse": [{ "matcher": "Bash", "hooks": [] }] },\r\n}\r\n',
  ".mcp.json": '{"mcpServers":{"docs":{"command":"docs"}}}',
  ".codex/config.toml": '# Ours.\nmodel = "large"',
  "opencode.jsonc": "",
};

function checkoutWith(files) {
  const checkout = new Checkout({ main: { "a.txt": "a\n" } });
  write(checkout.git.path, files);
  return { checkout, read: (path) => readFileSync(join(checkout.git.path, path), "utf8") };
}

test.each([
  ["no files", {}],
  ["files as people keep them", OWN_FILES],
])("with %s, init twice changes nothing more, and --remove gives back every byte", async (_, files) => {
  const { checkout, read } = checkoutWith(files);
  const before = checkout.digests();
  const unasked = await checkout.run(["init"]);
  expect(unasked).toMatchObject({ status: 1, stdout: expect.stringMatching(/\+.*hook claude/) });
  expect(checkout.digests()).toEqual(before);

  expect((await checkout.run(["init", "--yes"])).status).toBe(0);
  const after = checkout.digests();
  expect(parseToml(read(".codex/config.toml")).mcp_servers.branchyard.args.at(-1)).toBe("mcp");
  expect(parse(read(".mcp.json")).mcpServers.branchyard.args.at(-1)).toBe("mcp");
  const { command } = parse(read(".claude/settings.json")).hooks.PreToolUse.at(-1).hooks[0];
  expect((await runProgram("sh", ["-c", command], { input: "?" })).stdout).toMatch(/not JSON/);
  expect((await checkout.run(["init", "--yes"])).stdout).toMatch(/set up already/);
  expect(checkout.digests()).toEqual(after);

  await checkout.run(["init", "--remove", "--yes"]);
  expect(checkout.digests()).toEqual(before);
});

test("--remove keeps what a person has added since", async () => {
  const { checkout, read } = checkoutWith(OWN_FILES);
  expect((await checkout.run(["init", "--yes"])).stdout).toMatch(/It has comments, which are kept/);
  write(checkout.git.path, {
    ".claude/settings.json": read(".claude/settings.json").replace("Ours", "Edited"),
    ".codex/config.toml": `${read(".codex/config.toml")}\n[tui]\nbell = true\n`,
  });
  await checkout.run(["init", "--remove", "--yes"]);
  expect(read(".claude/settings.json")).toContain("// Edited.");
  expect(parse(read(".claude/settings.json")).hooks.PreToolUse).toEqual([{ matcher: "Bash", hooks: [] }]);
  expect(parseToml(read(".codex/config.toml"))).toEqual({ model: "large", tui: { bell: true } });
});

test("an entry that init would not write is named, and is neither replaced nor removed", async () => {
  const files = {
    ".claude/settings.json":
      '{"hooks":{"PreToolUse":[{"hooks":[{"command":"npx branchyard hook claude"}]}]}}',
    ".mcp.json": '{"mcpServers":{"branchyard":{"type":"http","url":"https://yard.invalid/mcp"}}}',
    ".codex/config.toml": '[mcp_servers.branchyard]\nurl = "https://yard.invalid/mcp"\n',
    "opencode.json": '{"mcp":{"branchyard":{"type":"local","command":["branchyard","mcp"],"enabled":false}}}',
  };
  const { checkout } = checkoutWith(files);
  const before = checkout.digests();
  for (const flags of [[], ["--remove"]]) {
    const { stdout } = await checkout.run(["init", "--yes", ...flags]);
    expect(stdout.match(/^\S+(?= has a different entry)/gm)).toEqual(Object.keys(files));
    expect(checkout.digests()).toEqual(before);
  }
});

test("--remove takes out what init wrote in another clone", async () => {
  const { checkout } = checkoutWith({});
  const before = checkout.digests();
  await checkout.run(["init", "--yes"]);
  rmSync(join(checkout.git.path, ".git/branchyard-init.json"));
  await checkout.run(["init", "--remove", "--yes"]);
  expect(checkout.digests()).toEqual(before);
});

test.each([
  [".mcp.json", '{\n"mcpServers": {{', /\.mcp\.json is not JSON at line 2/],
  [".claude/settings.json", '{"hooks": []}', /has no object at hooks/],
  [".codex/config.toml", "model = ", /is not TOML at line 1/],
  ["opencode.json", Buffer.from("\ufeff{}", "utf16le"), /is not UTF-8/],
])("a broken %s is named, and nothing is written", async (path, content, words) => {
  const { checkout } = checkoutWith({ [path]: content });
  const before = checkout.digests();
  expect(await checkout.run(["init", "--yes"])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(words),
  });
  expect(checkout.digests()).toEqual(before);
});
