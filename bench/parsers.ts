/** Runs each language's extractor over real projects, and lists the files that it refuses. */
import { join } from "node:path";
import { DoesNotParse } from "../src/symbols/facts.ts";
import { type SourceFormat, sourceAt } from "../src/symbols/languages/registry.ts";
import { decodeSource, TooManyTokens } from "../src/symbols/source-text.ts";
import { getOrInsert } from "../src/util/collections.ts";
import { filesOf, printSourceTable } from "./project-files.ts";
import { megabytes } from "./table.ts";

const QUOTED_LENGTH_MAX = 100;

export function measureParsers(projects: readonly string[]): void {
  printSourceTable(projects.flatMap(measureProject));
}

function measureProject(project: string): Record<string, string | number>[] {
  const tallies = new Map<
    string,
    { files: number; refused: number; large: number; bytes: number; ms: number }
  >();
  for (const [path, bytes] of filesOf(project, sourceAt)) {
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
