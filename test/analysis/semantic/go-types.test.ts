import { file, GAP, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const lines = (...statements) => statements.map((statement) => `\t${statement}`).join(GAP);

const main = {
  "go.work": "go 1.26\n\nuse (\n\t./lib\n\t./app\n)\n",
  "app/go.mod": "module example.com/app\n",
  "lib/go.mod": "module example.com/lib\n",
  "lib/kiln/kiln.go": file(
    "package kiln",
    "type Kiln struct {\n\tHeat int\n\tDoor *Door\n}",
    "type Door struct{}",
    "func (d *Door) Latch() {}",
    "func Open(name string) (*Kiln, error) { return nil, nil }",
    "func Count() int { return 0 }",
    "type Hook func(k *Kiln)",
    "func On(hook Hook) {}",
    "func First[T any](all []T) T { return all[0] }",
  ),
  "lib/kiln/fuel.go": file(
    "package kiln",
    "type Fuel interface {\n\tBurn(minutes int)\n}",
    "func Feed(f Fuel) {}",
  ),
  "lib/kiln/wood.go": file("package kiln", "type Wood struct{}", "func (Wood) Burn(minutes int) {}"),
  "lib/kiln/report.go": file(
    "package kiln",
    'import "fmt"',
    `func report(level int) int {\n${lines("limit := 9", "fmt.Print(1)", "fmt.Print(2)", "println(limit, 1)", "println(limit, 2)", "return 0")}\n}`,
  ),
  "lib/kiln/kiln_test.go": file(
    "package kiln",
    "func table() {\n\t_ = []struct {\n\t\tname string\n\t}{",
    '\t\t{"cold"},',
    "\t\t// More rows.\n\t}\n}",
  ),
};
const kiln = (...edit) => ({ "lib/kiln/kiln.go": edit });
const fuel = (...edit) => ({ "lib/kiln/fuel.go": edit });
const report = (...edit) => ({ "lib/kiln/report.go": edit });
const table = (...edit) => ({ "lib/kiln/kiln_test.go": edit });
const app = (body, more = "") => ({
  "app/main.go": `package main\n\nimport "example.com/lib/kiln"\n\nfunc main() {\n\t${body}\n}\n${more}`,
});
const latch = app('k, _ := kiln.Open("a")\n\tk.Door.Latch()');
const coal = app("kiln.Feed(coal{})", "type coal struct{}\nfunc (coal) Burn(int) {}\n");
const hook = app("kiln.On(func(k *kiln.Kiln) {})");

const service = useService();

testSemanticConflicts(service, main, [
  ["a method, through a result and a field", kiln(") Latch", ") Bolt"), latch, "missing_symbol Door.Latch"],
  [
    "not a method that an embedded type now gives",
    kiln("type Door struct{}\n\n\n\nfunc (d *Door)", "type Door struct{ lock }\ntype lock int\nfunc (lock)"),
    latch,
  ],

  [
    "a field's new type lacks the method",
    kiln("Door *Door", "Door string"),
    latch,
    "signature_changed Kiln.Door",
  ],
  [
    "a field of another type",
    kiln("Heat int", "Heat string"),
    app("_ = kiln.Kiln{Heat: 3}"),
    "signature_changed Kiln.Heat",
  ],
  ["not one that still takes the constant", kiln("Heat int", "Heat float64"), app("_ = kiln.Kiln{Heat: 3}")],
  [
    "a new field, and a literal without keys",
    kiln("\tHeat int", "\tName string\n\tHeat int"),
    app("_ = kiln.Kiln{3, nil}"),
    "missing_member Kiln.Name",
  ],
  ["not a literal with keys", kiln("\tHeat int", "\tName string\n\tHeat int"), app("_ = kiln.Kiln{Heat: 3}")],
  [
    "a field removed from one",
    kiln("\tHeat int\n", ""),
    app("_ = kiln.Kiln{3, nil}"),
    "unknown_member Kiln.Heat",
  ],
  [
    "a new column and a new row of a test's table",
    {
      "lib/kiln/kiln_test.go": (text) =>
        text.replace("string", "string\n\t\tok bool").replace('d"', 'd", true'),
    },
    table("// More rows.", '{"hot"},'),
    "missing_member table/struct.ok",
  ],

  ["an interface gains a method", fuel("int)\n", "int)\n\tAsh()\n"), coal, "missing_member Fuel.Ash"],
  ["an interface's method changes", fuel("minutes int", "minutes int64"), coal, "missing_member Fuel.Burn"],
  ["not a parameter's new name", fuel("minutes int", "hours int"), coal],
  [
    "a type loses the method",
    { "lib/kiln/wood.go": [") Burn", ") Smoulder"] },
    app("kiln.Feed(kiln.Wood{})"),
    "missing_symbol Wood.Burn",
  ],
  [
    "the method comes to need a pointer",
    { "lib/kiln/wood.go": ["(Wood)", "(*Wood)"] },
    app("kiln.Feed(kiln.Wood{})"),
    "signature_changed Wood.Burn",
  ],

  [
    "one more result",
    kiln("int { return 0 }", "(int, error) { return 0, nil }"),
    app("n := kiln.Count()\n\tprintln(n)"),
    "signature_changed Count",
  ],
  [
    "not results that are dropped",
    kiln("int { return 0 }", "(int, error) { return 0, nil }"),
    app("kiln.Count()"),
  ],
  ["a parameter of another type", kiln("name string", "name []byte"), latch, "signature_changed Open"],
  ["a func type changes", kiln("func(k *Kiln)", "func(k *Kiln) error"), hook, "signature_changed Hook"],
  [
    "a new return, and another result",
    {
      "lib/kiln/report.go": (text) =>
        text.replace(") int", ") (int, error)").replace("return 0", "return 0, nil"),
    },
    report("fmt.Print(2)", "if level > 1 {\n\t\treturn 1\n\t}"),
    "signature_changed report",
  ],
  [
    "a parameter of the function that the use is in",
    report("level int", "level string"),
    report("return 0", "return level"),
    "signature_changed report",
  ],

  ["an import's last two uses", report("fmt.Print(1)", ""), report("fmt.Print(2)", ""), "unused_name fmt"],
  ["not while one is left", report("fmt.Print(1)", ""), report("fmt.Print(2)", "fmt.Print(3)")],
  ["a local's last two uses", report("limit, 1", "1"), report("limit, 2", "2"), "unused_name limit"],
  [
    "a local renamed",
    report("limit", "most"),
    report("fmt.Print(1)", "fmt.Print(limit)"),
    "missing_symbol limit",
  ],
  [
    "one local, declared twice",
    report("fmt.Print(1)", "n, err := fmt.Print(1)\n\t_, _ = n, err"),
    report("return 0", "err := error(nil)\n\t_ = err\n\treturn 0"),
    "duplicate_definition err",
  ],
]);

// A base's own history is not searched for such calls.
testSemanticConflicts(
  service,
  main,
  [
    [
      "a method of a value whose type is not known",
      kiln(") Latch", ") Bolt"),
      app("kiln.First([]*kiln.Door{}).Latch()"),
      "missing_symbol Door.Latch",
    ],
  ],
  { inBase: false },
);
