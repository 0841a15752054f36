import { expect, test } from "vitest";
import { unreadSourceAt } from "../../src/symbols/languages/registry.ts";

const paths = (text) => text.trim().split(/\s+/);

test.each([
  ["main.tf", "Terraform"],
  ["schema.graphql", "GraphQL"],
  ["api/v1.proto", "Protobuf"],
  ["migrations/0002_a.SQL", "SQL"],
  ["Makefile", "Make"],
  ["CMakeLists.txt", "CMake"],
  ["docker/Dockerfile.dev", "Dockerfile"],
  [".bashrc", "Shell"],
  ["src/license.zig", "Zig"],
  ["src/shop.gleam", ".gleam"],
  ["src/readme.hx", ".hx"],
  ["config.h.in", ".in"],
  ["Justfile", "Justfile"],
])("%s is source in %s", (path, name) => {
  expect(unreadSourceAt(path, false)?.name).toBe(name);
});

test("prose, data and assets are not source, even with the executable bit", () => {
  const inert = paths(`
    README README.md docs/guide.rst LICENSE LICENSE-MIT LICENSE.BSD LICENSE-APACHE-2.0 COPYING.LESSER AUTHORS NOTICE
    CHANGELOG .github/CODEOWNERS .gitignore .dockerignore .gitattributes .editorconfig .npmrc .prettierrc .nvmrc
    .python-version .env.example config.yml.dist py.typed MANIFEST.in requirements/dev.in setup.cfg tox.ini go.mod
    go.sum go.work package-lock.json yarn.lock pnpm-lock.yaml bun.lockb Cargo.lock uv.lock logo.PNG font.woff2
    site.css data.csv a.test.ts.snap Dockerfile.md
  `);
  for (const executable of [false, true])
    expect(inert.filter((path) => unreadSourceAt(path, executable))).toEqual([]);
});

test("a script is source, even under a name that prose may have", () => {
  expect(unreadSourceAt("scripts/install", true)?.name).toBe("Shell");
});
