/** isomorphic-git shares no code with our writers, so what it reads from our packs is what they really hold. */
import fs from "node:fs";
import { join } from "node:path";
import { indexPack, readBlob, readCommit, readTree } from "isomorphic-git";
import { expect, onTestFinished, test } from "vitest";
import { Random } from "../../bench/oracle/random.ts";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { replayCommit, writeCommit } from "../../src/git/commit.ts";
import { CommitGraph } from "../../src/git/graph.ts";
import { merge } from "../../src/git/merge/merge.ts";
import { EMPTY_TREE } from "../../src/git/object.ts";
import { Objects } from "../../src/git/objects.ts";
import { writePack } from "../../src/git/pack/write.ts";
import { Mode } from "../../src/git/tree.ts";
import { editTree } from "../../src/git/tree-edit.ts";

const AUTHOR = { name: "Zoë", nowMs: 1_700_000_000_000 };
/** Git sorts the folder `a` between the files `a.b` and `a0`. */
const FOLDERS = ["", "a/", "a/b/", "déjà vu/"];
const NAMES = ["a-b", "a.b", "a0", "two words", "café", "日本語"];
/** These lie on both sides of the sizes at which an entry's header grows, and at which we hash in another way. */
const SIZES = [0, 15, 16, 1014, 1015, 2047, 2048, 70_000];

const noObjects = () => new Objects({ has: () => false, read: () => undefined });

/** Packs all that `tip` reaches, and has isomorphic-git index the pack, which hashes every object again. */
async function packAndIndex(objects, tip) {
  const { path, remove } = scratchFolder("reader");
  onTestFinished(remove);
  const repository = { fs, dir: path, gitdir: path, cache: {} };
  const filepath = "objects/pack/ours.pack";
  const written = [...objects.writtenFor(tip)];
  fs.mkdirSync(join(path, "objects/pack"), { recursive: true });
  fs.writeFileSync(join(path, filepath), writePack(objects, written));
  expect((await indexPack({ ...repository, filepath })).oids.toSorted()).toEqual(written.toSorted());
  return repository;
}

/** Returns the mode and the content, in hex, of each file under a commit or a tree. */
async function readFiles(repository, oid, folder = "") {
  const files = {};
  for (const entry of (await readTree({ ...repository, oid })).tree) {
    const path = folder + entry.path;
    if (entry.type === "tree") Object.assign(files, await readFiles(repository, entry.oid, `${path}/`));
    else {
      const { blob } = await readBlob({ ...repository, oid: entry.oid });
      files[path] = [Number.parseInt(entry.mode, 8), Buffer.from(blob).toString("hex")];
    }
  }
  return files;
}

function commitText(objects, parents, text) {
  const entry = { mode: Mode.file, oid: objects.write("blob", Buffer.from(text)) };
  return writeCommit(objects, editTree(objects, EMPTY_TREE, [["notes", entry]]), parents, "Edit", AUTHOR);
}

test.each([1, 2, 3, 4, 5])(
  "a history of random edits reads back as it was written (seed %i)",
  async (seed) => {
    const random = new Random(seed);
    const objects = noObjects();
    const history = [];
    for (let step = 0; step < 4; step++) {
      const last = history.at(-1);
      const files = { ...last?.files };
      const edits = new Map();
      if (last) {
        const path = random.pick(Object.keys(files));
        edits.set(path, undefined);
        delete files[path];
      }
      for (let left = 6; left > 0; left--) {
        const path = random.pick(FOLDERS) + random.pick(NAMES);
        const mode = random.pick([Mode.file, Mode.executable, Mode.symlink]);
        const bytes = Buffer.from(Array.from({ length: random.pick(SIZES) }, () => random.below(256)));
        edits.set(path, { mode, oid: objects.write("blob", bytes) });
        files[path] = [mode, bytes.toString("hex")];
      }
      const tree = editTree(objects, last?.tree ?? EMPTY_TREE, [...edits]);
      const parent = last ? [last.oid] : [];
      history.push({ oid: writeCommit(objects, tree, parent, `Step ${step}`, AUTHOR), tree, parent, files });
    }

    const repository = await packAndIndex(objects, history.at(-1).oid);
    for (const [step, { oid, tree, parent, files }] of history.entries()) {
      expect((await readCommit({ ...repository, oid })).commit).toMatchObject({
        tree,
        parent,
        message: `Step ${step}\n`,
        author: { name: "Zoë", timestamp: 1_700_000_000 },
        committer: { name: "Branchyard", timestamp: 1_700_000_000 },
      });
      expect(await readFiles(repository, oid)).toEqual(files);
    }
  },
);

test("a merge reads back with both parents, and with both sides' edits in its file", async () => {
  const objects = noObjects();
  const graph = new CommitGraph();
  const base = commitText(objects, [], "1\n2\n3\n");
  const parent = ["ours\n2\n3\n", "1\n2\ntheirs\n"].map((text) => commitText(objects, [base], text));
  const [ours, theirs] = parent.map((oid) => {
    Array.from(graph.extend(objects, oid));
    return { name: oid, tree: objects.commit(oid).tree, commits: [oid] };
  });
  const oid = writeCommit(objects, merge(objects, graph, ours, theirs).tree, parent, "Merge", AUTHOR);

  const repository = await packAndIndex(objects, oid);
  expect((await readCommit({ ...repository, oid })).commit.parent).toEqual(parent);
  const { blob } = await readBlob({ ...repository, oid, filepath: "notes" });
  expect(Buffer.from(blob).toString()).toBe("ours\n2\ntheirs\n");
});

test("a replayed commit reads back with its author and message, on its new parent", async () => {
  const objects = noObjects();
  const [original, onto] = ["one\n", "two\n"].map((text) => commitText(objects, [], text));
  const { tree } = objects.commit(original);
  const oid = replayCommit(objects, objects.commitBytes(original), tree, onto, AUTHOR.nowMs + 60_000);

  expect((await readCommit({ ...(await packAndIndex(objects, oid)), oid })).commit).toMatchObject({
    tree,
    parent: [onto],
    message: "Edit\n",
    author: { name: "Zoë", timestamp: 1_700_000_000 },
    committer: { timestamp: 1_700_000_060 },
  });
});
