import { expect, test } from "vitest";
import { branchOf, TestRepository } from "../../support/repository.ts";
import { append, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const main = { "cart.py": "def total():\n    pass\n", "vendor/tax.py": "def rate():\n    pass\n" };
const filler = (folder, count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${folder}/m${index}.py`, "x = 1\n"]));
const usesTotal = (folder, count) => ({
  ...filler(folder, count - 1),
  [`${folder}/order.py`]: "from cart import total\n",
});
const renamesTotal = { "cart.py": ["total", "amount"] };

testSemanticConflicts(service, main, [
  [
    "a few files under vendor are the project's own",
    renamesTotal,
    usesTotal("vendor", 99),
    "missing_symbol total",
  ],
  ["so are many files in another folder", renamesTotal, usesTotal("vendors", 100), "missing_symbol total"],
  ["many files under vendor are passed over", renamesTotal, usesTotal("vendor", 100)],
  [
    "the project's own files beside them are not",
    renamesTotal,
    { ...filler("vendor", 100), "pay.py": "from cart import total\n" },
    "missing_symbol total",
  ],
  [
    "nor is a harmless change to their folder a clash",
    { "vendor/tax.py": append("y = 1\n") },
    filler("vendor", 100),
  ],
]);

testSemanticConflicts(
  service,
  main,
  [
    [
      "they are judged against another change to their folder",
      { "vendor/tax.py": ["rate", "percent"] },
      { ...filler("vendor", 100), "vendor/bill.py": "from .tax import rate\n" },
      "missing_symbol rate",
    ],
  ],
  { inBase: false },
);

test("a virtualenv makes no branch unknown, also once the base has moved", async () => {
  const packages = "env/lib/python3.12/site-packages";
  const unreadable = { [`${packages}/old.py`]: "def (\n", [`${packages}/fast.c`]: "int x;\n" };
  const repository = TestRepository.of({ main, env: { ...filler(packages, 100), ...unreadable } });
  const remote = await repository.registerWith(service);
  for (const path of ["a.txt", "b.txt"]) {
    const report = await remote.report();
    expect(branchOf(report, "env")).toMatchObject({ semanticEvidence: "complete", unknown: [], broken: [] });
    expect(report.order.land).toEqual(["env"]);
    repository.commit("main", { [path]: "" });
  }
});
