// Reaches the background service of one repository, and starts it if there is none. Plain JavaScript with no
// dependency, because a hook runs it before every edit.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { connect } from "node:net";
import { basename, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { PROJECT_ROOT } from "../paths.js";

const RETRY_MS = 50;
/** A lock with no process in it yet is that of a start which is under way, or was cut short this long ago. */
const START_MS_MAX = 5000;

/**
 * Returns git's own folder for the worktree at `root`, if there is one.
 * @param {string} root
 */
export function gitDirOf(root) {
  const entry = join(root, ".git");
  const stats = existsSync(entry) && statSync(entry);
  if (!stats) return undefined;
  const gitDir = stats.isFile()
    ? resolve(
        root,
        readFileSync(entry, "utf8")
          .replace(/^gitdir:/, "")
          .trim(),
      )
    : entry;
  return existsSync(join(gitDir, "HEAD")) ? gitDir : undefined;
}

/**
 * Finds the worktree that holds a folder, without starting git.
 * @param {string} folder
 * @returns {{ root: string, commonDir: string } | undefined}
 */
export function worktreeAround(folder) {
  const gitDir = gitDirOf(folder);
  if (!gitDir) return dirname(folder) === folder ? undefined : worktreeAround(dirname(folder));
  const pointer = join(gitDir, "commondir");
  const commonDir = existsSync(pointer) ? resolve(gitDir, readFileSync(pointer, "utf8").trim()) : gitDir;
  return { root: realpathSync(folder), commonDir: realpathSync(commonDir) };
}

/**
 * Follows symbolic links in as much of a path as exists.
 * @param {string} path
 * @returns {string}
 */
export function realPathOf(path) {
  return existsSync(path) ? realpathSync(path) : join(realPathOf(dirname(path)), basename(path));
}

/**
 * Returns the paths of a repository's socket, lock and log. Their folder admits only this user. It does not follow
 * `TMPDIR`, since an agent gives its hooks and its MCP servers different environments.
 * @param {string} commonDir
 */
export function placesOf(commonDir) {
  const user = process.getuid?.();
  const folder = `/tmp/branchyard-${user}`;
  mkdirSync(folder, { mode: 0o700, recursive: true });
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== user || stats.mode & 0o077)
    throw new Error(`${folder} is open to other users. Remove it, and it is made anew.`);
  const stem = join(folder, createHash("sha256").update(commonDir).digest("hex").slice(0, 24));
  return { socket: `${stem}.socket`, lock: `${stem}.lock`, log: `${stem}.log` };
}

/**
 * Asks one question. Without `mayStart`, it returns `undefined` if no service is running.
 * @param {string} commonDir
 * @param {object} question
 * @param {{ signal: AbortSignal, mayStart: boolean }} options
 * @returns {Promise<any>}
 */
export async function ask(commonDir, question, { signal, mayStart }) {
  const places = placesOf(commonDir);
  for (let hasStarted = false; ; await sleep(RETRY_MS, undefined, { signal })) {
    const text = await exchange(places.socket, question, signal);
    if (text) {
      const { answer, failure } = JSON.parse(text);
      if (failure) throw new Error(failure);
      return answer;
    }
    if (isHeld(places.lock)) continue;
    if (!mayStart) return undefined;
    if (hasStarted) throw new Error(`Its background service did not start. ${places.log} says why.`);
    hasStarted = start(commonDir, places);
  }
}

/**
 * Returns the answer, or the empty string if nobody gave one.
 * @param {string} path
 * @param {object} question
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
function exchange(path, question, signal) {
  return new Promise((done) => {
    let text = "";
    // A socket that fails to connect leaves its listener behind, so each try gets a signal of its own.
    const socket = connect({ path, signal: AbortSignal.any([signal]) }).setEncoding("utf8");
    socket.on("data", (chunk) => {
      text += chunk;
    });
    socket.on("error", () => done("")).on("end", () => done(text));
    socket.end(JSON.stringify(question));
  });
}

/** @param {string} lock */
function isHeld(lock) {
  try {
    const pid = Number(readFileSync(lock, "utf8"));
    return pid ? process.kill(pid, 0) : Date.now() - statSync(lock).mtimeMs < START_MS_MAX;
  } catch {
    return false;
  }
}

/**
 * Starts the service, unless another process is doing so. Returns whether it did.
 * @param {string} commonDir
 * @param {ReturnType<typeof placesOf>} places
 */
function start(commonDir, { lock, log }) {
  // Only one process at a time may replace the lock of a service that has died.
  const turn = `${lock}.turn`;
  try {
    writeFileSync(turn, "", { flag: "wx" });
  } catch {
    if (existsSync(turn) && !isHeld(turn)) rmSync(turn, { force: true });
    return false;
  }
  try {
    if (isHeld(lock)) return false;
    const child = spawn(process.execPath, [join(PROJECT_ROOT, "cli/launch.js"), "background", commonDir], {
      cwd: "/",
      detached: true,
      stdio: ["ignore", "ignore", openSync(log, "w")],
    });
    writeFileSync(lock, String(child.pid));
    child.unref();
    return true;
  } finally {
    rmSync(turn, { force: true });
  }
}
