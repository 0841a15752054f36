import { expect, test } from "vitest";
import { TestRepository } from "../../support/repository.ts";
import { applyEdits, GAP, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const body = (indent, mark) =>
  ["a = 1", "b = 2", "c = 3", `pass # ${mark}`].map((line) => `\n${indent}${line}`).join("");
const main = {
  "mill/__init__.py": "",
  "mill/wheel.py": `import pytest${GAP}async def turn(x):${body("    ", "function")}${GAP}class Wheel:
    async def stop(self, x):${body("        ", "method")}${GAP}@pytest.mark.asyncio
async def test_turn(x):${body("    ", "decorated")}${GAP}def outer(x):
    async def inner():${body("        ", "inner")}
    return inner
`,
  "mill/sacks.py": "def load(name: str) -> list[int]:\n    return []\n",
};
const drops = (name) => ({ "mill/wheel.py": [`async def ${name}`, `def ${name}`] });
const adds = (mark, code) => ({ "mill/wheel.py": [`pass # ${mark}`, code] });
const awaitable = { "mill/sacks.py": ["def load", "async def load"] };
const calls = (code) => ({
  "mill/new.py": `from mill.sacks import load\nasync def f() -> list[int]:\n    ${code}\n`,
});
const TURN = "signature_changed turn";

const service = useService();

testSemanticConflicts(service, main, [
  ["an await", drops("turn"), adds("function", "await x"), TURN],
  ["an async with", drops("turn"), adds("function", "async with x: pass"), TURN],
  ["an async for", drops("turn"), adds("function", "async for _ in x: pass"), TURN],
  ["an async for in a list", drops("turn"), adds("function", "print([y async for y in x])"), TURN],
  ["in a method", drops("stop"), adds("method", "await x"), "signature_changed Wheel.stop"],
  ["in a decorated test", drops("test_turn"), adds("decorated", "await x"), "signature_changed test_turn"],
  ["in an inner function", drops("inner"), adds("inner", "await x"), "signature_changed inner"],
  ["not in a generator expression", drops("turn"), adds("function", "print(await y async for y in x)")],
  ["not in an inner function that is async", drops("turn"), adds("function", "async def g(): await x")],
  ["not in another function", drops("turn"), adds("method", "await x")],
  ["not a result that is awaited later", awaitable, calls('print(load("a"))')],
]);

async function findingsOf(first, second) {
  const repository = TestRepository.of({ main, a: applyEdits(main, first), b: applyEdits(main, second) });
  const report = await (await repository.registerWith(service)).report();
  return report.pairs.flatMap(({ findings }) => findings);
}

test("a finding names the side that drops async", async () => {
  const [{ message }] = await findingsOf(drops("turn"), adds("function", "await x"));
  expect(message).toBe("a drops async from turn, and b adds code that needs turn to be async.");
});

test.each([
  'load("a")',
  'load("a").sort()',
  'sacks = load("a"); print(sacks.copy)',
  'for _ in load("a"): pass',
  'first, second = load("a")',
  'return load("a")',
])("the fix for %s is to add await", async (code) => {
  expect(JSON.stringify(await findingsOf(awaitable, calls(code)))).toContain("add await before the call");
});
