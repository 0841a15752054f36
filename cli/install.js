// Installs the packages when they are missing or out of date, so that a fresh clone needs one command.
// Plain JavaScript with no dependency, because nothing can run TypeScript yet.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const root = new URL("..", import.meta.url);

function readManifest(folder) {
  const path = new URL(`${folder}/package.json`, root);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

const { engines, dependencies, devDependencies } = readManifest(".");

const oldestNode = engines.node.replace(">=", "");
if (process.versions.node.localeCompare(oldestNode, "en", { numeric: true }) < 0) {
  fail(`Branchyard needs Node ${oldestNode} or later, and this is ${process.versions.node}.`);
}

// npm writes this file last, so an install that was cut short lacks it.
const finished = existsSync(new URL("node_modules/.package-lock.json", root));
const current = Object.entries({ ...dependencies, ...devDependencies }).every(
  ([name, version]) => readManifest(`node_modules/${name}`)?.version === version,
);
if (!finished || !current) {
  console.error("Installing packages…");
  const { status } = spawnSync("npm ci --include=dev --no-audit --no-fund", {
    cwd: root,
    shell: true,
    // Standard output is kept for results.
    stdio: ["ignore", process.stderr, process.stderr],
  });
  if (status !== 0) fail("The install failed. Put right what npm reports above, then try again.");
}
