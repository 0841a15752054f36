/** A change may lead a name to another declaration, without touching the one that it led to before. */
import { describe } from "vitest";
import { append, GAP, prepend, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const row = (title, main, ...rest) => testSemanticConflicts(service, main, [[title, ...rest]]);

describe("typescript", () => {
  const [takesOne, takesNone] = ["count: number", ""].map((takes) => `export function pay(${takes}) {}\n`);
  const cart = (method) => `export class Cart {\n  ${method}() {}\n}\n`;
  const calls = (module, path = "use.ts") => ({ [path]: `import { pay } from "${module}";\npay(1);\n` });
  row(
    "a class gains a field that a literal lacks",
    { "order.ts": "export class Order {\n  id = 1;\n}\nexport function send(order: Order) {}\n" },
    { "order.ts": ["  id", "  total = 0;\n  id"] },
    { "use.ts": 'import { send } from "./order";\nsend({ id: 1 });\n' },
    "missing_member Order.total",
  );
  row(
    "a class gains a method that a mock lacks",
    { "till.ts": "export class Till {\n  open() {}\n}\nexport function run(till: Till) {}\n" },
    { "till.ts": ["  open", "  close() {}\n  open"] },
    { "use.ts": 'import { run } from "./till";\nrun({ open() {} });\n' },
    "missing_member Till.close",
  );
  row(
    "a component loses its default props",
    {
      "price.tsx":
        "export function Price(props: { unit: string }) {\n  return null;\n}\nPrice.defaultProps = { unit: 'EUR' };\n",
    },
    { "price.tsx": ["Price.defaultProps = { unit: 'EUR' };\n", ""] },
    { "use.tsx": 'import { Price } from "./price";\nexport const price = <Price />;\n' },
    "missing_member Price.unit",
  );
  row(
    "a file becomes a folder, and loses a method on the way",
    {
      "cart.ts": cart("total"),
      "shop.ts": 'import { Cart } from "./cart";\nexport declare function make(): Cart;\n',
    },
    { "cart.ts": null, "cart/index.ts": cart("clear") },
    { "use.ts": 'import { make } from "./shop";\nmake().total();\n' },
    "missing_symbol Cart.total",
  );
  row(
    "the data that a folder stands for is deleted",
    { "rates/index.json": "{}" },
    { "rates/index.json": null },
    { "use.js": 'const rates = require("./rates");\nconsole.log(rates);\n' },
    "missing_module rates/index.json",
  );
  row(
    "a folder gains a tsconfig.json",
    {
      "tsconfig.json": '{"compilerOptions":{"paths":{"@pay":["./pay.ts"]}}}',
      "pay.ts": takesOne,
      "app/a.ts": "\n",
    },
    { "app/tsconfig.json": "{}" },
    calls("@pay", "app/use.ts"),
    "missing_module pay.ts",
  );
  row(
    "a folder gains a package.json",
    { "lib/index.ts": takesOne, "lib/next.ts": takesNone },
    { "lib/package.json": '{"main":"next.ts"}' },
    calls("./lib"),
    "signature_changed pay",
  );
  row(
    "a workspace takes the name of a dependency",
    { "package.json": '{"workspaces":["packages/*"],"dependencies":{"till":"1"}}' },
    { "packages/till/package.json": '{"name":"till","main":"main.ts"}', "packages/till/main.ts": takesNone },
    calls("till"),
    "signature_changed pay",
  );
  row(
    "a new file answers an earlier target of a path",
    {
      "tsconfig.json": '{"compilerOptions":{"paths":{"@/*":["./own/*","./core/*"]}}}',
      "core/till.ts": takesOne,
    },
    { "own/till.ts": takesNone },
    calls("@/till"),
    "signature_changed pay",
  );
  row(
    "the settings that tsconfig.json extends map a path elsewhere",
    {
      "tsconfig.json": '{"extends":"./config/base.json"}',
      "config/base.json": '{"compilerOptions":{"paths":{"@till":["../old.ts"]}}}',
      "old.ts": takesOne,
      "new.ts": takesNone,
    },
    { "config/base.json": ["old.ts", "new.ts"] },
    calls("@till"),
    "signature_changed pay",
  );
  row(
    "a new subpath takes over what an index passes on",
    {
      "package.json": '{"name":"shop","imports":{"#lib/*":"./lib/*.ts"}}',
      "lib/till.ts": takesOne,
      "new.ts": takesNone,
      "index.ts": 'export * from "#lib/till";\n',
    },
    { "package.json": ['.ts"}', '.ts","#lib/till":"./new.ts"}'] },
    calls("./index"),
    "signature_changed pay",
  );
});

describe("python", () => {
  const [takesOne, takesNone] = ["count", ""].map((takes) => `def pay(${takes}):\n    pass\n`);
  const calls = (module, path = "use.py") => ({ [path]: `from ${module} import pay\npay(1)\n` });
  const starred = { "old.py": takesOne, "new.py": takesNone, "till.py": "from old import *\n" };
  row(
    "a later star import replaces the name",
    starred,
    { "till.py": append("from new import *\n") },
    calls("till"),
    "signature_changed pay",
  );
  row(
    "an earlier star import does not",
    starred,
    { "till.py": prepend("from new import *\n") },
    calls("till"),
  );
  row(
    "a module loses its __getattr__",
    { "till.py": "def __getattr__(name):\n    return print\n" },
    { "till.py": "SIZE = 1\n" },
    calls("till"),
    "missing_symbol pay",
  );
  row(
    "a script's folder gains a module of that name",
    { "till.py": takesOne, "app/a.py": "\n" },
    { "app/till.py": takesNone },
    calls("till", "app/use.py"),
    "signature_changed pay",
  );
  row(
    "a folder is no longer a package",
    { "till.py": takesOne, "app/__init__.py": "\n", "app/till.py": takesNone },
    { "app/__init__.py": null },
    calls("till", "app/use.py"),
    "signature_changed pay",
  );
  row(
    "a package's new name hides its module",
    { "shop/__init__.py": "LIMIT = 1\n", "shop/till.py": takesOne },
    { "shop/__init__.py": append("\n\nclass till:\n    pass\n") },
    { "use.py": "from shop import till\ntill.pay(1)\n" },
    "missing_symbol pay",
  );
});

describe("go", () => {
  const source = (code, tag) => `${tag ? `//go:build ${tag}\n\n` : ""}package shop\n\n${code}\n`;
  const module = { "go.mod": "module example.com/shop\n\ngo 1.22\n" };
  const calls = (code) => ({ "use.go": source(`func use() {\n\t${code}\n}`) });
  row(
    "two files swap their builds",
    {
      ...module,
      "a.go": source("func Pay(count int) {}", "!windows"),
      "b.go": source("func Pay() {}", "windows"),
    },
    { "a.go": ["!windows", "windows"], "b.go": ["windows", "!windows"] },
    calls("Pay(1)"),
    "signature_changed Pay",
  );
  row(
    "a local of init gets another type",
    {
      ...module,
      "cart.go": source("type Cart struct{}\n\nfunc (Cart) Total() {}\n\ntype Bag struct{}"),
      "use.go": source(`func init() {\n\tc := Cart{}\n\t_ = c${GAP}\tprint(1)\n}`),
    },
    { "use.go": [":= Cart", ":= Bag"] },
    { "use.go": ["print(1)", "print(1)\n\tc.Total()"] },
    "missing_symbol Cart.Total",
  );
  row(
    "a type moves to another file, and loses a method",
    {
      ...module,
      "a.go": source("type Cart struct{}\n\nfunc (Cart) Total() {}\n\nvar Size = 1"),
      "shop.go": source("func Make() Cart { panic(1) }"),
    },
    { "a.go": source("var Size = 1"), "b.go": source("type Cart struct{}") },
    calls("Make().Total()"),
    "missing_symbol Cart.Total",
  );
});

describe("rust", () => {
  const main = {
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "pub mod cart;\npub mod prelude;\npub mod sum;\npub mod till;\n",
    "src/cart.rs": "pub struct Cart;\n\npub fn make() -> Cart {\n    Cart\n}\n",
    "src/sum.rs": "pub trait Sum {\n    fn total(&self) {}\n}\n\nimpl Sum for crate::cart::Cart {}\n",
    "src/prelude.rs": "pub use crate::cart::*;\npub use crate::sum::Sum;\n",
    "src/till.rs": "\n",
  };
  const calls = { "src/till.rs": "use crate::prelude::*;\n\npub fn pay() {\n    make().total();\n}\n" };
  row(
    "a prelude loses a trait",
    main,
    { "src/prelude.rs": ["pub use crate::sum::Sum;\n", ""] },
    calls,
    "missing_symbol Sum",
  );
  row(
    "a glob becomes private",
    main,
    { "src/prelude.rs": ["pub use crate::cart", "use crate::cart"] },
    { "src/till.rs": "pub fn pay() {\n    crate::prelude::make();\n}\n" },
    "missing_symbol make",
  );
});

describe("rust, a new method comes before the one that a call meant", () => {
  const crate = (shop) => ({
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "pub mod shop;\npub mod more;\npub mod pay;\n",
    "src/shop.rs": `pub struct Cart;\npub trait Priced {\n    fn total(&self) {}\n}\n${shop}\n`,
    "src/more.rs": "\n",
    "src/pay.rs": "\n",
  });
  const TAXED_TOTAL = "    pub fn total(&self, tax: u8) {}\n";
  const gainsDefault = { "src/shop.rs": ["    // Taxed\n", TAXED_TOTAL.replace("pub ", "")] };
  const calls = (type) => ({
    "src/pay.rs": `use crate::shop::*;\npub fn pay(cart: ${type}) {\n    cart.total();\n}\n`,
  });
  row(
    "in a trait of a wrapper",
    crate(`pub struct Boxed;
impl std::ops::Deref for Boxed {\n    type Target = Cart;\n    fn deref(&self) -> &Cart { &Cart }\n}
impl Priced for Cart {}\npub trait Taxed {\n    // Taxed\n}\nimpl Taxed for Boxed {}`),
    gainsDefault,
    calls("Boxed"),
    "signature_changed Taxed.total",
  );
  row(
    "in a subtrait",
    crate("pub trait Taxed: Priced {\n    // Taxed\n}"),
    gainsDefault,
    calls("&dyn Taxed"),
    "signature_changed Taxed.total",
  );
  row(
    "in a block for an alias",
    crate("pub type Basket = Cart;\nimpl Priced for Cart {}"),
    { "src/more.rs": `impl crate::shop::Basket {\n${TAXED_TOTAL}}\n` },
    calls("Cart"),
    "signature_changed Basket.total",
  );
});

describe("java", () => {
  const source = (code) => `package shop;\n\n${code}\n`;
  row(
    "a nested class hides the one that a result had",
    {
      "shop/Cart.java": source("class Cart {\n  void total() {}\n}"),
      "shop/Shop.java": source("class Shop {\n  static Cart make() {\n    return null;\n  }\n}"),
    },
    { "shop/Shop.java": ["  static Cart", "  static class Cart {}\n  static Cart"] },
    { "shop/Use.java": source("class Use {\n  void pay() {\n    Shop.make().total();\n  }\n}") },
    "missing_symbol Shop.Cart",
  );
  row(
    "a new class of the package hides the imported one that a result had",
    {
      "store/Cart.java": "package store;\n\npublic class Cart {\n  public void total() {}\n}\n",
      "shop/Shop.java": source(
        "import store.*;\n\npublic class Shop {\n  public static Cart make() {\n    return null;\n  }\n}",
      ),
    },
    { "shop/Cart.java": source("public class Cart {}") },
    {
      "pay/Pay.java": "package pay;\n\nclass Pay {\n  void pay() {\n    shop.Shop.make().total();\n  }\n}\n",
    },
    "missing_symbol Cart",
  );
});
