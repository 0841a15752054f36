/** A small project for each package manager. Each wants `clock`, which needs `tick`, and its lock is in step. */
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

export const LOCKED = {
  npm: {
    "package.json": json({ name: "app", workspaces: ["packages/*"], dependencies: { clock: "^2.0.0" } }),
    "packages/ui/package.json": json({ name: "ui", version: "0.1.0" }),
    "package-lock.json": json({
      lockfileVersion: 3,
      packages: {
        "": { dependencies: { clock: "^2.0.0" }, name: "app" },
        "node_modules/clock": { version: "2.0.0", dependencies: { tick: "^1.0.0" } },
        "node_modules/tick": { version: "1.0.0" },
        "node_modules/ui": { resolved: "packages/ui", link: true },
        "packages/ui": { version: "0.1.0" },
      },
    }),
  },
  pnpm: {
    "package.json": json({ dependencies: { "@acme/clock": "^2.0.0" } }),
    "packages/ui/package.json": json({ name: "ui", devDependencies: { tick: "catalog:" } }),
    "pnpm-workspace.yaml": "packages:\n  - packages/**\ncatalog:\n  tick: ^1.0.0\n",
    "pnpm-lock.yaml": `lockfileVersion: '9.0'

catalogs:
  default:
    tick:
      specifier: ^1.0.0
      version: 1.0.0

importers:

  .:
    dependencies:
      '@acme/clock':
        specifier: ^2.0.0
        version: 2.0.0(tick@1.0.0)

  packages/ui:
    devDependencies:
      tick:
        specifier: 'catalog:'
        version: 1.0.0

packages:

  '@acme/clock@2.0.0':
    resolution: {integrity: sha512-a}

  tick@1.0.0:
    resolution: {integrity: sha512-b}

snapshots:

  '@acme/clock@2.0.0(tick@1.0.0)':
    dependencies:
      tick: 1.0.0

  tick@1.0.0: {}
`,
  },
  cargo: {
    "Cargo.toml": `[workspace]
members = ["crates/*"]

[workspace.package]
version = "0.1.0"

[workspace.dependencies]
clock = "2"
`,
    "crates/app/Cargo.toml":
      '[package]\nname = "app"\nversion.workspace = true\n\n[dependencies]\nclock.workspace = true\n',
    "Cargo.lock": `version = 4

[[package]]
name = "app"
version = "0.1.0"
dependencies = [
 "clock",
]

[[package]]
name = "clock"
version = "2.0.0"
source = "registry+r"
dependencies = [
 "tick",
]

[[package]]
name = "tick"
version = "1.0.0"
source = "registry+r"
`,
  },
  uv: {
    "pyproject.toml": `[project]
name = "app"
version = "0.1.0"
dependencies = ["clock>=2,<3"]

[dependency-groups]
dev = ["tick"]
`,
    "uv.lock": `version = 1

[[package]]
name = "app"
version = "0.1.0"
source = { virtual = "." }
dependencies = [
    { name = "clock" },
]

[package.dev-dependencies]
dev = [
    { name = "tick" },
]

[package.metadata]
requires-dist = [{ name = "clock", specifier = ">=2,<3" }]

[package.metadata.requires-dev]
dev = [{ name = "tick" }]

[[package]]
name = "clock"
version = "2.0.0"
source = { registry = "r" }
dependencies = [
    { name = "tick" },
]
wheels = [
    { url = "clock.whl", hash = "sha256:a" },
]

[[package]]
name = "tick"
version = "1.0.0"
source = { registry = "r" }
`,
  },
  go: {
    "go.mod":
      "module app\n\ngo 1.22\n\nrequire example.com/clock v1.0.0\n\nrequire (\n\texample.com/tick v1.0.0 // indirect\n)\n",
    "go.sum": ["clock v1.0.0", "clock v1.0.0/go.mod", "tick v1.0.0", "tick v1.0.0/go.mod"]
      .map((module) => `example.com/${module} h1:a=\n`)
      .join(""),
  },
};
