/** How each lock is checked against its manifests, in one tree. */
import { describe, expect, test } from "vitest";
import { lockStateOf, projectsAt } from "../../src/symbols/locks/projects.ts";
import {
  meetsCargoRequirement,
  meetsNpmRange,
  meetsPythonSpecifier,
} from "../../src/symbols/locks/ranges.ts";
import { sourceTreeOf } from "../support/files-in-memory.ts";
import { LOCKED } from "../support/locked-projects.ts";

function faultsOf(files) {
  const tree = sourceTreeOf(files);
  const projects = Object.keys(files).flatMap((path) =>
    projectsAt(tree, path).filter(({ lock }) => lock === path),
  );
  const whys = projects.flatMap((project) =>
    (lockStateOf(tree, project).faults() ?? []).map(({ why }) => why),
  );
  return [...whys, ...tree.unreadable.values()];
}

/** Each row has a title, edits as `[path, old, new]`, and the faults. An edit without `old` writes the file. */
function testFaults(project, rows) {
  test.each([["in step", []], ...rows])("%s", (_, edits, ...expected) => {
    const files = { ...project };
    for (const [path, old, text] of edits) {
      if (old) expect(files[path]).toContain(old);
      files[path] = old ? files[path].replace(old, text) : text;
    }
    expect(faultsOf(files)).toEqual(expected);
    const saved = Object.entries(files).map(([path, text]) => [
      path,
      `\ufeff${text.trimEnd().replaceAll("\n", "\r\n")}`,
    ]);
    expect(faultsOf(Object.fromEntries(saved)), "as Windows saves it").toEqual(expected);
  });
}

describe("npm", () => {
  const [root, lock] = ["package.json", "package-lock.json"];
  const oldTick = [lock, '"tick": "^1.0.0"\n', '"tick": "^0.9.0"\n'];
  const overrides = (json) => [root, '"workspaces"', `"overrides": ${json}, "workspaces"`];
  const peer = [lock, '"version": "1.0.0"\n', '"version": "1.0.0", "peerDependencies": { "clock": "^3" }\n'];
  testFaults(LOCKED.npm, [
    ["a range of the manifest", [[root, "^2.0.0", "~2.1.0"]], "clock ~2.1.0 is wanted and 2.0.0 is locked"],
    [
      "an alias",
      [[root, "^2.0.0", "npm:@old/clock@^1"]],
      "clock npm:@old/clock@^1 is wanted and 2.0.0 is locked",
    ],
    ["not a tag", [[root, "^2.0.0", "next"]]],
    ["a range in the lock", [oldTick], "tick ^0.9.0 is wanted and 1.0.0 is locked"],
    ["not an overridden range", [oldTick, overrides('{ "tick": "1.0.0" }')]],
    ["not one overridden below a package", [oldTick, overrides('{ "clock": { "tick": "1.0.0" } }')]],
    ["an override", [overrides('{ "tick": "1.1.0" }')], "tick 1.1.0 is wanted and 1.0.0 is locked"],
    [
      "not with a nested copy",
      [
        oldTick,
        [lock, '"node_modules/tick"', '"node_modules/clock/node_modules/tick": { "version": "0.9.1" }, $&'],
      ],
    ],
    [
      "not an entry that nothing needs",
      [[lock, '"node_modules/tick"', '"node_modules/x": { "dependencies": { "y": "1" } }, $&']],
    ],
    ["a peer", [peer], "clock ^3 is wanted and 2.0.0 is locked"],
    ["not with legacy-peer-deps", [peer, [".npmrc", "", "legacy-peer-deps=true\n"]]],
    [
      "a workspace's dependency",
      [["packages/ui/package.json", "{", '{ "dependencies": { "gone": "1" },']],
      "gone 1 is wanted and is not locked",
    ],
    [
      "a new workspace",
      [["packages/web/package.json", "", '{ "name": "web" }']],
      "web is wanted and is not locked",
    ],
    ["not the root's range of a workspace", [[root, '"clock"', '"ui": "^9", "clock"']]],
    ["not beside a shrinkwrap", [oldTick, ["npm-shrinkwrap.json", "", LOCKED.npm[lock]]]],
    ["not the lock of another tool", [oldTick, [root, "{", '{ "packageManager": "yarn@4.0.0",']]],
    ["version 1", [[lock, "", '{ "lockfileVersion": 1 }']], "a lock file of version 1 is not read"],
    ["not JSON", [[lock, "", "{\n<<<<<<< a\n"]], "it does not parse at line 2"],
  ]);
});

