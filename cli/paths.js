// Where this copy of Branchyard is installed, and where it may write. Plain JavaScript, since it runs before
// any build. It must stay directly in `cli/`, and `launch.js` matches its file name.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const PROJECT_ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Whether this is a git clone and not an installed package, which has no lock file. Only a clone is written to. */
export const IS_CLONE = existsSync(join(PROJECT_ROOT, "package-lock.json"));

/** Returns the folder for builds. Each installed copy has its own, so that none deletes another's builds. */
export function buildsFolder() {
  if (IS_CLONE) return join(PROJECT_ROOT, "dist");
  const copy = createHash("sha256").update(PROJECT_ROOT).digest("hex").slice(0, 16);
  return join(userFolder("XDG_CACHE_HOME", ".cache"), copy);
}

/** Returns the folder in which `serve` keeps its state by default. */
export function stateFolder() {
  return IS_CLONE ? join(PROJECT_ROOT, ".branchyard") : userFolder("XDG_STATE_HOME", ".local/state");
}

/**
 * Resolves a path that the user typed. npm runs the project's scripts in the project's folder, and says in
 * `INIT_CWD` where the user was.
 * @param {string} path
 */
export function resolveUserPath(path) {
  const moved = resolve(PROJECT_ROOT) === process.cwd();
  return resolve((moved && process.env.INIT_CWD) || ".", path);
}

/**
 * @param {string} variable
 * @param {string} fallback
 */
function userFolder(variable, fallback) {
  const given = process.env[variable] ?? "";
  return join(isAbsolute(given) ? given : join(homedir(), fallback), "branchyard");
}
