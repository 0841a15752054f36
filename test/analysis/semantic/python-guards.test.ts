/** What code guards against, or already puts up with, hides only that one fault. */
import { testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const main = {
  "mill.py": `def grind(grain: str):
    pass

def load() -> dict:
    return {}

class Sack:
    def __init__(self):
        self.size = 1

def fill() -> Sack:
    return Sack()
`,
};
const uses = (code) => ({
  "bake.py": `import inspect\nfrom mill import Sack, fill, grind, load\nasync def f(sack: Sack, maybe: str | None) -> None:\n    ${code}\n`,
});
const guarded = (body, error, handler = "pass") => uses(`try: ${body}\n    except ${error}: ${handler}`);
const widens = { "mill.py": ["grain: str", "grain: str, fine: bool"] };
const GRIND = "signature_changed grind";

const maybeSack = { "mill.py": ["-> Sack:", "-> Sack | None:"] };

testSemanticConflicts(service, main, [
  [
    "a result made optional, and ordered",
    maybeSack,
    uses("s = fill()\n    if s < sack: s.size"),
    "signature_changed fill",
  ],
  ["the same, and tested", maybeSack, uses("s = fill()\n    if s and s < sack: s.size")],
  ["a call that expects a TypeError", widens, guarded('grind("rye")', "TypeError")],
  [
    "a call in the handler of another call's TypeError",
    widens,
    guarded("load()", "TypeError", 'grind("rye")'),
    GRIND,
  ],
  [
    "a call in the else of such a handler",
    widens,
    guarded("load()", "TypeError", 'pass\n    else: grind("rye")'),
    GRIND,
  ],
  [
    "a handler that tries the same call in its old form",
    widens,
    guarded('grind("rye", True)', "TypeError", 'grind("rye")'),
  ],
  ["a call that expects another error", widens, guarded('grind("rye")', "FieldError"), GRIND],
  [
    "an assignment that expects another error",
    { "mill.py": ["size", "weight"] },
    guarded("sack.size = 2", "ValidationError"),
    "missing_symbol Sack.size",
  ],
  ["a call whose argument already had the wrong type", widens, uses("grind(maybe)"), GRIND],
  [
    "the same, when the type is only wrong in another way",
    { "mill.py": ["grain: str", "grain: int"] },
    uses("grind(maybe)"),
  ],
  [
    "a result that is taken either way",
    { "mill.py": ["def load", "async def load"] },
    uses(
      'got = load()\n    if inspect.isawaitable(got):\n        return (await got)["a"]\n    print(got["a"])',
    ),
  ],
]);

const decorated = (decorator, head = "def bake()") => ({
  "bake.py": `from marks import slow\n\n${decorator}\n${head}:\n    pass\n`,
});
const slowTakes = (parameters) => ({ "marks.py": ["slow(test)", `slow(${parameters})`] });

testSemanticConflicts(service, { "marks.py": "def slow(test):\n    return test\n" }, [
  ["a decorator that must now be called first", slowTakes(""), decorated("@slow"), "signature_changed slow"],
  [
    "the same, on a class",
    slowTakes("*, seconds"),
    decorated("@slow", "class Oven"),
    "signature_changed slow",
  ],
  ["a decorator that may now be called first", slowTakes("test=None, *, seconds=1"), decorated("@slow")],
]);

testSemanticConflicts(service, { "marks.py": "def both() -> tuple[int, int]:\n    return 1, 2\n" }, [
  [
    "a result that becomes None, and is unpacked",
    { "marks.py": "def both() -> None:\n    pass\n" },
    { "bake.py": "from marks import both\n\nfirst, second = both()\n" },
    "signature_changed both",
  ],
]);
