import { append, GAP, prepend, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const main = {
  "pyproject.toml": '[project]\ndependencies = [\n  "PyYAML>=6",\n  "requests",\n]\n',
  "src/shop/__init__.py": "from .cart import zero\n",
  "src/shop/cart.py": `import os${GAP}def total(items, *, rate=1):\n    return items${GAP}zero = 0\n`,
  "src/shop/money.py": '__all__ = ["cents", "euros"]\ncents = euros = 1\n',
  "src/shop/tax.py": "def total():\n    pass\n",
  "src/shop/store.py": `from abc import ABC, abstractmethod\n\nclass Store(ABC):\n    @abstractmethod\n    def get(self): ...${GAP}    def close(self, force):\n        pass\n`,
};
const uses = (text) => ({ "src/shop/use.py": text });
const cart = (edit) => ({ "src/shop/cart.py": edit });
const store = (edit) => ({ "src/shop/store.py": edit });
const rename = cart(["def total", "def amount"]);
const call = uses("from .cart import total\ntotal([], rate=2)\n");
const listing = (more) => ({ "src/shop/money.py": [', "euros"]', `]\n${more}`] });
const starred = uses("from .money import *\nprint(euros)\n");
const subclass = (body) =>
  uses(`from shop.store import Store\nclass Memory(Store):\n    def get(self):\n        ${body}\n`);

testSemanticConflicts(useService(), main, [
  ["a renamed function, imported", rename, call, "missing_symbol total"],
  ["the same, in its own file", rename, cart(append("total([])\n")), "missing_symbol total"],
  [
    "the same, through its module",
    rename,
    { "tests/test_a.py": "import shop.cart\nshop.cart.total([])\n" },
    "missing_symbol total",
  ],
  [
    "the same, through its package",
    rename,
    uses("from . import cart as c\nc.total([])\n"),
    "missing_symbol total",
  ],
  ["the same, through a star", rename, uses("from .cart import *\ntotal([])\n"), "missing_symbol total"],
  ["a name taken off __all__", listing(""), starred, "missing_symbol euros"],
  ["a name put back with +=", listing('__all__ += ["euros"]'), starred],
  ["a name put back with append", listing('__all__.append("euros")'), starred],
  ["a name put back with extend", listing('__all__.extend(("euros",))'), starred],
  ["an __all__ that is computed", listing("__all__ += [name for name in dir()]"), starred],
  [
    "a renamed function, in an f-string",
    rename,
    cart(append('text = f"{total([])}"\n')),
    "missing_symbol total",
  ],
  [
    "the same, in a file with CRLF and a BOM",
    rename,
    uses("\uFEFFfrom .cart import (\r\n    total,\r\n)"),
    "missing_symbol total",
  ],
  [
    "a re-export withdrawn",
    { "src/shop/__init__.py": "" },
    uses("from shop import zero\n"),
    "missing_symbol zero",
  ],
  ["an import dropped", cart(["import os", ""]), cart(append("os.getcwd()\n")), "missing_symbol os"],
  [
    "an inherited method renamed",
    store(["def close", "def shut"]),
    subclass("self.close(True)"),
    "missing_symbol Store.close",
  ],
  ["not a comment or a string", rename, cart(append('# total([])\ntext = "total([])"\n'))],
  [
    "not a parameter, a keyword or a loop's name",
    rename,
    cart(append("def f(total):\n    return dict(total=total)\nall = [total for total in []]\n")),
  ],
  ["not the same name in another module", rename, uses("from .tax import total\ntotal()\n")],

  [
    "a deleted module",
    { "src/shop/tax.py": null },
    uses("from shop.tax import total\n"),
    "missing_module src/shop/tax.py",
  ],
  [
    "the same, from its package",
    { "src/shop/tax.py": null },
    uses("from . import tax\n"),
    "missing_module src/shop/tax.py",
  ],
  [
    "not one that becomes a package",
    { "src/shop/tax.py": null, "src/shop/tax/__init__.py": main["src/shop/tax.py"] },
    uses("from .tax import total\n"),
  ],
  [
    "not one that may be absent",
    { "src/shop/tax.py": null },
    uses("try:\n    from . import tax\nexcept ImportError:\n    tax = None\n"),
  ],

  ["a new required parameter", cart(["(items,", "(items, tax,"]), call, "signature_changed total"],
  ["a renamed keyword", cart(["rate=1", "ratio=1"]), call, "signature_changed total"],
  [
    "a method's parameter removed",
    store(["self, force", "self"]),
    subclass("self.close(True)"),
    "signature_changed Store.close",
  ],
  ["not a default", cart(["(items,", "(items, tax=0,"]), call],
  ["not one that takes any keyword", cart(["*, rate=1", "**options"]), call],

  [
    "one function twice",
    cart(prepend("def key():\n    pass\n")),
    cart(append("def key(a):\n    pass\n")),
    "duplicate_definition key",
  ],
  ["not a variable set twice", cart(prepend("key = 1\n")), cart(append("key = 2\n"))],

  [
    "a new abstract method",
    store(["    def close", "    @abstractmethod\n    def close"]),
    subclass("pass"),
    "missing_member Store.close",
  ],
  ["not a plain one", store(append("    def flush(self):\n        pass\n")), subclass("pass")],

  [
    "a package removed",
    { "pyproject.toml": ['  "PyYAML>=6",\n', ""] },
    uses("import yaml\n"),
    "dependency_removed PyYAML",
  ],
  ["not another package", { "pyproject.toml": ['  "PyYAML>=6",\n', ""] }, uses("import requests\n")],
]);
