import { deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { Random } from "../../bench/oracle/random.ts";
import { CommitGraph } from "../../src/git/graph.ts";
import { merge } from "../../src/git/merge/merge.ts";
import { EMPTY_TREE } from "../../src/git/object.ts";
import { Objects } from "../../src/git/objects.ts";
import { diffTrees } from "../../src/git/tree-diff.ts";
import { MIB } from "../../src/limits.ts";
import { Problem } from "../../src/util/problem.ts";
import { entry, idOf, memoryMirror, pack, sealed, treeOf, varint } from "../support/packs.ts";
import { lines, TestRepository } from "../support/repository.ts";

const commit = Buffer.from(`tree ${EMPTY_TREE}\ncommitter A <a@example.invalid> 1 +0000\n\n`);
const COMMIT = idOf("commit", commit);
const hello = Buffer.from("hello");
const byId = (id) => ({ base: Buffer.from(id, "hex") });
/** Copies all of a base of `size` bytes, and adds `text`. */
const append = (size, text) =>
  Buffer.from([size, size + text.length, 0x90, size, text.length, ...Buffer.from(text)]);

test("a delta may come before its base", async () => {
  const { mirror, receive } = memoryMirror();
  await receive(
    pack([
      entry("idDelta", append(5, "!"), byId(idOf("blob", hello))),
      entry("blob", hello),
      entry("commit", commit),
    ]),
    COMMIT,
  );
  expect(Buffer.from(mirror.objects.read(idOf("blob", "hello!")).bytes).toString()).toBe("hello!");
});

test("a delta is built right when its result takes the place of its base among the recent objects", async () => {
  const half = 200_000;
  const [head, tail] = ["a", "b"].map((letter) => Buffer.alloc(half, letter));
  const copy = (from) => [0xf7, ...[from, half].flatMap((value) => [value, value >> 8, value >> 16])];
  const swap = Buffer.from([...varint(2 * half), ...varint(2 * half), ...copy(half), ...copy(0)]);
  const [base, swapped] = [Buffer.concat([head, tail]), Buffer.concat([tail, head])];
  for (let others = 0; others < 8; others++) {
    const { mirror, receive } = memoryMirror();
    const between = Array.from({ length: others }, (_, index) =>
      entry("blob", Buffer.alloc(2 * half, index)),
    );
    const delta = entry("idDelta", swap, byId(idOf("blob", base)));
    await receive(pack([entry("blob", base), ...between, delta, entry("commit", commit)]), COMMIT);
    mirror.dropCaches();
    expect(swapped.equals(mirror.objects.read(idOf("blob", swapped)).bytes)).toBe(true);
  }
});

test("a large object whose own checksum is wrong reads the same when it is inflated again", async () => {
  const bytes = Buffer.alloc(9000, "a");
  const deflated = deflateSync(bytes).fill(0, deflateSync(bytes).length - 4);
  const { mirror, receive } = memoryMirror();
  await receive(pack([entry("blob", bytes, { deflated }), entry("commit", commit)]), COMMIT);
  mirror.dropCaches();
  expect(bytes.equals(mirror.objects.read(idOf("blob", bytes)).bytes)).toBe(true);
});

test("a large index is stored over many steps, and counts only after the last", async () => {
  const texts = Array.from({ length: 5000 }, (_, index) => String(index));
  const later = Buffer.concat([commit, Buffer.from("later")]);
  const large = pack([entry("commit", later), ...texts.map((text) => entry("blob", Buffer.from(text)))]);
  const held = ({ objects }) => ["hello", ...texts].filter((text) => objects.has(idOf("blob", text))).length;
  const fetchUntil = async (indexPages) => {
    const { pages, receive, reopen } = memoryMirror();
    await receive(pack([entry("commit", commit), entry("blob", hello)]), COMMIT);
    await receive(large, idOf("commit", later), () => {
      return [...pages.keys()].filter((key) => key.includes("index")).length === indexPages;
    });
    return held(reopen());
  };
  expect([await fetchUntil(2), await fetchUntil(3), await fetchUntil(Infinity)]).toEqual([1, 1, 5001]);
});

const zeros = Buffer.alloc(8 * MIB);
const squeezed = { deflated: deflateSync(zeros) };
/** Builds 8 MiB from its base in a few bytes. */
const copyAll = Buffer.from([...varint(zeros.length), ...varint(zeros.length), 0xc0, 0x80]);

test.each([
  ["inflates past its limit", "pack_too_large", () => Array(40).fill(entry("blob", zeros, squeezed))],
  [
    "inflates past its limit",
    "pack_too_large",
    () => [
      entry("blob", zeros, squeezed),
      ...Array(200).fill(entry("idDelta", copyAll, byId(idOf("blob", zeros)))),
    ],
  ],
  ["inflates past its limit", "pack_too_large", () => [entry("blob", hello, { size: 2 ** 40 })]],
  ["holds a tree of", "pack_too_large", () => [entry("tree", hello, { size: 9 * MIB })]],
  ["not of the size that it states", "corrupt_pack", () => [entry("blob", zeros, { ...squeezed, size: 10 })]],
  ["not of the size that it states", "corrupt_pack", () => [entry("blob", hello, { size: 10 })]],
  ["cycle", "corrupt_pack", () => [entry("offsetDelta", append(5, "!"), { base: [0] })]],
  [
    "cycle",
    "corrupt_pack",
    () => [
      entry("idDelta", append(5, "a"), byId("1".repeat(40))),
      entry("idDelta", append(5, "b"), byId("2".repeat(40))),
    ],
  ],
  [
    "not at the start of an object",
    "corrupt_pack",
    () => [entry("offsetDelta", append(5, "!"), { base: [3] })],
  ],
  [
    "does not fit its base",
    "corrupt_pack",
    () => [entry("blob", hello), entry("idDelta", append(6, "!"), byId(idOf("blob", hello)))],
  ],
])("a pack is refused with %j, and nothing of it stays (row %#)", async (words, code, entries) => {
  const { mirror, pages, receive } = memoryMirror();
  const refused = receive(pack([entry("commit", commit), ...entries()]), COMMIT);
  await expect(refused).rejects.toMatchObject({ code, message: expect.stringContaining(words) });
  expect([mirror.objects.has(COMMIT), pages.size]).toEqual([false, 0]);
});

test("a history with a hole is refused", async () => {
  const orphan = Buffer.from(`tree ${EMPTY_TREE}\nparent ${COMMIT}\n\n`);
  await expect(
    memoryMirror().receive(pack([entry("commit", orphan)]), idOf("commit", orphan)),
  ).rejects.toMatchObject({ code: "incomplete_history" });
});

test.each([
  ["nested without end", 1000, ["a"], "folders deep"],
  ["that stands for a billion files", 30, ["a", "b"], "differ in more than"],
])("a tree %s is refused", (_, depth, names, words) => {
  const objects = new Objects({ has: () => false, read: () => undefined });
  const nest = (content) => {
    let child = ["100644", objects.write("blob", Buffer.from(content))];
    for (let level = 0; level < depth; level++)
      child = ["40000", objects.write("tree", treeOf(names.map((name) => [child[0], name, child[1]])))];
    return { name: content, tree: child[1], commits: [] };
  };
  const [ours, theirs] = [nest("ours"), nest("theirs")];
  expect(() => diffTrees(objects, EMPTY_TREE, ours.tree)).toThrow(words);
  expect(() => merge(objects, new CommitGraph(), ours, theirs)).toThrow(words);
});

test("whatever is done to a real pack, it is read right or refused with a reason", async () => {
  const repository = new TestRepository();
  for (let step = 1; step < 9; step++)
    repository.commit("main", { "src/a": lines({ [step]: "edited" }, 80), [`f${step}`]: `${step}` });
  const head = repository.sha("main");
  const ids = repository.git.lines(["rev-list", "--objects", "--no-object-names", "main"]);
  const random = new Random(7);
  const { mirror, receive } = memoryMirror();
  const packs = [[], ["--delta-base-offset"]].map((flags) =>
    repository.git.bytes(["pack-objects", "--quiet", "--revs", "--stdout", ...flags], "main\n"),
  );
  await receive(packs[0], head);
  expect(ids.filter((id) => !mirror.objects.has(id))).toEqual([]);

  const codes = new Set();
  for (let round = 0; round < 3000; round++) {
    let body = Buffer.from(random.pick(packs).subarray(0, -20));
    const at = random.below(body.length);
    if (random.percent(70)) body[at] ^= 1 << random.below(8);
    else body = Buffer.concat([body.subarray(0, at), body.subarray(random.below(body.length))]);
    const fresh = memoryMirror();
    // With a right checksum, so that the damage reaches the reader.
    const error = await fresh.receive(sealed(body), head).catch((thrown) => thrown);
    if (error) {
      expect(error, `round ${round}`).toBeInstanceOf(Problem);
      expect(fresh.pages.size).toBe(0);
      codes.add(error.message);
    }
    for (const id of ids.filter((one) => fresh.mirror.objects.has(one))) {
      const { type, bytes } = fresh.mirror.objects.read(id);
      expect(idOf(type, bytes)).toBe(id);
    }
  }
  expect(codes.size).toBeGreaterThan(5);
});

test("a pack of too many objects is refused by its header, and the rest is not fetched", async () => {
  const header = pack([]).subarray(0, 12);
  header.writeUInt32BE(1_000_001, 8);
  let sent = 0;
  const remote = {
    url: "memory",
    *pack() {
      for (const chunk of [header, hello]) {
        sent++;
        yield chunk;
      }
    },
  };
  const { mirror } = memoryMirror();
  const fetch = async () => {
    for await (const _ of mirror.fetchHistory(remote, { branches: new Map() }, [COMMIT]));
  };
  await expect(fetch()).rejects.toThrow("past 1,000,000 objects");
  expect(sent).toBe(1);
});

test.each([
  ["is too large itself is not asked for again", 9 * MIB, 1],
  ["only leans on a large one is asked for alone", 5, 2],
])("a file that comes as a delta and %s", async (_, size, requests) => {
  const large = Buffer.alloc(9 * MIB, "x");
  const wanted = large.subarray(0, size - 1);
  const copy = [0xf0, wanted.length & 255, (wanted.length >> 8) & 255, wanted.length >> 16];
  const delta = Buffer.from([...varint(large.length), ...varint(wanted.length), ...copy]);
  const packs = [
    pack([entry("blob", large), entry("idDelta", delta, byId(idOf("blob", large)))]),
    pack([entry("blob", wanted)]),
  ];
  let asked = 0;
  const { mirror } = memoryMirror();
  const ids = [large, wanted].map((content) => idOf("blob", content));
  for await (const _ of mirror.fetchObjects({ pack: () => [packs[asked++]] }, ids));
  expect(asked).toBe(requests);
  if (requests === 1) expect(() => mirror.objects.read(ids[1])).toThrow("larger than 8 MiB");
  else expect(Buffer.from(mirror.objects.read(ids[1]).bytes).toString()).toBe("xxxx");
});
