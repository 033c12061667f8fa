package fingerprint

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A Cell is the program that GoNB makes of a cell: all declarations so far, and the cell's own lines as main.
type Cell struct{ *program }

// ParseCell reads such a program.
func ParseCell(text []byte) (Cell, error) {
	p := newProgram()
	return Cell{p}, p.add("main.go", text)
}

var errNoSource = errors.New("its source is not in a cell, so give it a method Version() string, and change that with the code")

// Running returns the cell that this process runs. GoNB compiles it in a folder of its own just before,
// so there the source is sure to be the program's. The source of another program may have been edited since.
var Running = sync.OnceValues(func() (Cell, error) {
	self, _ := os.Executable()
	here, errHere := os.Stat(filepath.Dir(self))
	kernel, errKernel := os.Stat(os.Getenv("GONB_TMP_DIR"))
	if errHere != nil || errKernel != nil || !os.SameFile(here, kernel) {
		return Cell{}, errNoSource
	}
	text, err := os.ReadFile(filepath.Join(filepath.Dir(self), "main.go"))
	if err != nil {
		return Cell{}, errNoSource
	}
	return ParseCell(text)
})

// pure holds the packages of the standard library whose answers depend on their arguments alone.
var pure = strings.Fields("cmp container/heap context errors fmt iter maps math math/bits math/cmplx slices sort strconv strings sync sync/atomic")

// code hashes the declaration of that name with all that it can run, or says what is hidden from it.
func (c Cell) code(name string) (string, error) {
	r := c.reach(c.named[name], "")
	for _, d := range r.found {
		if d.variable {
			return "", fmt.Errorf("it uses the variable %s, whose value can change unseen: make that a constant or a field", d.name)
		}
	}
	sums := r.sums()
	for _, use := range r.foreign {
		path, name := use[0], use[1]
		dir, ours := inLibrary(path)
		switch {
		case ours && !Library.readsOutside(dir, name):
			sums = append(sums, Library.Sum(dir))
		case slices.Contains(pure, path), strings.HasPrefix(path, "gonum.org/v1/gonum/") && version(path) != "",
			strings.HasPrefix(path, "math/rand") && (strings.HasPrefix(name, "New") || name == "Rand"):
			sums = append(sums, path+version(path))
		default:
			return "", fmt.Errorf("it uses %s.%s, whose answer can change unseen", path, name)
		}
	}
	return sumOfTexts(sums...), nil
}

// readsOutside reports whether a name in one of the library's packages can read a file or the environment,
// as dbn.Load does. It follows the functions that the name mentions, into other packages too. A method that reads
// needs a value from such a function, and a learner's fields are hashed by what they hold.
func (t *Tree) readsOutside(dir, name string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for seen, todo := map[[2]string]bool{}, [][2]string{{path.Join(root, dir), name}}; len(todo) > 0; todo = todo[1:] {
		dir, ours := inLibrary(todo[0][0])
		if todo[0][0] == "os" && !slices.Contains([]string{"Stdout", "Stderr", "Exit"}, todo[0][1]) {
			return true
		}
		if !ours || seen[todo[0]] || strings.HasPrefix(dir, "internal/") { // the engines look only at the machine
			continue
		}
		seen[todo[0]] = true
		r := &reach{program: t.program(dir), selected: map[string]bool{}}
		r.follow(r.named[todo[0][1]]...)
		todo = append(todo, r.foreign...)
	}
	return false
}
