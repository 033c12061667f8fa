package setup

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/boltzlab/boltzlab"
)

const libraryModule = "github.com/boltzlab/boltzlab"

// A Library is a folder with the source that cells import, and the notebooks.
type Library struct {
	Dir      string
	Checkout bool // false for the copy unpacked from the launcher

	goMod string
	pins  []string // the Jupyter packages, as name=version
}

// Notebooks returns the folder of the original notebooks.
func (l Library) Notebooks() string { return filepath.Join(l.Dir, "notebooks") }

// findLibrary prefers the checkout that holds the current folder, so that edits reach the cells.
func (b *Bench) findLibrary(ctx context.Context) (Library, error) {
	dir, err := os.Getwd()
	if err != nil {
		return Library{}, err
	}
	if root, ok := findCheckout(dir); ok {
		return readLibrary(root, true)
	}
	carried, err := b.carried(boltzlab.Files)
	if err != nil {
		return Library{}, err
	}
	if err := b.ensure(ctx, carried); err != nil {
		return Library{}, err
	}
	return readLibrary(carried.dir, false)
}

// carried is the library inside the launcher, as a part to unpack.
func (b *Bench) carried(files fs.FS) (part, error) {
	var contents []string
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		contents = append(contents, name, digest(data))
		return err
	})
	return part{
		name:    "the library",
		dir:     b.folder("library", contents...),
		program: "go.mod",
		install: func(_ context.Context, dir string) error { return os.CopyFS(dir, files) },
	}, err
}

var declaresLibrary = regexp.MustCompile(`(?m)^module ` + regexp.QuoteMeta(libraryModule) + `\s*$`)

func findCheckout(dir string) (root string, ok bool) {
	for {
		goMod, err := os.ReadFile(filepath.Join(dir, "go.mod"))
		if err == nil && declaresLibrary.Match(goMod) {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}

func readLibrary(dir string, checkout bool) (Library, error) {
	l := Library{Dir: dir, Checkout: checkout}
	goMod, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err != nil {
		return l, err
	}
	l.goMod = string(goMod)
	l.pins, err = readPins(filepath.Join(l.Notebooks(), "environment.yml"))
	return l, err
}
