/** Reads the files of a project that is given as a folder or as a bare clone. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { resolveUserPath } from "../cli/paths.js";
import { Git } from "./oracle/git.ts";
import { printTable } from "./table.ts";

type ProjectFile = readonly [path: string, bytes: Uint8Array];
type PathTest = (path: string) => unknown;

/** How many blobs one git process reads. */
const BATCH = 500;

export function filesOf(project: string, isWanted: PathTest): Generator<ProjectFile> {
  const root = resolveUserPath(project);
  const isBare = existsSync(join(root, "HEAD")) && existsSync(join(root, "objects"));
  return isBare ? filesOfClone(new Git(root), isWanted) : filesOfFolder(root, "", isWanted);
}

/** Prints a row for each language of each project, or else says that they hold no source. */
export function printSourceTable(rows: Record<string, string | number>[]): void {
  if (rows.length > 0) printTable(rows);
  else console.log("No source was found. Give the path of a folder, or of a bare clone, that holds some.");
}

function* filesOfFolder(root: string, folder: string, isWanted: PathTest): Generator<ProjectFile> {
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const path = folder ? `${folder}/${entry.name}` : entry.name;
    if (entry.isDirectory() && entry.name !== ".git") yield* filesOfFolder(root, path, isWanted);
    else if (entry.isFile() && isWanted(path)) yield [path, readFileSync(join(root, path))];
  }
}

/** Yields the files of the clone's `HEAD`. It passes over blobs that a partial clone lacks. */
function* filesOfClone(git: Git, isWanted: PathTest): Generator<ProjectFile> {
  const entries = git
    .run(["ls-tree", "-r", "-z", "HEAD"])
    .split("\0")
    .flatMap((entry) => {
      const [, oid, path] = /^100\d+ blob (\w+)\t(.*)$/s.exec(entry) ?? [];
      return path && isWanted(path) ? [{ oid, path }] : [];
    });
  for (let first = 0; first < entries.length; first += BATCH) {
    const batch = entries.slice(first, first + BATCH);
    const output = git.bytes(["cat-file", "--batch"], batch.map(({ oid }) => `${oid}\n`).join(""));
    let at = 0;
    for (const { path } of batch) {
      const start = output.indexOf("\n", at) + 1;
      const [, type, size] = output.toString("latin1", at, start - 1).split(" ");
      at = type === "blob" ? start + Number(size) + 1 : start;
      if (type === "blob") yield [path, output.subarray(start, at - 1)];
    }
  }
}
