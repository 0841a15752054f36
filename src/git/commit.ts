import { decodeText, encodeText } from "./bytes.ts";
import { corruptObject } from "./errors.ts";
import type { Oid } from "./object.ts";

export interface Commit {
  readonly tree: Oid;
  readonly parents: readonly Oid[];
  /** The committer's time, in seconds since 1970; 0 when it cannot be read, as in git. */
  readonly time: number;
}

export interface Author {
  readonly name: string;
  readonly nowMs: number;
}

const ADDRESS = "<branchyard@noreply.invalid>";

const LINKS = /^tree ([0-9a-f]{40})\n((?:parent [0-9a-f]{40}\n)*)/;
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

export function writeCommit(
  objects: { write(type: "commit", bytes: Uint8Array): Oid },
  tree: Oid,
  parents: readonly Oid[],
  subject: string,
  { name, nowMs }: Author,
): Oid {
  const when = `${Math.floor(nowMs / 1000)} +0000`;
  const lines = [
    `tree ${tree}`,
    ...parents.map((parent) => `parent ${parent}`),
    `author ${name.replace(/[<>\p{Cc}]/gu, "").trim() || "Branchyard"} ${ADDRESS} ${when}`,
    `committer Branchyard ${ADDRESS} ${when}`,
  ];
  return objects.write("commit", encodeText(`${lines.join("\n")}\n\n${subject}\n`));
}
