/** Locks that are in step on each branch, and not in their merge. */
import { describe, expect, test } from "vitest";
import { LOCKED } from "../../support/locked-projects.ts";
import { branchOf, reportOn } from "../../support/repository.ts";
import { append, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const { npm, pnpm, cargo, uv, go } = LOCKED;

const wanting = (range) => ({
  "package.json": npm["package.json"].replace("^2.0.0", range),
  "package-lock.json": npm["package-lock.json"].replace("^2.0.0", range),
});
const refresh = { "package-lock.json": npm["package-lock.json"].replace('"2.0.0"', '"2.0.1"') };

describe("npm", () => {
  const { "package-lock.json": lock, ...unlocked } = npm;
  testSemanticConflicts(service, npm, [
    ["a pin and a refresh", wanting("2.0.0"), refresh, "lock_mismatch clock"],
    ["not a range that holds the new version", wanting("~2.0.0"), refresh],
    ["not a side that is out of step alone", wanting("1.0.0"), refresh],
  ]);
  testSemanticConflicts(service, unlocked, [
    [
      "a first lock",
      { "package-lock.json": lock },
      { "package.json": ["^2.0.0", "^3.0.0"] },
      "lock_mismatch clock",
    ],
  ]);
});

describe("pnpm", () => {
  const bump = { "pnpm-lock.yaml": (text) => text.replace(/(?<!\^)1\.0\.0/g, "1.0.1") };
  const web = (name, specifier, version) => ({
    "apps/web/package.json": JSON.stringify({ dependencies: { [name]: specifier } }),
    "pnpm-workspace.yaml": ["packages:", "packages:\n  - apps/*"],
    "pnpm-lock.yaml": [
      "  packages/ui:",
      `  apps/web:\n    dependencies:\n      ${name}:\n        specifier: ${specifier}\n        version: ${version}\n\n  packages/ui:`,
    ],
  });
  testSemanticConflicts(service, pnpm, [
    ["a new use of a version that is gone", bump, web("tick", "^1.0.0", "1.0.0"), "lock_mismatch tick"],
    [
      "one package twice",
      { "pnpm-lock.yaml": ["snapshots:\n", "snapshots:\n\n  bell@1.0.0: {}\n"] },
      { "pnpm-lock.yaml": append("\n  bell@1.0.0: {}\n") },
      "lock_mismatch bell",
    ],
    ["not of a workspace", bump, web("ui", "workspace:*", "link:../../packages/ui")],
  ]);
});

describe("Cargo", () => {
  const release = { "Cargo.toml": ["0.1.0", "0.2.0"], "Cargo.lock": ["0.1.0", "0.2.0"] };
  const web = (version) => ({
    "crates/web/Cargo.toml": `[package]\nname = "web"\n${version}\n`,
    "Cargo.lock": append('\n[[package]]\nname = "web"\nversion = "0.1.0"\n'),
  });
  testSemanticConflicts(service, cargo, [
    ["a release and a new crate", release, web("version.workspace = true"), "lock_mismatch web"],
    ["not one with its own version", release, web('version = "0.1.0"')],
  ]);
});

describe("uv", () => {
  const drop = {
    "pyproject.toml": ['["clock>=2,<3"]', "[]"],
    "uv.lock": (text) =>
      text.replace(
        /dependencies = .*\n.*"clock" },\n]\n|requires-dist.*\n|\[\[package]]\nname = "clock"[^@]*?\n\n/g,
        "",
      ),
  };
  const needing = (name) => ({ "uv.lock": append(`dependencies = [\n    { name = "${name}" },\n]\n`) });
  testSemanticConflicts(service, uv, [
    ["a new need of a package that is gone", drop, needing("clock"), "lock_mismatch clock"],
    ["not of one that stays", drop, needing("app")],
  ]);
});

describe("Go", () => {
  const sums = "example.com/bell v1.0.0 h1:a=\nexample.com/bell v1.0.0/go.mod h1:a=\n";
  const require = { "go.mod": append("require example.com/bell v1.0.0\n") };
  testSemanticConflicts(
    service,
    { ...go, "go.sum": `${sums}${go["go.sum"]}example.com/z v1.0.0/go.mod h1:a=\n` },
    [
      [
        "a new need of a checksum that is gone",
        { "go.sum": [sums, ""] },
        require,
        "lock_mismatch example.com/bell",
      ],
      ["not of one that stays", { "go.sum": ["example.com/z v1.0.0/go.mod h1:a=\n", ""] }, require],
    ],
  );
});

test("a finding gives both lines, and the command that mends it", async () => {
  const { pairs, order } = await reportOn(service, { main: npm, pin: wanting("2.0.0"), refresh });
  expect(pairs[0].findings).toMatchObject([
    {
      message:
        "refresh changes package-lock.json, and pin changes package.json so that, with both, clock 2.0.0 is wanted and 2.0.1 is locked.",
      locations: [
        { branch: "refresh", path: "package-lock.json", line: 11 },
        { branch: "pin", path: "package.json", line: 7 },
      ],
      fix: { branch: "pin", text: expect.stringContaining("`npm install`") },
    },
  ]);
  expect(order.land).toEqual([]);
});

test("the order holds a branch that puts the lock out of step only with two others", async () => {
  const crate = (name, more) => `[[package]]\nname = "${name}"\nversion = "0.0.0"\n${more}\n`;
  const manifest = (name, more) => ({ [`${name}/Cargo.toml`]: `[package]\nname = "${name}"\n${more}` });
  const names = ["a", "b", "c"];
  const lock = (without) =>
    names.map((name) => crate(name, name === without ? "" : 'dependencies = ["tick"]\n')).join("") +
    crate("tick", 'source = "registry+r"');
  const main = Object.assign(
    { "Cargo.toml": '[workspace]\nmembers = ["*"]\n', "Cargo.lock": lock() },
    ...names.map((name) => manifest(name, '[dependencies]\ntick = "0"\n')),
  );
  const drops = names.map((name) => [name, { ...manifest(name, ""), "Cargo.lock": lock(name) }]);
  const { pairs, order } = await reportOn(service, { main, ...Object.fromEntries(drops) });
  expect(pairs).toEqual([]);
  expect(order.land).toHaveLength(2);
  expect(order.held).toMatchObject([{ why: "rehearsal_conflict" }]);
});

test("a lock that cannot be read is unknown only where two changes meet in it", async () => {
  const report = await reportOn(service, {
    main: { ...npm, "package-lock.json": '{ "lockfileVersion": 1 }' },
    pin: { "package.json": wanting("2.0.0")["package.json"] },
    refresh: { "package-lock.json": '{ "lockfileVersion": 1, "dependencies": {} }' },
    script: { "package.json": npm["package.json"].replace("{", '{\n  "scripts": {},') },
  });
  expect(branchOf(report, "pin").unknown).toMatchObject([{ path: "package-lock.json", with: ["refresh"] }]);
  expect(branchOf(report, "script").unknown).toEqual([]);
});
