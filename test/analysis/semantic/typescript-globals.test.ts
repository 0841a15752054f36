import { describe } from "vitest";
import { testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();

describe("the globals of a TypeScript project", () => {
  const main = {
    "types/shop.d.ts":
      "interface Order {\n  id: string;\n}\ndeclare const VERSION: string;\ninterface Window {\n  shop: true;\n}\n",
    "types/more.d.ts": "export {};\ndeclare global {\n  type Price = number;\n}\n",
    "types/module.d.ts": "export interface Basket {\n  id: string;\n}\n",
    "types/browser.d.ts": "interface Screen {\n  wide: true;\n}\ndeclare function matchMedia(): void;\n",
    "types/events.d.ts": "type ShopEvent = { id: string };\n",
    "admin/tsconfig.json": "{}\n",
    "admin/env.d.ts": "declare const tracker: object;\n",
    "src/cart.ts": "export const empty = true;\n",
  };
  const using = (code) => ({ "src/pay.ts": `export ${code};\n` });
  const renameOrder = { "types/shop.d.ts": ["Order", "Purchase"] };
  const takesOrder = using("function pay(order: Order) {}");

  testSemanticConflicts(
    service,
    main,
    [
      ["a type of a script is renamed", renameOrder, takesOrder, "missing_symbol Order"],
      [
        "a script is deleted",
        { "types/shop.d.ts": null },
        using("const shown = VERSION"),
        "missing_symbol VERSION",
      ],
      [
        "a type leaves `declare global`",
        { "types/more.d.ts": ["Price", "Amount"] },
        using("const price: Price = 1"),
        "missing_symbol Price",
      ],
      [
        "a script becomes a module",
        { "types/shop.d.ts": ["interface Order", "export interface Order"] },
        takesOrder,
        "missing_symbol Order",
      ],
      [
        "the type moves to another script",
        { ...renameOrder, "types/order.d.ts": "interface Order {}\n" },
        takesOrder,
      ],
      [
        "the type moves to `declare global` in source",
        { ...renameOrder, "src/cart.ts": "export {};\ndeclare global {\n  interface Order {}\n}\n" },
        takesOrder,
      ],
      [
        "the side that removes it still uses it, so a package has it",
        { ...renameOrder, "src/cart.ts": "export let last: Order;\n" },
        takesOrder,
      ],
      [
        "the type moves to a script that is source",
        { ...renameOrder, "src/order.ts": "interface Order {}\n" },
        takesOrder,
      ],
      [
        "an alias becomes an interface",
        { "types/events.d.ts": "interface ShopEvent {}\n" },
        using("let last: ShopEvent"),
      ],
      [
        "the platform has it too",
        { "types/browser.d.ts": null },
        using("let s: Screen, m = matchMedia('print')"),
      ],
      [
        "a package takes its place",
        { ...renameOrder, "package.json": '{ "devDependencies": { "@types/shop": "1" } }' },
        takesOrder,
      ],
      [
        "its file is generated from now on",
        { "types/shop.d.ts": null, ".gitignore": "shop.d.ts\n" },
        takesOrder,
      ],
      ["it belonged to another project", { "admin/env.d.ts": null }, using("const own = tracker")],
      [
        "the user is plain JavaScript",
        { "types/shop.d.ts": null },
        { "src/pay.js": "export const shown = VERSION;\n" },
      ],
      [
        "the compiler is told to pass over the use",
        renameOrder,
        { "src/pay.ts": "// @ts-ignore\nexport let last: Order;\n" },
      ],
      ["it only added to a type of the platform", { "types/shop.d.ts": null }, using("let home: Window")],
      ["it was in a module, and so never global", { "types/module.d.ts": null }, using("let basket: Basket")],
      ["the user has its own type of that name", renameOrder, using("interface Order {}\nlet last: Order")],
    ],
    { inBase: false },
  );
});

describe("a global that is renamed in all its uses, beside a change of settings", () => {
  const main = {
    "package.json": "{}\n",
    "shop.d.ts": "interface Order {}\n",
    "cart.ts": "export let last: Order;\n",
  };
  const rename = ["Order", "Purchase"];
  const renames = { "package.json": '{ "private": true }\n', "shop.d.ts": rename, "cart.ts": rename };
  const uses = { "pay.ts": "export let paid: Order;\n" };
  testSemanticConflicts(service, main, [["is lost", renames, uses, "missing_symbol Order"]], {
    inBase: false,
  });
});
