import { decodeText } from "./bytes.ts";
import { corruptObject } from "./errors.ts";
import type { Oid } from "./object.ts";

export interface Commit {
  readonly tree: Oid;
  readonly parents: readonly Oid[];
  /** The committer's time, in seconds since 1970; 0 when it cannot be read, as in git. */
  readonly time: number;
}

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
