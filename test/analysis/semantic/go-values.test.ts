import { file, GAP, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const main = {
  "go.mod": "module example.com/kiln\n\nrequire example.org/clay v1.0.0\n",
  "kiln.go": file(
    "package kiln",
    'import "time"',
    "type Kiln struct {\n\tHeat int\n\tName string\n\tWait time.Duration\n\tPots map[string]int\n}",
    "type Scale struct{}\nfunc (Scale) Read([]byte) (int, error) { return 0, nil }",
    "func Label(name string) {}",
    "func Keep(n int, err error) {}",
    "func Note(all ...any) {}",
    "func First[T any](all []T) T { return all[0] }",
  ),
  "fire.go": file(
    "package kiln",
    'import (\n\t"errors"\n\t"strconv"\n\n\t"example.org/clay"\n)',
    "var _, _, _ = errors.New, strconv.Itoa, clay.Dry",
    `func fire() error {${GAP}\t// fire${GAP}\tpanic(0)\n}`,
    `func weigh() (int, error) {${GAP}\t// weigh${GAP}\tpanic(0)\n}`,
  ),
};
const kiln = (from: string, to: string) => ({ "kiln.go": [from, to] });
const fire = (from: string, to: string) => ({ "fire.go": [from, to] });
const returns = (name: string, value: string) => fire(`// ${name}`, `if true {\n\t\treturn ${value}\n\t}`);
const runs = (code: string, module?: string) => ({
  "use.go": `package kiln\n\n${module ? `import "${module}"\n\n` : ""}func use(k Kiln, all []string) {\n\t${code}\n}\n`,
});
const heat = (type: string) => kiln("Heat int", `Heat ${type}`);

const CLAY = "example.org/clay";
const HEAT = "signature_changed Kiln.Heat";
const secondResult = fire("fire() error", "fire() (int, error)");
const secondParameter = kiln("name string", "name string, size int");

testSemanticConflicts(useService(), main, [
  [
    "a new result, and a new error",
    secondResult,
    returns("fire", 'errors.New("x")'),
    "signature_changed fire",
  ],
  ["the same, from another module", secondResult, returns("fire", "clay.Dry()"), "signature_changed fire"],
  [
    "not results that gain names",
    fire("weigh() (int, error)", "weigh() (n int, err error)"),
    returns("weigh", "clay.Weigh()"),
  ],
  [
    "not a method that another module's type now gives",
    {
      "kiln.go": (text: string) =>
        text
          .replace('"time"', '"time"\nimport "net"')
          .replace(/Scale struct\{\}\n.*/, "Scale struct{ net.Conn }"),
    },
    returns("weigh", "Scale{}.Read(nil)"),
  ],
  [
    "a result dropped, and a return of a standard call",
    fire("weigh() (int, error)", "weigh() int"),
    returns("weigh", 'strconv.Atoi("1")'),
    "signature_changed weigh",
  ],
  [
    "a new parameter, and an argument from another module",
    secondParameter,
    runs("Label(clay.Name())", CLAY),
    "signature_changed Label",
  ],
  [
    "not a call that gives all the arguments",
    kiln("err error)", "err error, more ...int)"),
    runs("Keep(clay.Weigh())", CLAY),
  ],
  [
    "not a call that gave several values to a variadic function",
    kiln("Note(all ...any)", "Note(n int, err error)"),
    runs("Note(clay.Weigh())", CLAY),
  ],
  [
    "an argument from a generic function",
    secondParameter,
    runs("Label(First(all))"),
    "signature_changed Label",
  ],

  ["an argument of a standard function", heat("int64"), runs("strconv.Itoa(k.Heat)", "strconv"), HEAT],
  ["not one that takes anything", heat("int64"), runs("fmt.Sprint(k.Heat)", "fmt")],
  [
    "a duration that becomes a number",
    kiln("Wait time.Duration", "Wait int\n\tAt time.Time"),
    runs("time.Sleep(k.Wait)", "time"),
    "signature_changed Kiln.Wait",
  ],
  ["a comparison with an HTTP status", heat("*int"), runs("_ = k.Heat == http.StatusOK", "net/http"), HEAT],
  ["not with another number", heat("uint16"), runs("_ = k.Heat == http.StatusOK", "net/http")],

  ["an increment of what is no number", heat("*int"), runs("k.Heat++"), HEAT],
  ["a conversion of it", heat("string"), runs("_ = float64(k.Heat)"), HEAT],
  ["neither for a fraction", heat("float32"), runs("k.Heat++\n\t_ = float64(k.Heat)")],
  ["an index that is no integer", heat("float64"), runs("_ = all[k.Heat]"), HEAT],
  ["a size that is none", heat("float64"), runs("_ = make([]int, k.Heat)"), HEAT],
  ["neither for another integer", heat("uint8"), runs("_ = all[k.Heat:]\n\t_ = make([]int, k.Heat)")],
  [
    "a key to delete",
    kiln("map[string]", "map[int]"),
    runs('delete(k.Pots, "a")'),
    "signature_changed Kiln.Pots",
  ],
  ["not when only the values change", kiln("]int", "]bool"), runs('delete(k.Pots, "a")')],
]);
