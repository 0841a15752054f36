import { expect, test } from "vitest";
import { Memo } from "../../src/cache/memo.ts";
import { EMPTY_TREE } from "../../src/git/object.ts";
import { Objects } from "../../src/git/objects.ts";
import { Mode } from "../../src/git/tree.ts";
import { editTree } from "../../src/git/tree-edit.ts";
import { judgeUse } from "../../src/symbols/judge-use.ts";
import { NameResolver } from "../../src/symbols/name-resolver.ts";
import { SourceTree } from "../../src/symbols/source-tree.ts";

/** Returns the kinds of fault that the uses of one file have. */
function faultsOf(files, path) {
  const objects = new Objects({ has: () => false, read: () => undefined });
  const entries = Object.entries(files).map(([name, text]) => [
    name,
    { mode: Mode.file, oid: objects.write("blob", Buffer.from(text)) },
  ]);
  const tree = new NameResolver(new SourceTree(objects, new Memo(), editTree(objects, EMPTY_TREE, entries)));
  return [
    ...new Set(tree.files.wholeFacts(path).uses.flatMap((use) => judgeUse(tree, path, use).fault?.is ?? [])),
  ];
}

const SHED = `package shed

import (
	"iter"
	"sync"
	"sync/atomic"

	"example.org/far"
)

type Saw struct {
	Teeth int
	Name  Label
}
type Label string
type Tool interface{ Cut(depth int) error }
type Sharp interface {
	Tool
	Hone()
}
type Saws []*Saw
type Index map[string]Saw
type Rack struct {
	sync.Mutex
	*Saw
	Busy atomic.Bool
	Last atomic.Pointer[Saw]
	Each func(*Saw) bool
}
type Remote struct{ far.Client }
type Copy Saw
type Blade = Saw
type Crate[T any] struct{ Top T }
type Loop struct{ *Loop }

const Depth = 3
const Key = "k"

var Spare = New()

func New() *Saw                       { return nil }
func Find(name string) (*Saw, error)  { return nil, nil }
func Pair(s *Saw, err error)          {}
func Use(tools ...Tool)               {}
func All() iter.Seq[*Saw]             { return nil }
func Send(c far.Client)               {}
func (s *Saw) Cut(depth int) error    { return nil }
func (b Blade) Oil()                  {}
func (c Crate[U]) Peek() U            { return c.Top }
`;

function faultsIn(body) {
  const imports = 'import (\n"context"\n"fmt"\n"io"\n"time"\n)';
  const text = `package shed\n${imports}\nfunc use(t Tool, r *Rack, all Saws, c chan Saw) {\n${body}\n}\n`;
  return faultsOf({ "go.mod": "module example.com/shed\n", "shed.go": SHED, "use.go": text }, "use.go");
}

test.each([
  "s, _ := Find(Key); s.@",
  "Spare.@",
  "new(Saw).@",
  "(*Saw)(nil).@",
  "r.@",
  "r.Last.Load().@",
  "all[1:][0].@",
  "for _, s := range all { s.@ }",
  "for s := range All() { s.@ }",
  "if s, ok := (Index{})[Key]; ok { s.@ }",
  "(<-c).@",
  "t.(*Saw).@",
  "switch s := t.(type) { case *Saw: s.@ }",
  "append(all, nil)[0].@",
  "Crate[*Saw]{}.Peek().@",
  "func() *Blade { return nil }().@",
  "for _, row := range []struct{ saw Saw }{} { row.saw.@ }",
  "type row struct{ Saw }; row{}.@",
])("the type is followed in %s", (body) => {
  expect(faultsIn(body.replace("@", "Oil()"))).toEqual([]);
  expect(faultsIn(body.replace("@", "Wax()"))).toEqual(["undeclared"]);
});

