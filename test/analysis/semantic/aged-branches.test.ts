/** A branch that conflicts with the base is read once more on the base, which decides where its pairs are searched. */
import { describe, expect, test } from "vitest";
import { TestRepository } from "../../support/repository.ts";
import { append, applyEdits, GAP } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const total = "def total(a):\n    return a\n";
const call = "from cart import total\ntotal(1)\n";
const ADDS_PARAMETER = ["(a)", "(a, b)"];
// An edit of one function on both sides relates two branches.
const RELATED = { "other.py": `def z():\n    a = 1${GAP}    b = 1\n` };
const RELATE_A = { "other.py": ["a = 1", "a = 2"] };
const RELATE_B = { "other.py": ["b = 1", "b = 2"] };

/** The branch `old` starts before the base's move, and `fresh` after it. */
async function verdictOn(files, old, move, fresh) {
  const main = { ...RELATED, ...files };
  const later = applyEdits(main, move);
  const repository = TestRepository.of({ main, old: applyEdits(main, { ...RELATE_A, ...old }), later });
  repository.commit("fresh", applyEdits({ ...main, ...later }, { ...RELATE_B, ...fresh }), { from: "main" });
  const remote = await repository.registerWith(service);
  const [{ pairs }, evidence] = [await remote.report(), await remote.get("evidence")];
  const found = pairs.flatMap(({ findings }) => findings.map(({ kind, symbol }) => `${kind} ${symbol}`));
  return found.join() || evidence.pairs[0].semanticEvidence;
}

test.each([
  ["edits the call", (text) => text.replace("total(1)", "total(2)").replace("x = 1", "x = 3")],
  ["deletes the file", null],
])("a changed import gives an old call another callee, when the base %s", async (_, move) => {
  const main = {
    "cart.py": total,
    "basket.py": total,
    "pay.py": `from cart import total${GAP}x = 1${GAP}total(1)\n`,
  };
  const old = { "pay.py": (text) => text.replace("cart", "basket").replace("x = 1", "x = 2") };
  expect(await verdictOn(main, old, { "pay.py": move }, { "basket.py": ADDS_PARAMETER })).toBe(
    "signature_changed total",
  );
});

test("a call is found in a file that the base has added too", async () => {
  expect(
    await verdictOn(
      { "cart.py": total },
      { "pay.py": call },
      { "pay.py": "x = 1\n" },
      { "cart.py": ADDS_PARAMETER },
    ),
  ).toBe("signature_changed total");
});

test("a changed function is found although the base's version of its file does not parse", async () => {
  const old = { "cart.py": (text) => text.replace("n = 1", "n = 2").replace(...ADDS_PARAMETER) };
  expect(
    await verdictOn(
      { "cart.py": `n = 1${GAP}${total}` },
      old,
      { "cart.py": ["n = 1", "n = ("] },
      { "pay.py": call },
    ),
  ).toBe("signature_changed total");
});

test.each([
  ["unknown", "def total(a:\n"],
  ["complete", total],
])("a pair is %s if a new call leads to this file of the base: %j", async (verdict, cart) => {
  const main = { "cart.py": total, "notes.txt": "one\n" };
  expect(
    await verdictOn(
      main,
      { "notes.txt": "two\n", "pay.py": call },
      { "notes.txt": "three\n", "cart.py": cart },
      {},
    ),
  ).toBe(verdict);
});

test.each([
  ["a re-export leads elsewhere", { "shop.py": "from cart import total\n" }],
  ["the conflict goes", { "pay.py": "n = 1\n" }],
  ["the conflicting file goes", { "pay.py": null }],
])("a report after a move of the base equals a first one, when %s", async (_, move) => {
  const main = {
    ...RELATED,
    "cart.py": total,
    "basket.py": total,
    "shop.py": "from basket import total\n",
    "pay.py": "n = 1\n",
  };
  const repository = TestRepository.of({
    main,
    a: applyEdits(main, { ...RELATE_A, "pay.py": call.replace("cart", "shop") }),
    b: applyEdits(main, { ...RELATE_B, "cart.py": ADDS_PARAMETER }),
    later: { "pay.py": "n = 3\n" },
  });
  const remote = await repository.registerWith(service);
  await remote.report();
  repository.commit("main", move);
  const [warm, cold] = [await remote.report(), await (await repository.registerWith(service)).report()];
  expect([warm.branches, warm.pairs, warm.order]).toEqual([cold.branches, cold.pairs, cold.order]);
});

/**
 * One branch starts before the move. The other starts after it, and writes `use` to a file that conflicts with a second
 * move. They must share no file, so a harmless change to `fee` is what relates them.
 */
