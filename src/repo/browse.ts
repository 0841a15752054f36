/** Reads, lists and searches the files of a branch, with bounded work and output. */

import { decodeText, isBinary } from "../git/bytes.ts";
import { ObjectTooLarge } from "../git/errors.ts";
import { globMatcher } from "../git/glob.ts";
import { EMPTY_TREE, type Oid } from "../git/object.ts";
import { displayPath } from "../git/path.ts";
import { isRegular } from "../git/tree.ts";
import { diffTrees } from "../git/tree-diff.ts";
import type { Work } from "../jobs/work.ts";
import { findBase } from "./base.ts";
import type { RepoReader } from "./reader.ts";

const OUTPUT_CHARACTERS_MAX = 8000;
const LINE_CHARACTERS_MAX = 300;
const MATCHES_IN_A_FILE_MAX = 10;
const FILES_MAX = { listed: 100_000, searched: 1000 };

export type BrowseRequest = { readonly branch?: string } & (
  | { readonly tool: "read"; readonly path: string; readonly line?: number }
  | { readonly tool: "glob"; readonly pattern: string }
  | { readonly tool: "grep"; readonly pattern: string; readonly glob?: string }
);

export async function* browse(
  repo: RepoReader,
  base: string | undefined,
  request: BrowseRequest,
): Work<string> {
  const [, sha] = findBase(repo.listing, request.branch ?? base);
  yield* repo.fetchHistory([sha]);
  const { objects } = repo;
  const { tree } = objects.commit(sha);
  if (request.tool === "read") {
    const entry = objects.entry(tree, fromRoot(request.path));
    if (!entry || !isRegular(entry)) return "There is no such file on that branch.";
    const lines = yield* repo.runOne("reading", () => linesOf(repo, entry.oid));
    const from = request.line ?? 1;
    return lines
      ? joinWithinLimit(
          lines
            .slice(from - 1, from + OUTPUT_CHARACTERS_MAX)
            .map((line, index) => `${from + index}: ${line}`),
        )
      : "It is binary, or too large.";
  }
  const matches = globMatcher(fromRoot(request.tool === "glob" ? request.pattern : (request.glob ?? "**")));
  const files = diffTrees(objects, EMPTY_TREE, tree, FILES_MAX.listed).flatMap(({ path, after }) =>
    after && isRegular(after) && matches(path) ? { path: displayPath(path), oid: after.oid } : [],
  );
  if (request.tool === "glob") return joinWithinLimit(files.map(({ path }) => path));

  // The pattern is matched as plain text, since a regular expression from a model could run without end.
  const wanted = request.pattern.toLowerCase().split("|").filter(Boolean);
  const found = yield* repo.runEach("searching", files.slice(0, FILES_MAX.searched), ({ path, oid }) =>
    (linesOf(repo, oid) ?? [])
      .flatMap((line, index) =>
        wanted.some((text) => line.toLowerCase().includes(text))
          ? `${path}:${index + 1}: ${line.slice(0, LINE_CHARACTERS_MAX)}`
          : [],
      )
      .slice(0, MATCHES_IN_A_FILE_MAX)
      // Each match is copied, since a slice of a string would keep its whole file in memory.
      .map((match) => structuredClone(match)),
  );
  const unsearched =
    files.length > FILES_MAX.searched
      ? `Only the first ${FILES_MAX.searched} of ${files.length} files were searched. Narrow it with glob.\n`
      : "";
  return unsearched + joinWithinLimit(found.flat());
}

function fromRoot(path: string): string {
  return path.replace(/^\.?\/+/, "");
}

/** Returns the file's lines, or `undefined` if it is binary or too large. */
function linesOf({ objects }: RepoReader, oid: Oid): string[] | undefined {
  try {
    return objects.withBlobs([oid], (bytes) =>
      isBinary(bytes) ? undefined : decodeText(bytes).split(/\r?\n/),
    );
  } catch (error) {
    if (error instanceof ObjectTooLarge) return undefined;
    throw error;
  }
}

function joinWithinLimit(lines: readonly string[]): string {
  let text = "";
  for (const line of lines) {
    if (text.length > OUTPUT_CHARACTERS_MAX) return `${text}(Cut here. There is more.)`;
    text += `${line.slice(0, 2 * LINE_CHARACTERS_MAX).toWellFormed()}\n`;
  }
  return text || "Nothing was found.";
}