test.each([
  ["Copy{}.Oil()", "_ = Copy{}.Teeth", "undeclared"],
  ["r.Open()", "r.Lock()", "undeclared"],
  ["Loop{}.Open()", "Remote{}.Open()", "undeclared"],
  ["s := Key; s.Len()", "s := Key; s = Key", "undeclared"],
  ["_ = Saws{{Size: 1}}", "_ = Saws{{Teeth: 1}}", "undeclared"],
  ["_ = Index{Key: {Size: 1}}", "_ = Index{Key: {Teeth: 1}}", "undeclared"],
  ["_ = []Saw{{1}}", '_ = []Saw{{1, "a"}}', "unmet"],
  ["Use(Saw{})", "Use(&Saw{}, r, t, nil)", "unmet"],
  ["var _ Sharp = t", "_ = t.(Sharp)", "unmet"],
  ["_ = t.(Label)", "_ = t.(*Rack)", "unmet"],
  ["Pair(New())", "Pair(Find(Key))", "misfit"],
  ["Pair(all...)", "Use([]Tool{}...)", "misfit"],
  ["Find(Spare.Name)", "Find(string(Spare.Name))", "refused"],
  ["Find(context.Background())", "Find(fmt.Sprint(1))", "refused"],
  ["Spare.Cut(time.Second)", "Spare.Cut(Depth * 2)", "refused"],
  ["Pair(Saw{}, nil)", "Pair(&Blade{}, nil); Send(Spare)", "refused"],
  ["var _ io.Closer = Spare", "var _ any = Spare", "refused"],
  ["_ = Find(Key).Teeth", "_ = New().Teeth", "refused"],
  ["s, err := New()", "s, err := Find(Key)", "refused"],
  ["_ = Spare.Teeth()", "_ = r.Each(nil)", "refused"],
  ["_ = Spare.Teeth[0]", "_ = Spare.Name[0]", "refused"],
  ["_ = *Spare == nil", "_ = Spare == nil || Spare == t", "refused"],
  ["if r.Busy {}", "if r.Busy.Load() {}", "refused"],
  ["r.Each = New", "r.Each = func(*Blade) bool { return true }", "refused"],
  ["_ = func() Label { return }", "_ = func() (l Label) { return }", "refused"],
  ["d := Depth; var _ int64 = d", "var _ int64 = Depth", "refused"],
  ["all = append(all, Saw{})", "all = append(all, []*Saw{}...)", "refused"],
  ["var _ Crate", "var _ Crate[int]", "refused"],
])("%s is refused, and %s is not", (wrong, right, fault) => {
  expect(faultsIn(wrong)).toEqual([fault]);
  expect(faultsIn(right)).toEqual([]);
});

const library = "package lib\nfunc Here() {}\n";
const importer = (path, unit = "app") => `package ${unit}\nimport "${path}"\nvar _ = lib.@\n`;
const module = (name, more = "") => `module example.com/${name}\n${more}`;

test.each([
  [
    "a local replace",
    {
      "app/go.mod": module("app", "require example.com/lib v1.0.0\nreplace example.com/lib => ../lib\n"),
      "lib/lib.go": library,
    },
    ["app/a.go", importer("example.com/lib")],
  ],
  [
    "a workspace's replace",
    {
      "go.work": "use ./app\r\nreplace (\r\n\texample.com/lib v1.0.0 => ./fork\r\n)",
      "app/go.mod": module("app"),
      "fork/lib.go": library,
    },
    ["app/a.go", importer("example.com/lib")],
  ],
  [
    "a package that is not named after its folder",
    { "go.mod": module("app"), "v1beta/lib.go": library },
    ["a.go", importer("example.com/app/v1beta")],
  ],
  [
    "what a package's tests export",
    { "go.mod": module("lib"), "lib.go": "package lib\n", "export_test.go": library },
    ["a_test.go", importer("example.com/lib", "lib_test")],
  ],
  ["a repository without go.mod", { "lib.go": library }, ["cmd/a.go", importer("github.com/owner/lib")]],
])("an import is followed through %s", (_, files, [path, text]) => {
  expect(faultsOf({ ...files, [path]: text.replace("@", "Here") }, path)).toEqual([]);
  expect(faultsOf({ ...files, [path]: text.replace("@", "Gone") }, path)).toEqual(["undeclared"]);
});

test.each([
  ["another project's package", { "lib.go": "package shop\n" }, "cmd/a.go", importer("github.com/owner/lib")],
  ["a name that an import's path does not tell", {}, "a.go", importer("example.org/lib-sdk")],
  ["a file that no build includes", {}, "a.go", "//go:build ignore\n\npackage p\nvar _ = Gone\n"],
  ["test data", {}, "testdata/a.go", "package p\nvar _ = Gone\n"],
])("nothing is said of %s", (_, files, path, text) => {
  expect(faultsOf({ ...files, [path]: text.replace("@", "Gone") }, path)).toEqual([]);
});

test("a name that builds declare differently is judged as the usual build has it", () => {
  const files = {
    "a_windows.go": "package p\nfunc open(name string) {}\n",
    "b.go": "//go:build !windows && (unix || js)\n\npackage p\nfunc open(number int) {}\n",
  };
  const call = 'package p\nfunc f() { open("a") }\n';
  expect(faultsOf({ ...files, "c.go": call }, "c.go")).toEqual(["refused"]);
  expect(faultsOf({ ...files, "c_windows.go": call }, "c_windows.go")).toEqual([]);
});
