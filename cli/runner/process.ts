/** Runs a program in a process group of its own, so that everything it starts can be ended with it. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { MIB, PLAN_BYTES_MAX } from "../../src/limits.ts";
import { gitEnvironment } from "../git/run.ts";

/** This much of the start and of the end of each stream is kept. The longest plan fits, even escaped as JSON. */
const KEPT_CHARACTERS = 4 * PLAN_BYTES_MAX;
const QUOTED_CHARACTERS_MAX = 2000;
const LINE_CHARACTERS_MAX = 8 * MIB;
const PATIENCE_MS = { stop: 3000, pipes: 1000 };
/** Two pipes do not keep the order of writes that are closer together than this. */
const SIMULTANEOUS_MS = 200;
const SECRETS = ["BRANCHYARD_TOKEN", "BRANCHYARD_KEY", "BRANCHYARD_GIT_TOKEN"];
const NOT_FOUND = 127;
/** Ends the process group `$1` if standard input closes without a line, as it does when the runner dies. */
const WATCHDOG = `read -r line || { kill -s TERM -- "-$1" && sleep ${PATIENCE_MS.stop / 1000} && kill -s KILL -- "-$1"; }`;

export interface ProcessOptions {
  readonly folder: string;
  readonly signal: AbortSignal;
  readonly input?: string | Uint8Array;
  readonly env?: NodeJS.ProcessEnv;
  /** Returns standard output whole and unchanged, with one character for each byte. */
  readonly exact?: boolean;
  /** Ends the program even if the runner is killed outright. This costs a second process. */
  readonly watched?: boolean;
  /** Is given each line as it comes, without its line end. */
  onLine?(line: string, stream: "stdout" | "stderr"): void;
}

export interface ProcessResult {
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
  /** Whether the program went on writing to standard output after its last word on standard error. */
  readonly endsOnStdout?: boolean;
}

const groups = new Set<number>();

process.on("exit", () => {
  for (const group of groups) endGroup(group, "SIGKILL");
});

/** Runs a program to its end. If the signal aborts, ends the program and throws the signal's reason. */
export async function execute(
  [program, ...args]: readonly string[],
  { folder, signal, input = "", env, exact, watched, onLine }: ProcessOptions,
): Promise<ProcessResult> {
  signal.throwIfAborted();
  const child = spawn(program, args, {
    cwd: folder,
    detached: true,
    // Some programs, opencode among them, believe `PWD` over the folder that they were started in.
    env: { ...withoutSecrets(), PWD: folder, GIT_TERMINAL_PROMPT: "0", ...env },
  });
  const [stdout, stderr] = [collect(child.stdout, exact), collect(child.stderr)];
  const ends = onLine
    ? (["stdout", "stderr"] as const).map((name) => readLines(child[name], (line) => onLine(line, name)))
    : [];
  child.stdin.on("error", () => {});
  const closed = once(child, "close").catch(() => {});
  const group = child.pid;
  if (group === undefined) {
    await closed;
    return {
      exitCode: NOT_FOUND,
      stdout: "",
      stderr: `${program} could not be started. Install it, and put it on PATH.`,
    };
  }
  groups.add(group);
  const dismissWatchdog = watched ? startWatchdog(group) : undefined;
  // An agent gets its prompt only once the watchdog is there, so that it never works unwatched.
  child.stdin.end(input);
  let timer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    endGroup(group, "SIGTERM");
    timer = setTimeout(() => endGroup(group, "SIGKILL"), PATIENCE_MS.stop);
  };
  signal.addEventListener("abort", stop);
  const [code, killer] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
  signal.removeEventListener("abort", stop);
  clearTimeout(timer);
  // Processes that the program left running would go on changing the folder, and would hold its pipes open.
  endGroup(group, "SIGKILL");
  groups.delete(group);
  dismissWatchdog?.();
  await Promise.race([closed, sleep(PATIENCE_MS.pipes, undefined, { ref: false })]);
  // A daemon has left the group. The pipes that it holds would keep the runner from ever exiting.
  for (const pipe of child.stdio) pipe?.destroy();
  for (const end of ends) end();
  signal.throwIfAborted();
  return {
    exitCode: code ?? 128 + constants.signals[killer],
    stdout: exact ? stdout.text : stripVTControlCharacters(stdout.text).trim(),
    stderr: stripVTControlCharacters(stderr.text).trim(),
    endsOnStdout: stdout.lastMs > stderr.lastMs + SIMULTANEOUS_MS,
  };
}

/** Returns what a failed program printed, with the stream that it wrote to last at the end. */
export function lastWords({ stdout, stderr, endsOnStdout }: ProcessResult): string {
  const errors = stderr.slice(-QUOTED_CHARACTERS_MAX);
  return (endsOnStdout ? [errors, stdout] : [stdout, errors]).join("\n").trim();
}

/** Shortens a long text to `kept` characters at each end. */
export function withoutMiddle(text: string, kept: number): string {
  return text.length > 2 * kept ? `${text.slice(0, kept)}…${text.slice(-kept)}` : text;
}

function collect(stream: Readable, exact = false): { text: string; lastMs: number } {
  const kept = { text: "", lastMs: 0 };
  stream.setEncoding(exact ? "latin1" : "utf8").on("data", (chunk: string) => {
    kept.text += chunk;
    kept.lastMs = performance.now();
    if (!exact && kept.text.length > 4 * KEPT_CHARACTERS)
      kept.text = withoutMiddle(kept.text, KEPT_CHARACTERS);
  });
  return kept;
}

/** Returns the function that hands on a last line which has no end. An endless line is handed on in pieces. */
function readLines(stream: Readable, onLine: (line: string) => void): () => void {
  let rest = "";
  const flush = (): void => {
    if (rest) onLine(rest);
    rest = "";
  };
  stream.on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const line of lines) onLine(line);
    if (rest.length > LINE_CHARACTERS_MAX) flush();
  });
  return flush;
}

/** Returns the function that dismisses the watchdog. */
function startWatchdog(group: number): () => void {
  const { stdin } = spawn("sh", ["-c", WATCHDOG, "branchyard-watchdog", String(group)], {
    detached: true,
    env: withoutSecrets(),
    stdio: ["pipe", "ignore", "ignore"],
  });
  stdin.on("error", () => {});
  return () => stdin.end("\n");
}

/**
 * Returns the environment without secrets. The token is removed under any name, since a CI workflow may have
 * copied it to another variable.
 */
function withoutSecrets(): NodeJS.ProcessEnv {
  const token = process.env.BRANCHYARD_TOKEN?.trim();
  return Object.fromEntries(
    Object.entries(gitEnvironment()).filter(
      ([name, value]) => !SECRETS.includes(name) && !(token && value?.trim() === token),
    ),
  );
}

function endGroup(group: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-group, signal);
  } catch {
    // The group has ended already.
  }
}
