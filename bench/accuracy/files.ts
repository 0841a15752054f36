/**
 * A project's files as text, and plain edits of them. Nothing here parses: the compiler rejects bad edits.
 */

/** The files' contents by path, with one character for each byte. */
export type Files = ReadonlyMap<string, string>;

/** A top-level declaration, found by its first line. */
export interface Block {
  readonly path: string;
  readonly name: string;
  /** The keyword that opens the declaration. */
  readonly keyword: string;
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** Matches where a block starts: a line that begins in the first column and has no decorator above it. */
const OPENING = /^(?<!^@.*\n)(?=[A-Za-z_@/#])/gm;

/** Returns a file's top-level declarations. `header` must have the groups `keyword` and `name`. */
export function blocksOf(files: Files, path: string, header: RegExp): Block[] {
  const source = files.get(path) ?? "";
  const starts = [...source.matchAll(OPENING)].map(({ index }) => index);
  return starts.flatMap((start, at) => {
    const end = starts[at + 1] ?? source.length;
    const text = source.slice(start, end);
    const groups = header.exec(text.replace(/^(@.*\n)+/, ""))?.groups;
    return groups ? [{ path, name: groups.name, keyword: groups.keyword, start, end, text }] : [];
  });
}

export function write(files: Files, path: string, text: string): Files {
  return new Map(files).set(path, text);
}

export function edit(files: Files, path: string, change: (text: string) => string): Files {
  return write(files, path, change(files.get(path) ?? ""));
}

export function editAll(files: Files, change: (text: string, path: string) => string): Files {
  return new Map([...files].map(([path, text]) => [path, change(text, path)]));
}

export function moveAll(files: Files, destination: (path: string) => string): Files {
  return new Map([...files].map(([path, text]) => [destination(path), text]));
}

export function append(files: Files, path: string, more: string): Files {
  return edit(files, path, (text) => `${text}\n${more}\n`);
}

export function replaceBlock(files: Files, { path, start, end }: Block, text: string): Files {
  return edit(files, path, (source) => source.slice(0, start) + text + source.slice(end));
}

/** Matches the name as a whole word, unless it is part of a path. */
export function word(name: string): RegExp {
  return new RegExp(`(?<![\\w$/-])${name.replaceAll("$", "\\$")}(?![\\w$/-])`, "g");
}

/** Adds `item` to the list whose bracket opens at `open`. */
export function addToList(text: string, open: number, item: string, place: "first" | "last"): string {
  if (place === "first") return `${text.slice(0, open + 1)}${item}, ${text.slice(open + 1)}`;
  let close = open;
  for (let depth = 0; close < text.length; close++) {
    depth += Number(text[close] === "(") - Number(text[close] === ")");
    if (depth === 0) break;
  }
  const head = text.slice(0, close).trimEnd();
  return `${head}${/[(,]$/.test(head) ? "" : ","} ${item}${text.slice(close)}`;
}
