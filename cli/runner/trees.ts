/** Reads and writes git's trees and blobs in a checkout, and leaves its files, its index and its refs as they are. */

import { randomUUID } from "node:crypto";
import { cpSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { DELIVERED_FILE_BYTES_MAX } from "../../src/limits.ts";
import type { Checkout } from "./checkout.ts";
import type { LeftOut } from "./left-out.ts";

export const GITLINK = "160000";
export const ABSENT: FileVersion = { mode: "000000", oid: "0".repeat(40) };

export interface FileVersion {
  readonly mode: string;
  readonly oid: string;
}

/** The version that a path is given. It is `ABSENT` for a deletion. */
export interface FileChange extends FileVersion {
  readonly path: string;
}

export interface FolderSnapshot {
  readonly tree: string;
  /** The new paths that are not in the tree. Git cannot add some nested repositories, and is slow to add huge files. */
  readonly skipped: readonly LeftOut[];
}

/** Writes the tree that `git add --all` would stage. */
export async function snapshotFolder(checkout: Checkout): Promise<FolderSnapshot> {
  const env = scratchIndex(checkout);
  // Git compares each file's time with that of the index, to tell which files it must read again.
  cpSync(checkout.gitFile("index"), env.GIT_INDEX_FILE, { preserveTimestamps: true });
  await checkout.git(["add", "--update"], { env });
  const skipped: LeftOut[] = [];
  let input = "";
  for (const path of await checkout.list(["ls-files", "-z", "--others", "--exclude-standard"], { env })) {
    if (path.endsWith("/")) skipped.push({ path: path.slice(0, -1), why: "nested" });
    else if (await isHuge(checkout, path)) skipped.push({ path, why: "huge" });
    else input += `${path}\0`;
  }
  if (input) await checkout.git(["update-index", "--add", "--remove", "-z", "--stdin"], { env, input });
  return { tree: await checkout.git(["write-tree"], { env }), skipped };
}

/** A file that Git LFS stores is never huge, since its commit holds only a pointer. */
async function isHuge(checkout: Checkout, path: string): Promise<boolean> {
  const size = lstatSync(checkout.pathOf(path), { throwIfNoEntry: false })?.size ?? 0;
  if (size <= DELIVERED_FILE_BYTES_MAX) return false;
  const attribute = await checkout.list(["check-attr", "-z", "--stdin", "filter"], { input: `${path}\0` });
  return attribute.at(-1) !== "lfs";
}

export async function filesOf(checkout: Checkout, tree: string): Promise<Map<string, FileVersion>> {
  const entries = await checkout.list(["ls-tree", "-r", "-z", tree]);
  return new Map(
    entries.map((entry) => {
      const [mode, , oid] = entry.split(/[ \t]/, 3);
      return [entry.slice(entry.indexOf("\t") + 1), { mode, oid }];
    }),
  );
}

/** Lists what each commit changes. For a merge, that is what differs from all of its parents. */
export async function changesIn(checkout: Checkout, commits: readonly string[]): Promise<FileChange[]> {
  if (commits.length === 0) return [];
  const options = ["-r", "-z", "-c", "--raw", "--root", "--no-renames", "--no-commit-id"];
  const input = `${commits.join("\n")}\n`;
  const raw = await checkout.git(["diff-tree", "--stdin", "--ignore-submodules=none", ...options], { input });
  // A record has a colon for each parent, then the modes and then the ids, each with the commit's own last.
  return [...raw.matchAll(/(:+)([^\0]+)\0([^\0]+)\0/g)].map(([, { length: parents }, record, path]) => {
    const fields = record.split(" ");
    return { path, mode: fields[parents], oid: fields[2 * parents + 1] };
  });
}

export async function editTree(
  checkout: Checkout,
  tree: string,
  changes: readonly FileChange[],
): Promise<string> {
  if (changes.length === 0) return tree;
  const env = scratchIndex(checkout);
  const input = changes.map(({ mode, oid, path }) => `${mode} ${oid}\t${path}\0`).join("");
  await checkout.git(["read-tree", tree], { env });
  await checkout.git(["update-index", "-z", "--index-info"], { env, input });
  return checkout.git(["write-tree"], { env });
}

/** Writes a commit that no ref names, without running any hook. */
export function writeCommit(
  checkout: Checkout,
  tree: string,
  parents: readonly string[],
  ...options: string[]
): Promise<string> {
  return checkout.git(["commit-tree", ...parents.flatMap((sha) => ["-p", sha]), ...options, tree]);
}

export async function blobSizes(checkout: Checkout, oids: readonly string[]): Promise<number[]> {
  if (oids.length === 0) return [];
  const input = `${oids.join("\n")}\n`;
  return (await checkout.list(["cat-file", "--batch-check=%(objectsize)"], { input })).map(Number);
}

export async function readBlobs(checkout: Checkout, oids: readonly string[]): Promise<string[]> {
  if (oids.length === 0) return [];
  const all = await checkout.git(["cat-file", "--batch=%(objectsize)"], { input: `${oids.join("\n")}\n` });
  let offset = 0;
  return oids.map(() => {
    const start = all.indexOf("\n", offset) + 1;
    const end = start + Number(all.slice(offset, start));
    offset = end + 1;
    return all.slice(start, end);
  });
}

function scratchIndex({ root }: Checkout): { GIT_INDEX_FILE: string } {
  return { GIT_INDEX_FILE: join(root, `index-${randomUUID()}`) };
}
