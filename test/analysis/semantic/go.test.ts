import { describe } from "vitest";
import { append, GAP, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const main = {
  "go.mod": "module example.com/shop\n\nrequire (\n\texample.com/pad v1.0.0\n)\n",
  "cart/cart.go": `package cart\n\nimport "fmt"${GAP}func Total(items []int) int {\n\treturn 0\n}${GAP}type Box struct {\n\tSize int\n}\n\nfunc (b *Box) Fill(n int) {}\n`,
  "cart/store.go": "package cart\n\ntype Store interface {\n\tGet() int\n}\n",
  "tax/tax.go": "package tax\n\nfunc Total() {}\n",
};
const cart = (edit) => ({ "cart/cart.go": edit });
const beside = (text, name = "use") => ({ [`cart/${name}.go`]: `package cart\n\n${text}\n` });
const program = (path, body) => ({
  "main.go": `package main\n\nimport ${path}\n\nfunc main() {\n\t${body}\n}\n`,
});
const rename = cart(["func Total", "func Sum"]);
const call = program('"example.com/shop/cart"', "cart.Total(nil)");
const required = { "cart/store.go": ["Get() int", "Get() int\n\tSet(int)"] };
const memory = "type memory struct{}\n\nfunc (memory) Get() int { return 0 }\n\nvar _ Store = (*memory)(nil)";

testSemanticConflicts(useService(), main, [
  ["a renamed function, imported", rename, call, "missing_symbol Total"],
  [
    "the same, under another name",
    rename,
    program('c "example.com/shop/cart"', "c.Total(nil)"),
    "missing_symbol Total",
  ],
  ["the same, in its package", rename, beside("var n = Total(nil)"), "missing_symbol Total"],
  [
    "the same, in a file with CRLF",
    rename,
    { "cart/use.go": "package cart\r\n\r\nvar n = Total(nil)\r\n" },
    "missing_symbol Total",
  ],
  [
    "an import dropped",
    cart(['import "fmt"', ""]),
    cart(append("var s = fmt.Sprint()\n")),
    "missing_symbol fmt",
  ],
  [
    "a method renamed",
    cart([") Fill", ") Load"]),
    beside("func f(b *Box) { b.Fill(1) }"),
    "missing_symbol Box.Fill",
  ],
  ["a field renamed", cart(["Size", "Width"]), beside("var box = Box{Size: 1}"), "unknown_member Box.Size"],
  [
    "not a comment, a string or a local",
    rename,
    beside('// Total(nil)\nfunc f() string {\n\tTotal := "Total(nil)"\n\treturn Total\n}'),
  ],
  ["not the same name in another package", rename, program('"example.com/shop/tax"', "tax.Total()")],
  [
    "not a move within the package",
    { ...rename, ...beside("func Total(items []int) int { return 1 }", "moved") },
    call,
  ],

  [
    "a moved package",
    { "tax/tax.go": null, "vat/tax.go": main["tax/tax.go"] },
    program('"example.com/shop/tax"', "tax.Total()"),
    "missing_module tax",
  ],
  [
    "not a renamed file",
    { "tax/tax.go": null, "tax/total.go": main["tax/tax.go"] },
    program('"example.com/shop/tax"', "tax.Total()"),
  ],

  ["a new parameter", cart(["[]int)", "[]int, rate int)"]), call, "signature_changed Total"],
  [
    "the same, after an operator",
    cart(["[]int)", "[]int, rate int)"]),
    program('"example.com/shop/cart"', "_ = 1 + -cart.Total(nil)"),
    "signature_changed Total",
  ],
  [
    "the same, given a call's result",
    cart(["[]int)", "[]int, rate int)"]),
    beside("var n = Total(list())"),
    "signature_changed Total",
  ],
  ["not a variadic one", cart(["[]int)", "[]int, rates ...int)"]), call],

  [
    "one name in two files",
    beside("func key() {}", "a"),
    beside("var key = 1", "b"),
    "duplicate_definition key",
  ],
  [
    "one method in two files",
    beside("func (b *Box) Empty() {}", "a"),
    beside("func (Box) Empty() {}", "b"),
    "duplicate_definition Box.Empty",
  ],
  ["not files for two platforms", beside("func key() {}", "a_linux"), beside("func key()  {}", "a_windows")],
  ["not init", beside("func init() {}", "a"), beside("func init()  {}", "b")],

  ["a new method of an interface", required, beside(memory), "missing_member Store.Set"],
  ["not one that the type has", required, beside(`${memory}\n\nfunc (memory) Set(int) {}`)],

  [
    "a module removed",
    { "go.mod": ["\texample.com/pad v1.0.0\n", ""] },
    program('"example.com/pad/left"', "left.Pad()"),
    "dependency_removed example.com/pad",
  ],
]);

describe("two files that define one function, under the older form of a build constraint", () => {
  const defines = (path, head = "") => ({ [path]: `${head}package oven\n\nfunc light() {}\n` });
  const plan9 = defines("light_plan9.go");
  testSemanticConflicts(useService(), { "go.mod": "module example.com/oven\n" }, [
    ["are for different builds", plan9, defines("light.go", "// +build !linux,!plan9\n\n")],
    ["clash without it", plan9, defines("light.go"), "duplicate_definition light"],
  ]);
});
