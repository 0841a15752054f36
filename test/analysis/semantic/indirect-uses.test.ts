/**
 * A new use may break although its file names nothing that has changed. Such a clash must be found from either side, and
 * not only from the one that has the use.
 */
import { describe } from "vitest";
import { append, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();

describe("typescript", () => {
  const main = {
    "base.ts": "export class Base {\n  total() {}\n}\n",
    "plain.ts": "export class Base {\n  x = 1;\n}\nexport class Plain {\n  y = 1;\n}\n",
    "cart.ts": `import { Base } from "./base";
import { Plain } from "./plain";
export class Cart extends Base {
  clear() {}
}
export class Box<Content> {}
export type Item = Base;
export type Size = number;
export function first(count: number): Base {
  return null as any;
}
`,
    "shop.ts": `import { Cart, Item, Size, first } from "./cart";
export { Box as Crate, first as oldest } from "./cart";
export declare function make(): Cart;
export declare function get(): Item;
export declare function take(amount: Size): void;
export const current = first(1);
`,
  };
  const uses = (name, code) => ({ "pay.ts": `import { ${name} } from "./shop";\n${code};\n` });
  const inherited = uses("make", "make().total()");
  testSemanticConflicts(service, main, [
    [
      "a class gets another base",
      { "cart.ts": ["extends Base", "extends Plain"] },
      inherited,
      "signature_changed Cart",
    ],
    [
      "its base is imported from elsewhere",
      { "cart.ts": ["./base", "./plain"] },
      inherited,
      "signature_changed Base",
    ],
    [
      "it overrides the method",
      { "cart.ts": ["  clear()", "  total(tax: number) {}\n  clear()"] },
      inherited,
      "signature_changed Cart.total",
    ],
    [
      "it gains another method",
      { "cart.ts": ["  clear()", "  count(tax: number) {}\n  clear()"] },
      inherited,
    ],
    [
      "the alias of a result",
      { "cart.ts": ["Item = Base", "Item = Plain"] },
      uses("get", "get().total()"),
      "signature_changed Item",
    ],
    [
      "the alias of a parameter",
      { "cart.ts": ["Size = number", "Size = string"] },
      uses("take", "take(1)"),
      "signature_changed Size",
    ],
    [
      "an inferred constant",
      { "cart.ts": ["): Base", "): Plain"] },
      uses("current", "current.total()"),
      "signature_changed first",
    ],
    [
      "a function under another name",
      { "cart.ts": ["count: number", "count: number, from: number"], "shop.ts": ["first(1)", "first(1, 0)"] },
      uses("oldest", "oldest(1)"),
      "signature_changed first",
    ],
    [
      "a type under another name",
      { "cart.ts": ["<Content>", "<Content, Lid>"] },
      uses("Crate", "export let crate: Crate<1>"),
      "signature_changed Box",
    ],
  ]);
});

describe("python", () => {
  const main = {
    "base.py": "class Base:\n    def total(self):\n        pass\n\ndef round_up(amount):\n    pass\n",
    "plain.py": "class Base:\n    pass\n\nclass Plain:\n    pass\n",
    "cart.py": `from base import Base
from plain import Plain

Item = Base

class Cart(Base):
    pass

def name() -> str:
    return ""
`,
    "shop.py": `from base import *
from cart import Cart, Item, name as title

def make() -> Cart:
    return Cart()

def get() -> Item:
    return Item()
`,
  };
  const uses = (name, code) => ({ "pay.py": `from shop import ${name}\n${code}\n` });
  testSemanticConflicts(service, main, [
    [
      "a base is imported from elsewhere",
      { "cart.py": ["from base", "from plain"] },
      uses("make", "make().total()"),
      "missing_symbol Base.total",
    ],
    [
      "an alias",
      { "cart.py": ["Item = Base", "Item = Plain"] },
      uses("get", "get().total()"),
      "signature_changed Item",
    ],
    [
      "a function under another name becomes async",
      { "cart.py": ["def name", "async def name"] },
      uses("title", "title().strip()"),
      "signature_changed name",
    ],
    [
      "a new function hides one from a star import",
      { "shop.py": append("\ndef round_up():\n    pass\n") },
      uses("round_up", "round_up(1)"),
      "signature_changed round_up",
    ],
  ]);
});

describe("go", () => {
  const main = {
    "go.mod": "module example.com/shop\n\ngo 1.22\n",
    "base.go": "package shop\n\ntype Base struct{}\n\nfunc (Base) Total() {}\n\ntype Plain struct{}\n",
    "cart.go": "package shop\n\ntype Cart struct{ Base }\n\nfunc First() Base { panic(1) }\n",
    "shop.go": "package shop\n\nfunc Make() Cart { panic(1) }\n\nvar Current = First()\n",
  };
  const uses = (code) => ({ "pay.go": `package shop\n\nfunc pay() {\n\t${code}\n}\n` });
  testSemanticConflicts(service, main, [
    [
      "an inferred variable",
      { "cart.go": ["First() Base", "First() Plain"] },
      uses("Current.Total()"),
      "signature_changed First",
    ],
    [
      "a method in a new file hides a promoted one",
      { "more.go": "package shop\n\nfunc (Cart) Total(tax int) {}\n" },
      uses("Make().Total()"),
      "signature_changed Cart.Total",
    ],
  ]);
});

describe("rust", () => {
  const main = {
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "pub mod base;\npub mod cart;\npub mod pay;\npub mod plain;\npub mod shop;\n",
    "src/base.rs": "pub struct Base;\n\nimpl Base {\n    pub fn total(&self) {}\n}\n",
    "src/plain.rs": "pub struct Base;\n\npub struct Tag {\n    pub size: u8,\n}\n",
    "src/cart.rs": `use crate::base::Base;

pub struct Cart {
    pub line: Base,
}

impl std::ops::Deref for Cart {
    type Target = Base;
    fn deref(&self) -> &Base {
        todo!()
    }
}
`,
    "src/shop.rs":
      "pub use crate::plain::Tag as Label;\n\npub fn make() -> crate::cart::Cart {\n    todo!()\n}\n",
    "src/pay.rs": "\n",
  };
  const uses = (code) => ({ "src/pay.rs": `pub fn pay() {\n    crate::shop::${code};\n}\n` });
  testSemanticConflicts(service, main, [
    [
      "a field's type is imported from elsewhere",
      { "src/cart.rs": ["base::Base", "plain::Base"] },
      uses("make().line.total()"),
      "missing_symbol Base.total",
    ],
    [
      "a method hides that of the Deref target",
      { "src/cart.rs": append("\nimpl Cart {\n    pub fn total(&self, tax: u8) {}\n}\n") },
      uses("make().total()"),
      "signature_changed Cart.total",
    ],
    [
      "a struct under another name gains a field",
      { "src/plain.rs": ["u8,", "u8,\n    pub colour: u8,"] },
      uses("Label { size: 1 }"),
      "missing_member Tag.colour",
    ],
  ]);
});

describe("java", () => {
  const source = (home, code) => `package ${home};\n\n${code}\n`;
  const main = {
    "a/Base.java": source("a", "public class Base {\n  public void total() {}\n}"),
    "b/Base.java": source("b", "public class Base {}"),
    "c/Cart.java": source("c", "import a.Base;\n\npublic class Cart {\n  public Base line;\n}"),
    "c/Shop.java": source(
      "c",
      "public class Shop {\n  public static Cart make() {\n    return null;\n  }\n}",
    ),
  };
  const uses = (code) => ({ "c/Pay.java": source("c", code) });
  const subclass = uses("class Pay extends Shop {\n  public void close() {}\n}");
  const gains = (method) => ({ "c/Shop.java": ["Shop {", `Shop {\n  public final void ${method}() {}\n`] });
  testSemanticConflicts(service, main, [
    [
      "a field's type is imported from elsewhere",
      { "c/Cart.java": ["a.Base", "b.Base"] },
      uses("class Pay {\n  void pay() {\n    Shop.make().line.total();\n  }\n}"),
      "missing_symbol Base",
    ],
    [
      "a base gains a final method that a subclass has",
      gains("close"),
      subclass,
      "signature_changed Shop.close",
    ],
    ["a base gains another final method", gains("open"), subclass],
    [
      "a class of the package hides one of the language",
      { "c/String.java": source("c", "class String {}") },
      uses("class Pay {\n  int size(String text) {\n    return text.length();\n  }\n}"),
      "missing_symbol String",
    ],
  ]);
});
