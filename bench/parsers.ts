/** Runs each language's extractor over real projects, and lists the files that it refuses. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { resolveUserPath } from "../cli/paths.js";
import { DoesNotParse } from "../src/symbols/facts.ts";
import { type SourceFormat, sourceAt } from "../src/symbols/languages/registry.ts";
import { decodeSource, TooManyTokens } from "../src/symbols/source-text.ts";
import { getOrInsert } from "../src/util/collections.ts";
import { Git } from "./oracle/git.ts";
import { megabytes, printTable } from "./table.ts";

type SourceFile = readonly [path: string, bytes: Uint8Array];

/** How many blobs one git process reads. */
const BATCH = 500;
const QUOTED_LENGTH_MAX = 100;

export function measureParsers(projects: readonly string[]): void {
  const rows = projects.flatMap(measureProject);
  if (rows.length > 0) printTable(rows);
  else console.log("No source was found. Give the path of a folder, or of a bare clone, that holds some.");
}

function measureProject(project: string): Record<string, string | number>[] {
  const root = resolveUserPath(project);
  const isBare = existsSync(join(root, "HEAD")) && existsSync(join(root, "objects"));
  const tallies = new Map<
    string,
    { files: number; refused: number; large: number; bytes: number; ms: number }
  >();
  for (const [path, bytes] of isBare ? filesOfClone(new Git(root)) : filesOfFolder(root, "")) {
    const format = sourceAt(path);
    if (!format) continue;
    const tally = getOrInsert(tallies, format.language.name, () => ({
      files: 0,
      refused: 0,
      large: 0,
      bytes: 0,
      ms: 0,
    }));
    const text = decodeSource(bytes);
    const start = performance.now();
    tally.files++;
    try {
      format.extractor.read(text);
      tally.ms += performance.now() - start;
      tally.bytes += bytes.length;
    } catch (error) {
      tally[error instanceof TooManyTokens ? "large" : "refused"]++;
      console.log(`${join(project, path)}${describeRefusal(error, text, format)}`);
    }
  }
  return [...tallies].map(([language, { files, refused, large, bytes, ms }]) => ({
    Project: project,
    Language: language,
    Files: files,
    Refused: refused,
    "Too large": large,
    Read: megabytes(bytes),
    "MB/s": (bytes / 1000 / (ms || 1)).toFixed(1),
  }));
}

function describeRefusal(error: unknown, text: string, { extractor }: SourceFormat): string {
  if (error instanceof TooManyTokens) return `: ${error.message}`;
  if (!(error instanceof DoesNotParse)) return `: ${error instanceof Error ? error.stack : error}`;
  const proof = extractor.secondOpinion?.(text, error);
  const cause = error.cause instanceof Error ? error.cause.message : (error.cause ?? "does not parse");
  const quoted = text.split("\n")[error.line - 1]?.trim().slice(0, QUOTED_LENGTH_MAX) ?? "";
  return `:${error.line}: ${cause}${proof ? ` (broken: ${proof.why})` : ""}: ${quoted}`;
}

function* filesOfFolder(root: string, folder: string): Generator<SourceFile> {
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const path = folder ? `${folder}/${entry.name}` : entry.name;
    if (entry.isDirectory() && entry.name !== ".git") yield* filesOfFolder(root, path);
    else if (entry.isFile() && sourceAt(path)) yield [path, readFileSync(join(root, path))];
  }
}

/** Yields the source files of the clone's `HEAD`. It passes over blobs that a partial clone lacks. */
function* filesOfClone(git: Git): Generator<SourceFile> {
  const entries = git
    .run(["ls-tree", "-r", "-z", "HEAD"])
    .split("\0")
    .flatMap((entry) => {
      const [, oid, path] = /^100\d+ blob (\w+)\t(.*)$/s.exec(entry) ?? [];
      return path && sourceAt(path) ? [{ oid, path }] : [];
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
