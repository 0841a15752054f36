/** Parses and writes commit objects. */
import { Buffer } from "node:buffer";
import { decodeText, encodeText } from "./bytes.ts";
import { corruptObject } from "./errors.ts";
import type { Oid } from "./object.ts";

export interface Commit {
  readonly tree: Oid;
  readonly parents: readonly Oid[];
  /** The committer's time, in seconds since 1970. As in git, it is 0 when it cannot be read. */
  readonly time: number;
}

export interface Author {
  readonly name: string;
  readonly nowMs: number;
}

interface CommitWriter {
  write(type: "commit", bytes: Uint8Array): Oid;
}

const ADDRESS = "<branchyard@noreply.invalid>";

const LINKS = /^tree ([0-9a-f]{40})\n((?:parent [0-9a-f]{40}\n)*)/;
const AUTHOR_NAME = /\nauthor ([^<\n]*)/;
const COMMITTER_TIME = /\ncommitter [^\n]*> *(\d+)[^>\n]*\n/;

export function parseCommit(bytes: Uint8Array): Commit {
  const text = decodeText(bytes);
  const links = LINKS.exec(text);
  if (!links) throw corruptObject("a commit that names no tree");
  return {
    tree: links[1],
    parents: links[2].match(/[0-9a-f]{40}/g) ?? [],
    time: Number(COMMITTER_TIME.exec(text)?.[1] ?? 0),
  };
}

/** Returns the subject as git defines it: the message's first paragraph, on one line. */
export function subjectOf(bytes: Uint8Array): string {
  const text = decodeText(bytes);
  const start = text.indexOf("\n\n");
  const lines: string[] = [];
  for (const [line] of start < 0 ? [] : text.slice(start + 2).matchAll(/[^\n]*\n?/g)) {
    if (line.trim()) lines.push(line.trimEnd());
    else if (lines.length > 0) break;
  }
  return lines.join(" ");
}

export function authorNameOf(bytes: Uint8Array): string {
  return AUTHOR_NAME.exec(decodeText(bytes))?.[1].trim() ?? "";
}

export function writeCommit(
  objects: CommitWriter,
  tree: Oid,
  parents: readonly Oid[],
  subject: string,
  { name, nowMs }: Author,
): Oid {
  const lines = [
    `tree ${tree}`,
    ...parents.map((parent) => `parent ${parent}`),
    `author ${name.replace(/[<>\p{Cc}]/gu, "").trim() || "Branchyard"} ${signature(nowMs)}`,
    committerLine(nowMs),
  ];
  return objects.write("commit", encodeText(`${lines.join("\n")}\n\n${subject}\n`));
}

/** Writes a commit that has the author of `original`, and a message of its own. */
export function writeSquash(
  objects: CommitWriter,
  original: Uint8Array,
  { tree, parent, message, nowMs }: { tree: Oid; parent: Oid; message: string; nowMs: number },
): Oid {
  const author = /^author .*$/m.exec(decodeText(original))?.[0] ?? `author Branchyard ${signature(nowMs)}`;
  const lines = [`tree ${tree}`, `parent ${parent}`, author, committerLine(nowMs)];
  return objects.write("commit", encodeText(`${lines.join("\n")}\n\n${message}\n`));
}

export function isOwnCommit(bytes: Uint8Array): boolean {
  return decodeText(bytes).split("\n\n", 1)[0].includes(`\ncommitter Branchyard ${ADDRESS} `);
}

/**
 * Writes a commit again on another parent. Its author and message keep their bytes. A signature is dropped,
 * since it would no longer be valid.
 */
export function replayCommit(
  objects: CommitWriter,
  original: Uint8Array,
  tree: Oid,
  parent: Oid,
  nowMs: number,
): Oid {
  const text = Buffer.from(original).toString("latin1");
  const end = text.includes("\n\n") ? text.indexOf("\n\n") : text.length;
  const headers = text.slice(0, end).split("\n");
  const kept = (name: string): string[] => headers.filter((line) => line.startsWith(`${name} `));
  const lines = [
    `tree ${tree}`,
    `parent ${parent}`,
    ...kept("author"),
    committerLine(nowMs),
    ...kept("encoding"),
  ];
  return objects.write("commit", Buffer.from(lines.join("\n") + (text.slice(end) || "\n"), "latin1"));
}

function committerLine(nowMs: number): string {
  return `committer Branchyard ${signature(nowMs)}`;
}

function signature(nowMs: number): string {
  return `${ADDRESS} ${Math.floor(nowMs / 1000)} +0000`;
}
