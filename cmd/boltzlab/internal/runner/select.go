package runner

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	extension = ".ipynb"
	solutions = "solutions"
)

// A Notebook is one file to execute.
type Notebook struct {
	Path    string // absolute
	Name    string // its place under the output folder, without extension: 05-mixing, solutions/05-mixing
	Shipped bool   // named by number or title, not by path
}

// Select turns arguments into notebooks, each once. An argument is the path of a notebook or of a
// folder of them, or it names shipped notebooks in dir: "5", "05", "10" (10a, 10b, ...), "10a",
// "mixing", "05-mixing", "solutions", "solutions/5". No argument means all but the solutions.
func Select(dir string, args []string) ([]Notebook, error) {
	if len(args) == 0 {
		args = []string{"all"}
	}
	var chosen []Notebook
	for _, arg := range args {
		found, err := find(dir, arg)
		if err != nil {
			return nil, err
		}
		for _, nb := range found {
			i := slices.IndexFunc(chosen, func(other Notebook) bool { return other.Name == nb.Name })
			if i < 0 {
				chosen = append(chosen, nb)
			} else if chosen[i].Path != nb.Path {
				return nil, fmt.Errorf("%s and %s would be written to the same file: run them apart, each with its own --out", chosen[i].Path, nb.Path)
			}
		}
	}
	return chosen, nil
}

// find prefers shipped names, so that a stray folder called "05" or "solutions" changes nothing.
func find(dir, arg string) ([]Notebook, error) {
	if paths := shipped(dir, arg); len(paths) > 0 {
		return describe(paths, true)
	}
	info, err := os.Stat(arg)
	switch {
	case err != nil:
		var names []string
		for _, path := range notebooksIn(dir) {
			names = append(names, stem(path))
		}
		return nil, fmt.Errorf("no notebook %q: give a path, %q, or the number of one of %s", arg, solutions, strings.Join(names, ", "))
	case !info.IsDir():
		return describe([]string{arg}, false)
	}
	paths := notebooksIn(arg)
	if len(paths) == 0 {
		return nil, fmt.Errorf("the folder %s holds no %s file", arg, extension)
	}
	return describe(paths, false)
}

func shipped(dir, arg string) []string {
	if arg == solutions {
		arg += "/all"
	}
	if rest, ok := strings.CutPrefix(arg, solutions+"/"); ok {
		dir, arg = filepath.Join(dir, solutions), rest
	}
	return slices.DeleteFunc(notebooksIn(dir), func(path string) bool { return !answersTo(stem(path), arg) })
}

var numbered = regexp.MustCompile(`^(\d+)([a-z]?)-(.*)$`)

func answersTo(name, arg string) bool {
	if arg == "all" || arg == name {
		return true
	}
	match := numbered.FindStringSubmatch(name)
	if match == nil {
		return false
	}
	number, letter, title := match[1], match[2], match[3]
	short := strings.TrimPrefix(number, "0")
	return slices.Contains([]string{number, short, number + letter, short + letter, title}, arg)
}

func describe(paths []string, shipped bool) ([]Notebook, error) {
	var notebooks []Notebook
	for _, path := range paths {
		path, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		name := stem(path)
		if strings.EqualFold(name, "index") {
			name += "-notebook" // index.html is the list of all the pages
		}
		if filepath.Base(filepath.Dir(path)) == solutions {
			name = filepath.Join(solutions, name) // a solution has its lesson's file name
		}
		notebooks = append(notebooks, Notebook{Path: path, Name: name, Shipped: shipped})
	}
	return notebooks, nil
}

// notebooksIn lists a folder's notebooks by name. A folder that cannot be read has none.
func notebooksIn(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) == extension && !strings.HasPrefix(name, ".") {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), extension) }
