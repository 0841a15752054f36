/** Runs a program in a process group of its own, so that everything it starts can be ended with it. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { PLAN_BYTES_MAX } from "../../src/limits.ts";
import { gitEnvironment } from "../git/run.ts";

/** This much of the start and of the end of each stream is kept. The longest plan fits, even escaped as JSON. */
const KEPT_CHARACTERS = 4 * PLAN_BYTES_MAX;
const PATIENCE_MS = { stop: 3000, pipes: 1000 };
const SECRETS = ["BRANCHYARD_TOKEN", "BRANCHYARD_KEY", "BRANCHYARD_GIT_TOKEN"];
const NOT_FOUND = 127;

export interface ProcessOptions {
  readonly folder: string;
  readonly signal: AbortSignal;
  readonly input?: string;
  readonly env?: NodeJS.ProcessEnv;
}

export interface ProcessResult {
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
}

const groups = new Set<number>();

process.on("exit", () => {
  for (const group of groups) endGroup(group, "SIGKILL");
});

/** Runs a program to its end. If the signal aborts, ends the program and throws the signal's reason. */
export async function execute(
  [program, ...args]: readonly string[],
  { folder, signal, input = "", env }: ProcessOptions,
): Promise<ProcessResult> {
  signal.throwIfAborted();
  const child = spawn(program, args, {
    cwd: folder,
    detached: true,
    env: { ...withoutSecrets(), GIT_TERMINAL_PROMPT: "0", ...env },
  });
  const printed = [child.stdout, child.stderr].map((stream) => {
    const kept = { text: "" };
    stream.setEncoding("utf8").on("data", (chunk: string) => {
      kept.text += chunk;
      if (kept.text.length > 4 * KEPT_CHARACTERS) kept.text = withoutMiddle(kept.text, KEPT_CHARACTERS);
    });
    return kept;
  });
  child.stdin.on("error", () => {}).end(input);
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
  await Promise.race([closed, sleep(PATIENCE_MS.pipes, undefined, { ref: false })]);
  signal.throwIfAborted();
  const [stdout, stderr] = printed.map(({ text }) => stripVTControlCharacters(text).trim());
  return { exitCode: code ?? 128 + constants.signals[killer], stdout, stderr };
}

/** Shortens a long text to `kept` characters at each end. */
export function withoutMiddle(text: string, kept: number): string {
  return text.length > 2 * kept ? text.slice(0, kept) + text.slice(-kept) : text;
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
