/** A tree of files in memory, for tests of one reader that need no repository. */
import { Memo } from "../../src/cache/memo.ts";
import { encodeText } from "../../src/git/bytes.ts";
import { EMPTY_TREE } from "../../src/git/object.ts";
import { Objects } from "../../src/git/objects.ts";
import { Mode } from "../../src/git/tree.ts";
import { editTree } from "../../src/git/tree-edit.ts";
import { SourceTree } from "../../src/symbols/source-tree.ts";

export function sourceTreeOf(files) {
  const objects = new Objects({ has: () => false, read: () => undefined });
  const entries = Object.entries(files).map(([path, text]) => [
    path,
    { mode: Mode.file, oid: objects.write("blob", encodeText(text)) },
  ]);
  return new SourceTree(objects, new Memo(), editTree(objects, EMPTY_TREE, entries));
}
