package fingerprint

import (
	"github.com/boltzlab/boltzlab/lib"

	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Library is the source of the running library.
var Library = NewTree(lib.Source)

var (
	root   = strings.TrimSuffix(reflect.TypeFor[Sum]().PkgPath(), "/internal/fingerprint")
	module = path.Dir(root)
)

// Package experiment imports every learner, so its code counts declaration by declaration.
const labPackage, labType = "experiment", "Lab"

// A Tree is the source of the library. Its code is named in units: "rbm" is that package with its imports,
// and "experiment.Lab.CAE" is that declaration with all that it mentions.
type Tree struct {
	files fs.FS

	mu       sync.Mutex
	packages map[string]*sourcePackage
	programs map[string]*program
	sums     map[string]string // of each unit
}

type sourcePackage struct {
	sum     string
	imports []string
}

// NewTree reads files, which is laid out as the folder lib is, as far as it is needed.
func NewTree(files fs.FS) *Tree {
	return &Tree{files: files, packages: map[string]*sourcePackage{}, programs: map[string]*program{}, sums: map[string]string{}}
}

// Sum hashes the code of the units. A unit that the tree lacks counts as empty.
func (t *Tree) Sum(units ...string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	sums := make([]string, len(units))
	for i, unit := range units {
		if t.sums[unit] == "" {
			t.sums[unit] = t.sum(unit)
		}
		sums[i] = t.sums[unit]
	}
	return sumOfTexts(sums...)
}

func (t *Tree) sum(unit string) string {
	var sums []string
	imports := []string{path.Join(root, unit)}
	if name, ok := strings.CutPrefix(unit, labPackage+"."); ok {
		lab := t.program(labPackage)
		r := lab.reach(slices.DeleteFunc(slices.Clone(lab.all), func(d *declaration) bool { return d.fullName() != name }), labType)
		sums, imports = r.sums(), nil
		for _, use := range r.foreign {
			imports = append(imports, use[0])
		}
	}
	for seen := map[string]bool{}; len(imports) > 0; imports = imports[1:] {
		if seen[imports[0]] {
			continue
		}
		seen[imports[0]] = true
		if dir, ours := inLibrary(imports[0]); ours {
			p := t.read(dir)
			sums = append(sums, dir+p.sum)
			for _, imported := range p.imports {
				// A program knows only the versions of what it links, and one that judges a record need not link these.
				if _, ours := inLibrary(imported); ours || !slices.Contains(notComputing, dir) {
					imports = append(imports, imported)
				}
			}
		} else {
			sums = append(sums, imports[0]+version(imports[0]))
		}
	}
	return sumOfTexts(sums...)
}

func (d *declaration) fullName() string { return strings.TrimPrefix(d.receiver+"."+d.name, ".") }

// inLibrary returns the folder of one of the library's packages.
func inLibrary(importPath string) (dir string, ok bool) {
	if importPath == root {
		return ".", true
	}
	dir, ok = strings.CutPrefix(importPath, root+"/")
	return dir, ok && !strings.HasSuffix(dir, "_test")
}

// each calls use with every file of a package but its tests. The files for other processors count too,
// so that results carry over between machines.
func (t *Tree) each(dir string, use func(name string, text []byte) error) {
	entries, _ := fs.ReadDir(t.files, dir) // a missing package is an empty one
	for _, entry := range entries {
		name := entry.Name()
		if ext := path.Ext(name); ext != ".go" && ext != ".s" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		text, err := fs.ReadFile(t.files, path.Join(dir, name))
		if err == nil {
			err = use(name, text)
		}
		if err != nil {
			panic(err) // the compiler has read the same files
		}
	}
}

func (t *Tree) read(dir string) *sourcePackage {
	if p, ok := t.packages[dir]; ok {
		return p
	}
	p, sums := &sourcePackage{}, []string{}
	t.each(dir, func(name string, text []byte) error {
		if path.Ext(name) == ".go" { // the order of imports is layout too
			syntax, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
			if err != nil {
				return err
			}
			for _, spec := range syntax.Imports {
				imported, _ := strconv.Unquote(spec.Path.Value)
				p.imports, sums = append(p.imports, imported), append(sums, fmt.Sprint(name, spec.Name, imported))
			}
			if n := len(syntax.Decls); n > 0 {
				text = slices.Concat(text[:syntax.Name.End()-1], text[syntax.Decls[n-1].End()-1:])
			}
		}
		sums = append(sums, name+sumOfTokens(text))
		return nil
	})
	p.sum, t.packages[dir] = sumOfTexts(sums...), p
	return p
}

// program parses a package.
func (t *Tree) program(dir string) *program {
	if t.programs[dir] == nil {
		t.programs[dir] = newProgram()
		t.each(dir, t.programs[dir].add)
	}
	return t.programs[dir]
}

// Unit names the declaration of package experiment in which the function f is written.
func (t *Tree) Unit(f any) string {
	pc := reflect.ValueOf(f).Pointer()
	file, line := runtime.FuncForPC(pc).FileLine(pc) // the function's name changes where it is inlined; its place does not
	t.mu.Lock()
	defer t.mu.Unlock()
	if d := t.program(labPackage).at(path.Base(file), line); d != nil {
		return labPackage + "." + d.fullName()
	}
	return labPackage
}

// No cached number depends on these: they show results, or read data, which is keyed by its content.
var notComputing = []string{"compare", "export", "figure", "load", "notebook", "paper", "internal"}

// Whole hashes every package that computes. It serves where the code that calls them cannot be seen.
func (t *Tree) Whole() string {
	units := []string{"internal/run"}
	entries, _ := fs.ReadDir(t.files, ".")
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != labPackage && !slices.Contains(notComputing, entry.Name()) {
			units = append(units, entry.Name())
		}
	}
	others := t.Sum(units...)
	t.mu.Lock()
	defer t.mu.Unlock()
	return sumOfTexts(others, t.read(labPackage).sum) // without its imports, which include the figures
}

var dependencies = sync.OnceValue(func() []*debug.Module {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Deps
	}
	return nil
})

// version returns that of the module behind an import: nothing for the standard library and for our
// data, which is keyed by content, and nothing for a module that is read from a folder.
func version(importPath string) string {
	var best debug.Module
	for _, m := range dependencies() {
		if strings.HasPrefix(importPath+"/", m.Path+"/") && len(m.Path) > len(best.Path) && m.Path != module {
			best = *m
		}
	}
	if best.Replace != nil {
		best = *best.Replace
	}
	return strings.TrimPrefix(best.Version, "(devel)")
}
