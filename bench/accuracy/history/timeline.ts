/** Reads a project's history along first parents, and follows each line from the commit that wrote it. */
import type { Git } from "../../oracle/git.ts";

export interface Line {
  /** The text with its line end, and one character for each byte. */
  readonly text: string;
  readonly hunk: Hunk;
}

export interface Hunk {
  readonly commit: Commit;
  /** Where the hunk starts among the file's lines before the commit. */
  readonly at: number;
  readonly removed: Line[];
  readonly added: Line[];
  /** The line above the hunk, by which a deletion's place is found again. */
  readonly above?: Line;
}

export interface FileChange {
  /** Unset when the commit adds the file. */
  readonly from?: string;
  /** Unset when the commit deletes the file. */
  readonly to?: string;
  readonly before: readonly Line[];
  readonly hunks: readonly Hunk[];
}

export interface Commit {
  readonly index: number;
  readonly sha: string;
  readonly subject: string;
  readonly changes: FileChange[];
}

/** The lines of each file, by path. */
export type Snapshot = ReadonlyMap<string, readonly Line[]>;

/** Yields each commit, oldest first, with the files before it. Only paths that `wanted` accepts are read. */
export function* timeline(
  git: Git,
  head: string,
  extensions: readonly string[],
  wanted: (path: string) => boolean,
): Generator<[Commit, Snapshot]> {
  const log = git.bytes([
    ...[
      "-c",
      "core.quotePath=false",
      "log",
      "--first-parent",
      "--reverse",
      "--format=%x00%x00%H %s",
      "--no-prefix",
    ],
    ...[
      "--diff-merges=first-parent",
      "--patch",
      "--text",
      "--unified=0",
      "--find-renames",
      "--histogram",
      head,
      "--",
    ],
    ...extensions.map((extension) => `*${extension}`),
  ]);
  let files = new Map<string, readonly Line[]>();
  for (const [index, entry] of log.toString("latin1").split(/^\0\0/m).slice(1).entries()) {
    const [title, ...diffs] = entry.split(/(?<=\n)diff --git /);
    const subject = Buffer.from(title.slice(41).trim(), "latin1").toString();
    const commit: Commit = { index, sha: title.slice(0, 40), subject, changes: [] };
    const changes = diffs.map((diff) => readChange(commit, diff, files));
    commit.changes.push(...changes.filter(({ from, to }) => wanted(to ?? from ?? "")));
    yield [commit, files];
    files = new Map(files);
    for (const { from } of changes) if (from) files.delete(from);
    for (const { to, before, hunks } of changes) if (to) files.set(to, splice(before, hunks.map(editOf)));
  }
}

/** Replaces `count` lines from `at`. */
export interface Edit {
  readonly at: number;
  readonly count: number;
  readonly lines: readonly Line[];
}

export function editOf({ at, removed, added }: Hunk): Edit {
  return { at, count: removed.length, lines: added };
}

/** Applies edits that do not overlap. */
export function splice(lines: readonly Line[], edits: readonly Edit[]): Line[] {
  const parts: (readonly Line[])[] = [];
  let done = 0;
  for (const edit of edits.toSorted((a, b) => a.at - b.at)) {
    parts.push(lines.slice(done, edit.at), edit.lines);
    done = edit.at + edit.count;
  }
  return ([] as Line[]).concat(...parts, lines.slice(done));
}

function readChange(commit: Commit, diff: string, files: Snapshot): FileChange {
  const [header, ...parts] = diff.split(/(?<=\n)@@ -/);
  const names = header.slice(0, header.indexOf("\n"));
  const path = names.slice(0, names.length >> 1);
  const from = /^new file/m.test(header) ? undefined : (/^rename from (.*)/m.exec(header)?.[1] ?? path);
  const to = /^deleted file/m.test(header) ? undefined : (/^rename to (.*)/m.exec(header)?.[1] ?? path);
  const before = files.get(from ?? "") ?? [];
  const hunks = parts.map((part): Hunk => {
    const [start, count = 1] = part.slice(0, part.indexOf(" ")).split(",").map(Number);
    const at = count === 0 ? start : start - 1;
    const hunk: Hunk = {
      commit,
      at,
      removed: before.slice(at, at + count),
      added: [],
      above: before[at - 1],
    };
    const rows = part.split("\n");
    for (const [row, text] of rows.entries())
      if (text[0] === "+")
        hunk.added.push({ text: text.slice(1) + (rows[row + 1]?.[0] === "\\" ? "" : "\n"), hunk });
    return hunk;
  });
  return { from, to, before, hunks };
}
