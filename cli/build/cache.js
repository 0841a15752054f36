// Caches builds by a digest of their sources. Plain JavaScript, since it is needed to build the command
// itself.
import { createHash } from "node:crypto";
import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildsFolder, PROJECT_ROOT } from "../paths.js";

/** An older build is kept this long, because another process may be about to start it. */
const BUILD_KEPT_MS = 10 * 60_000;

/**
 * Returns a digest of the files at or under `paths`, which are relative to the project's root.
 * @param {readonly string[]} paths
 * @param {(file: string, stats: import("node:fs").Stats) => string | Buffer} identify
 */
export function digestSources(paths, identify) {
  const hash = createHash("sha256");
  /** @param {string} name */
  const add = (name) => {
    const path = `${PROJECT_ROOT}${name}`;
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const entry of readdirSync(path).sort()) add(`${name}/${entry}`);
    else if (stats) hash.update(`${name}\0${stats.size}\0`).update(identify(path, stats));
  };
  for (const name of paths) add(name);
  return hash.digest("hex").slice(0, 16);
}

/**
 * Returns the folder of the build of this `kind` and `digest`. If there is none yet, `build` fills one.
 * @param {string} kind
 * @param {string} digest
 * @param {(folder: string) => Promise<void>} build
 */
export async function cachedBuild(kind, digest, build) {
  const cacheFolder = join(buildsFolder(), kind);
  if (existsSync(join(cacheFolder, digest))) return join(cacheFolder, digest);
  const builds = writable(cacheFolder);
  const folder = join(builds, digest);
  for (const name of readdirSync(builds)) {
    const builtAtMs = statSync(join(builds, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - builtAtMs > BUILD_KEPT_MS) remove(join(builds, name));
  }
  // Build in a draft folder and then rename it, so that no process ever starts half a build.
  const draft = mkdtempSync(join(builds, "draft-"));
  try {
    await build(draft);
    renameSync(draft, folder);
  } catch (error) {
    remove(draft);
    // The rename fails if another process built the same sources first, and then its build serves.
    if (!existsSync(folder)) throw error;
  }
  return folder;
}

/**
 * Returns `folder` if it can be written, and otherwise a temporary folder that is removed at exit. A
 * container may have no writable home.
 * @param {string} folder
 */
function writable(folder) {
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
    return folder;
  } catch {
    const temporary = mkdtempSync(join(tmpdir(), "branchyard-build-"));
    process.on("exit", () => remove(temporary));
    return temporary;
  }
}

/** @param {string} folder */
function remove(folder) {
  rmSync(folder, { recursive: true, force: true });
}
