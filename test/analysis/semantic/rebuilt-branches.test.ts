/** The files that it takes to rebuild a branch are known beforehand, so that no merge has to stop for a fetch. */
import { expect, test } from "vitest";
import { RebuiltBranches } from "../../../src/analysis/base/rebuilt-branches.ts";
import { decodeText, encodeText } from "../../../src/git/bytes.ts";
import { EMPTY_TREE } from "../../../src/git/object.ts";
import { Objects } from "../../../src/git/objects.ts";
import { Mode } from "../../../src/git/tree.ts";
import { editTree } from "../../../src/git/tree-edit.ts";
import { lines } from "../../support/repository.ts";

const remote = new Objects({ has: () => false, read: () => undefined });

function commitOn(parent, files) {
  const entries = Object.entries(files).map(([path, text]) => [
    path,
    { mode: Mode.file, oid: remote.write("blob", encodeText(text)) },
  ]);
  const tree = editTree(remote, parent?.tree ?? EMPTY_TREE, entries);
  const text = `tree ${tree}\n${parent ? `parent ${parent.sha}\n` : ""}committer A <a@example.com> 1 +0000\n\nEdit\n`;
  const sha = remote.write("commit", encodeText(text));
  return { sha, ...remote.commit(sha) };
}

test("a branch is rebuilt from the files that were named for it, and those are no more than it needs", () => {
  const root = commitOn(undefined, { "cart.ts": lines(), "pay.ts": "old pay", "notes.md": "old notes" });
  const earlier = commitOn(root, { "cart.ts": lines({ 1: "a" }), "pay.ts": "pay", "notes.md": "notes" });
  const parent = commitOn(earlier, { "cart.ts": lines({ 1: "a", 10: "b" }) });
  const commit = commitOn(parent, { "cart.ts": lines({ 1: "a", 10: "b", 20: "c" }) });
  const fetched = new Set();
  const has = (oid) => remote.has(oid) && (remote.read(oid).type !== "blob" || fetched.has(oid));
  const objects = new Objects({ has, read: (oid) => (has(oid) ? remote.read(oid) : undefined) });
  const rebuilt = new RebuiltBranches(
    { objects, graph: { mergeBases: (shas) => [...shas] } },
    commit,
    parent,
  );

  for (const oid of rebuilt.inputsFor(earlier, ["pay.ts"])) fetched.add(oid);
  const { tree } = rebuilt.without(earlier);
  const textAt = (path) => rebuilt.objects.withBlobs([rebuilt.objects.entry(tree, path).oid], decodeText);
  expect(["cart.ts", "pay.ts"].map(textAt)).toEqual([lines({ 10: "b", 20: "c" }), "old pay"]);
  expect(fetched).not.toContain(remote.entry(root.tree, "notes.md").oid);
});