async function findingsOfTwoAged(files, old, move, use, [oldName, userName]) {
  const main = { "fee.py": "def fee(a):\n    return a\n", "pay.py": "n = 1\n", ...files };
  const repository = TestRepository.of({
    main,
    [oldName]: applyEdits(main, { "fee.py": ["(a)", "(a, b=1)"], ...old }),
    later: applyEdits(main, move),
  });
  repository.commit(userName, { "pay.py": `${use}from fee import fee\nfee(1)\n` }, { from: "main" });
  repository.commit("main", { "pay.py": "n = 3\n" });
  const { branches, pairs } = await (await repository.registerWith(service)).report();
  expect(branches.map(({ baseMerge }) => baseMerge)).toEqual(["conflict", "conflict"]);
  return pairs.flatMap(({ findings }) => findings.map(({ kind, symbol }) => `${kind} ${symbol}`));
}

describe.each([[["a", "b"]], [["b", "a"]]])("of two branches that conflict with the base, %j", (names) => {
  const cart = { "cart.py": `n = 1${GAP}${total}` };
  const editsHead = (text) => text.replace("n = 1", "n = 2");
  const tax = "def tax(a):\n    return a\n";
  const callsTax = call.replaceAll("total", "tax");
  const gainsTax = { "cart.py": (text) => text.replace("n = 1", "n = 3") + tax };

  test("neither is blamed for lacking a function that the base has gained", async () => {
    expect(await findingsOfTwoAged(cart, { "cart.py": editsHead }, gainsTax, callsTax, names)).toEqual([]);
  });

  test("neither is blamed for parameters that the base has changed", async () => {
    const move = { "cart.py": (text) => text.replace("n = 1", "n = 3").replace(...ADDS_PARAMETER) };
    const use = call.replace("(1)", "(1, 2)");
    expect(await findingsOfTwoAged(cart, { "cart.py": editsHead }, move, use, names)).toEqual([]);
  });

  test("neither is blamed for the functions of a file that the base has added too", async () => {
    expect(await findingsOfTwoAged({}, { "cart.py": total }, { "cart.py": tax }, callsTax, names)).toEqual(
      [],
    );
  });

  test("a function that one really removes is found, also on the line of one that it never had", async () => {
    const use = "from cart import tax, total\n";
    expect(await findingsOfTwoAged(cart, { "cart.py": "n = 2\n" }, gainsTax, use, names)).toEqual([
      "missing_symbol total",
    ]);
  });

  test("a function that one removes from a file without conflicts is found", async () => {
    const files = { ...cart, "notes.txt": "one\n" };
    const old = { "cart.py": "n = 1\n", "notes.txt": "two\n" };
    expect(await findingsOfTwoAged(files, old, { "notes.txt": "three\n" }, call, names)).toEqual([
      "missing_symbol total",
    ]);
  });
});

test("a branch is not blamed for the functions of a file that the base has added too", async () => {
  expect(await verdictOn({}, { "cart.py": "n = 1\n" }, { "cart.py": total }, { "pay.py": call })).toBe(
    "complete",
  );
});

test.each(["a", "z"])(
  "a file that the branch %s moves into a conflict does not come back in an old version",
  async (mover) => {
    const pay = (module, comment, n) =>
      `from ${module} import total${GAP}n = ${n}${GAP}${`# ${comment}\n`.repeat(20)}${GAP}x = 1\n`;
    const fee = "def fee(a):\n    return a\n";
    const main = {
      "cart.py": total,
      "basket.py": total,
      "fee.py": fee,
      "pay.py": pay("cart", "An old comment.", 1),
    };
    const repository = TestRepository.of({
      main,
      m: applyEdits(main, { "pay.py": append("from fee import fee\ntotal(fee(1))\n") }),
      // After this much change, git does not take the moved file for the one that `m` started from.
      later: { "cart.py": "", "pay.py": pay("basket", "Quite other words.", 1) },
    });
    const moved = { "pay.py": null, "bill.py": pay("basket", "Quite other words.", 2) };
    repository.commit(mover, { ...moved, "fee.py": fee.replace("(a)", "(a, b=1)") }, { from: "main" });
    repository.commit("main", { "pay.py": pay("basket", "Quite other words.", 3) });
    const { branches, pairs } = await (await repository.registerWith(service)).report();
    expect(branches.flatMap(({ baseConflicts }) => baseConflicts)).toEqual(["bill.py"]);
    expect(pairs).toEqual([]);
  },
);