describe("pnpm", () => {
  const [root, lock, workspace] = ["package.json", "pnpm-lock.yaml", "pnpm-workspace.yaml"];
  const override = [
    [workspace, "catalog:", "overrides:\n  '@acme/clock': 2.0.0\ncatalog:"],
    [lock, "importers:", "overrides:\n  '@acme/clock': 2.0.0\n\nimporters:"],
  ];
  testFaults(LOCKED.pnpm, [
    ["a specifier", [[root, "^2.0.0", "2.0.0"]], "@acme/clock 2.0.0 is wanted and ^2.0.0 is locked"],
    [
      "a dependency that is gone",
      [[root, "", "{}"]],
      "@acme/clock is locked for package.json, which does not want it",
    ],
    ["a catalog's range", [[workspace, "^1.0.0", "^1.1.0"]], "tick ^1.1.0 is wanted and ^1.0.0 is locked"],
    ["a catalog's entry", [[workspace, "tick", "tock"]], "tick is wanted from a catalog that lacks it"],
    ["an override", override, "@acme/clock 2.0.0 is wanted and ^2.0.0 is locked"],
    ["not one that is locked", [...override, [lock, "specifier: ^2.0.0", "specifier: 2.0.0"]]],
    [
      "a snapshot",
      [[lock, "      tick: 1.0.0", "      tick: 1.0.1"]],
      "tick 1.0.1 is wanted and is not locked",
    ],
    ["not an alias", [[lock, "      tick: 1.0.0", "      tock: tick@1.0.0"]]],
    [
      "a snapshot under a long key",
      [
        [
          lock,
          "  '@acme/clock@2.0.0(tick@1.0.0)':\n    dependencies:\n      tick: 1.0.0",
          "  ? '@acme/clock@2.0.0(tick@1.0.0)'\n  : dependencies:\n      tick: 1.0.1",
        ],
      ],
      "tick 1.0.1 is wanted and is not locked",
    ],
    ["a package twice", [[lock, "snapshots:\n", "$&\n  tick@1.0.0: {}\n"]], "tick@1.0.0 is locked twice"],
    ["version 5", [[lock, "'9.0'", "5.4"]], "a lock file of version 5 is not read"],
  ]);
  const six = `lockfileVersion: '6.0'\n\ndependencies:\n  clock:\n    specifier: ^2.0.0\n    version: 2.0.0\n\npackages:\n\n  /clock@2.0.0:\n    dependencies:\n      tock: /tick@1.0.0\n\n  /tick@1.0.0:\n    dev: false\n`;
  testFaults({ [root]: '{ "dependencies": { "clock": "^2.0.0" } }', [lock]: six }, [
    [
      "a package of version 6",
      [[lock, "/tick@1.0.0:", "/tick@1.1.0:"]],
      "tock /tick@1.0.0 is wanted and is not locked",
    ],
  ]);
});

describe("Cargo", () => {
  const [root, app, lock] = ["Cargo.toml", "crates/app/Cargo.toml", "Cargo.lock"];
  const more = (name, version) => [
    lock,
    "[[package]]",
    `$&\nname = "${name}"\nversion = "${version}"\nsource = "registry+r"\n\n$&`,
  ];
  testFaults(LOCKED.cargo, [
    [
      "an inherited requirement",
      [[root, 'clock = "2"', 'clock = ">=2.1, <3"']],
      "clock >=2.1, <3 is wanted and 2.0.0 is locked",
    ],
    [
      "a lost inheritance",
      [[root, 'clock = "2"', ""]],
      "clock is wanted from workspace.dependencies, which lacks it",
    ],
    ["the workspace's version", [[root, "0.1.0", "0.2.0"]], "app 0.2.0 is wanted and 0.1.0 is locked"],
    [
      "not a rename",
      [
        [
          app,
          "[dependencies]\nclock.workspace = true",
          '[target.x.dev-dependencies]\ntime = { package = "clock", version = "2.*" }',
        ],
      ],
    ],
    [
      "a dependency that is gone",
      [[app, "clock.workspace = true", ""]],
      "clock is locked for crates/app/Cargo.toml, which does not want it",
    ],
    ["a package that nothing needs", [more("spare", "1.0.0")], "spare 1.0.0 is locked and nothing wants it"],
    [
      "a second version",
      [more("tick", "2.0.0")],
      "clock does not say which of the locked versions of tick it wants",
    ],
    ["a package twice", [more("tick", "1.0.0")], "tick 1.0.0 is locked twice"],
    ["not a needless version", [[lock, ' "tick",', ' "tick 1.0.0",']]],
    [
      "not an excluded crate",
      [
        [root, "members", 'exclude = ["crates/fuzz"]\nmembers'],
        ["crates/fuzz/Cargo.toml", "", '[package]\nname = "fuzz"'],
      ],
    ],
  ]);
});

