package lib

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestOnlyComputingSourceChangesTheHash(t *testing.T) {
	for path, counts := range map[string]bool{
		"rbm/rbm.go": true, "internal/kernel/routines_amd64.s": true, "experiment/new.go": true,
		"rbm/rbm_test.go": false, "figure/plot.go": false, "paper/claims.go": false,
	} {
		files := fstest.MapFS{"rbm/rbm.go": {Data: []byte("old")}}
		before := hashSource(files)
		files[path] = &fstest.MapFile{Data: []byte("new")}
		if changed := hashSource(files) != before; changed != counts {
			t.Errorf("editing %s changed the hash: %v", path, changed)
		}
	}
}

// A computing file that the hash missed, or one that called a package it leaves out, could make a cached result stale.
func TestTheHashCoversAllThatComputes(t *testing.T) {
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if slices.Contains(notComputing, path) || entry.Name() == "gen" {
			return fs.SkipDir
		}
		if err != nil || filepath.Dir(path) == "." || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		text, err := source.ReadFile(filepath.ToSlash(path))
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.ImportsOnly)
		for _, imported := range file.Imports {
			if _, name, _ := strings.Cut(strings.Trim(imported.Path.Value, `"`), "boltzlab/lib/"); slices.Contains(notComputing, name) {
				t.Errorf("%s imports %s", path, name)
			}
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}
