// In a clone, installs the packages when they are missing or out of date, so that one command is enough to
// start. Plain JavaScript with no dependency, because nothing can run TypeScript yet.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { IS_CLONE, PROJECT_ROOT } from "./paths.js";

/** @param {string} folder */
function readManifest(folder) {
  const path = join(PROJECT_ROOT, folder, "package.json");
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
}

/** @param {string} message */
function fail(message) {
  console.error(message);
  process.exit(1);
}

const { engines, dependencies, devDependencies } = readManifest(".");

const oldestNode = engines.node.replace(">=", "");
if (process.versions.node.localeCompare(oldestNode, "en", { numeric: true }) < 0) {
  fail(`Branchyard needs Node ${oldestNode} or later, and this is ${process.versions.node}.`);
}

function isInstalled() {
  // npm writes this file last, so an install that was cut short lacks it.
  const finished = existsSync(join(PROJECT_ROOT, "node_modules/.package-lock.json"));
  const wanted = Object.entries({ ...dependencies, ...devDependencies });
  return (
    finished && wanted.every(([name, version]) => readManifest(`node_modules/${name}`)?.version === version)
  );
}

if (IS_CLONE && !isInstalled()) {
  console.error("Installing packages…");
  const { status } = spawnSync("npm ci --include=dev --no-audit --no-fund", {
    cwd: PROJECT_ROOT,
    shell: true,
    // Standard output is kept for results.
    stdio: ["ignore", process.stderr, process.stderr],
  });
  if (status !== 0) fail("The install failed. Put right what npm reports above, then try again.");
}