describe("uv", () => {
  const [root, lock] = ["pyproject.toml", "uv.lock"];
  testFaults(LOCKED.uv, [
    ["a specifier", [[root, ">=2,<3", ">=2"]], "clock >=2 is wanted and >=2,<3 is locked"],
    ["not its spelling", [[root, "clock>=2,<3", "Clock[fast] (<3, >=2.0)"]]],
    [
      "a locked version",
      [[lock, 'version = "2.0.0"', 'version = "3.0.0"']],
      "clock >=2,<3 is wanted and 3.0.0 is locked",
    ],
    [
      "an extra",
      [[root, "[dependency-groups]", '[project.optional-dependencies]\nx = ["bell"]\n$&']],
      "bell is wanted and is not locked",
    ],
    [
      "an included group",
      [[root, 'dev = ["tick"]', '$&\nall = [{ include-group = "dev" }]']],
      "tick is wanted and is not locked",
    ],
    [
      "a group that is gone",
      [[root, 'dev = ["tick"]', ""]],
      "tick is locked for pyproject.toml, which does not want it",
    ],
    [
      "a package that is gone",
      [[lock, 'name = "tick"\nversion', 'name = "tock"\nversion']],
      "tick is wanted and is not locked",
    ],
    [
      "a new member",
      [
        [root, "[dependency-groups]", '[tool.uv.workspace]\nmembers = ["libs/*"]\n$&'],
        ["libs/a/pyproject.toml", "", '[project]\nname = "A_b"'],
      ],
      "a-b is wanted and is not locked",
    ],
  ]);
});

describe("Go", () => {
  const newer = ["go.mod", "tick v1.0.0", "tick v1.1.0"];
  const replace = (target) => ["go.mod", "go 1.22", `replace example.com/tick => ${target}`];
  testFaults(LOCKED.go, [
    ["a checksum", [newer], "example.com/tick v1.1.0 is wanted and has no checksum"],
    ["not of a folder", [newer, replace("./tick")]],
    [
      "that of a replacement",
      [replace("example.com/fork v1.0.0")],
      "example.com/fork v1.0.0 is wanted and has no checksum",
    ],
    [
      "not one that the workspace has",
      [
        newer,
        ["go.work", "", "use .\n"],
        ["go.work.sum", "", "example.com/tick v1.1.0 h1:a\nexample.com/tick v1.1.0/go.mod h1:a\n"],
      ],
    ],
    [
      "two versions",
      [["go.mod", "go 1.22", "require example.com/tick v0.9.0"]],
      "example.com/tick is wanted as both v0.9.0 and v1.0.0",
    ],
    [
      "a vendored version",
      [
        [
          "vendor/modules.txt",
          "",
          "# example.com/clock v1.0.0\n## explicit; go 1.22\n# example.com/tick v0.9.0\n## explicit\n",
        ],
      ],
      "example.com/tick v1.0.0 is wanted and v0.9.0 is locked",
    ],
  ]);
});

test.each([
  [
    meetsNpmRange,
    "1.10.0",
    ["^1.9.0", "1.x || 2", ">= 1 < 2", "github:a/b", "file:../a"],
    ["^1.10.1", "^11.0.0", "~1.9"],
  ],
  [meetsNpmRange, "2.0.0-rc.1", ["^2.0.0-rc.0", "*"], ["^2.0.0", "^1.0.0"]],
  [
    meetsCargoRequirement,
    "0.3.5+build",
    ["0.3", "0", "0.*", "=0.3.5", "> 0.2, < 0.4", ""],
    ["0.2", "0.3.6", "1"],
  ],
  [
    meetsPythonSpecifier,
    "2.4",
    ["==2.4.0", "~=2.1", "==2.*", "!=2.3.*", "<2.4rc1", ""],
    ["~=2.3.0", ">2.4", "!=2.*", ">=1,<2"],
  ],
])("%o of %s", (meets, version, inside, outside) => {
  expect([...inside, ...outside].filter((range) => meets(version, range))).toEqual(inside);
});
