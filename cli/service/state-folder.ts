/**
 * The state folder of a local service. It holds the Durable Objects, the encryption key, and a record of the
 * process that is using it.
 */
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../util/failure.ts";

const OWNER_CHECK_MS = 2000;

export function randomSecret(): string {
  return randomBytes(32).toString("hex");
}

/** Makes the folder. Refuses one that a running service uses, since two would corrupt each other's objects. */
export async function prepareState(folder: string): Promise<void> {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new Failure(
      `Cannot keep state in ${folder} (${(error as Error).message}). Set BRANCHYARD_DATA to a folder that you can write.`,
    );
  }
  const owner = await runningOwner(folder);
  if (owner) {
    throw new Failure(
      `The service at ${owner} is using ${folder}. Stop it, or set BRANCHYARD_DATA to another folder.`,
    );
  }
}

export function recordOwner(folder: string, url: string): void {
  writeFileSync(join(folder, "owner"), `${process.pid} ${url}\n`);
}

/** Returns the key that encrypts stored secrets. It is made on first use, and only this user can read it. */
export function storedKey(folder: string): string {
  const path = join(folder, "key");
  if (!existsSync(path)) writeFileSync(path, `${randomSecret()}\n`, { mode: 0o600, flag: "wx" });
  return readFileSync(path, "utf8").trim();
}

/**
 * Returns the URL of the running service that uses the folder, if any. The record outlives its service, and
 * both process ids and ports are reused, so it counts only if the process exists and the URL answers.
 */
async function runningOwner(folder: string): Promise<string | undefined> {
  try {
    const [pid, url] = readFileSync(join(folder, "owner"), "utf8").trim().split(" ");
    process.kill(Number(pid), 0);
    const health = await fetch(`${url}/healthz`, { signal: AbortSignal.timeout(OWNER_CHECK_MS) });
    return health.ok ? url : undefined;
  } catch {
    return undefined;
  }
}
