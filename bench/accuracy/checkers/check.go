// Check runs go/types, the type checker of go vet, on each work tree that a line of the input names. The
// arguments are the folders to check within it. Unlike go vet, it goes on after an error, and it needs no
// module of another project: such an import is one error, and what comes from it is not checked.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	// The names that the project had before it had a go.mod.
	formerNames = strings.Split(os.Getenv("GO_MODULE"), ",")

	standard   = importer.Default()
	moduleLine = regexp.MustCompile(`(?m)^module "?([^\s"]+)`)
	kinds      = regexp.MustCompile(`missing method|wrong type for method|has no field or method|unknown field|` +
		`not enough \w+|too (many|few) \w+|assignment mismatch|redeclared|already declared|and not used|` +
		`could not import|undefined|cannot \w+|invalid \w+`)
)

type tree struct {
	root, module string
	positions    *token.FileSet
	parsed       map[string]*ast.File
}

// A view holds the packages of a tree as one test binary sees them.
type view struct {
	*tree
	packages map[string]*types.Package
}

func main() {
	build.Default.CgoEnabled = false
	// The importer runs go list, which cannot build net or net/http with cgo unless there is a C compiler.
	os.Setenv("CGO_ENABLED", "0")
	for input := bufio.NewScanner(os.Stdin); input.Scan(); fmt.Println() {
		manifest, _ := os.ReadFile(filepath.Join(input.Text(), "go.mod"))
		t := &tree{input.Text(), formerNames[0], token.NewFileSet(), map[string]*ast.File{}}
		if match := moduleLine.FindSubmatch(manifest); match != nil {
			t.module = string(match[1])
		}
		for _, folder := range os.Args[1:] {
			filepath.WalkDir(filepath.Join(t.root, folder), t.visit)
		}
	}
}

func (t *tree) visit(folder string, entry fs.DirEntry, err error) error {
	if err != nil || !entry.IsDir() {
		return nil
	}
	if entry.Name() == "vendor" || entry.Name() == "testdata" {
		return filepath.SkipDir
	}
	listed, _ := build.ImportDir(folder, 0)
	name := path.Join(t.module, t.relative(folder))
	v := view{t, map[string]*types.Package{}}
	tested := v.check(name, folder, append(listed.GoFiles, listed.TestGoFiles...), true)
	v = view{t, map[string]*types.Package{name: tested}}
	v.check(name+"_test", folder, listed.XTestGoFiles, true)
	return nil
}

func (v view) Import(name string) (*types.Package, error) {
	for _, former := range formerNames {
		if rest, found := strings.CutPrefix(name+"/", former+"/"); found && v.module == formerNames[0] {
			name = path.Join(v.module, rest)
		}
	}
	if known, seen := v.packages[name]; seen {
		if known == nil {
			return nil, errors.New("import cycle")
		}
		return known, nil
	}
	within, own := strings.CutPrefix(name+"/", v.module+"/")
	if !own {
		if strings.Contains(name, ".") {
			return nil, errors.New("not in this module")
		}
		return standard.Import(name)
	}
	folder := filepath.Join(v.root, within)
	listed, _ := build.ImportDir(folder, 0)
	if len(listed.GoFiles) == 0 {
		return nil, errors.New("no such package")
	}
	v.packages[name] = nil
	v.packages[name] = v.check(name, folder, listed.GoFiles, false)
	return v.packages[name], nil
}

func (v view) check(name, folder string, names []string, report bool) *types.Package {
	var files []*ast.File
	for _, file := range names {
		files = append(files, v.parse(filepath.Join(folder, file)))
	}
	config := types.Config{Importer: v, IgnoreFuncBodies: !report, Error: func(err error) {
		if fault := err.(types.Error); report && !strings.HasPrefix(fault.Msg, "\t") {
			v.print(v.positions.Position(fault.Pos), kindOf(fault.Msg), fault.Msg)
		}
	}}
	checked, _ := config.Check(name, v.positions, files, nil)
	return checked
}

func (t *tree) parse(file string) *ast.File {
	if t.parsed[file] == nil {
		var err error
		if t.parsed[file], err = parser.ParseFile(t.positions, file, nil, parser.SkipObjectResolution); err != nil {
			t.print(token.Position{Filename: file}, "fatal", err.Error())
		}
	}
	return t.parsed[file]
}

func (t *tree) print(at token.Position, kind, message string) {
	message = strings.Join(strings.Fields(strings.ReplaceAll(message, t.root+"/", "")), " ")
	fmt.Printf("%s:%d: [%s] %s\n", t.relative(at.Filename), at.Line, kind, message)
}

func (t *tree) relative(file string) string {
	name, _ := filepath.Rel(t.root, file)
	return filepath.ToSlash(name)
}

// kindOf names an error after the last known phrase in its message, which is the most exact one.
func kindOf(message string) string {
	phrases := kinds.FindAllString(message, -1)
	if phrases == nil {
		return "other"
	}
	return phrases[len(phrases)-1]
}
