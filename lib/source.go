// Package lib is the root of boltzlab's library. The science is in the packages below it;
// this one only knows their source, so that the cache can tell when they have changed.
package lib

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

//go:embed */*.go internal/*/*.go internal/*/*.s
var source embed.FS

// No cached number depends on these: they show results, or read data, which is keyed by its content.
var notComputing = []string{"export", "figure", "load", "notebook", "paper"}

// SourceHash identifies the code that computes: every package but those that only show, read or
// write, without tests, and the version of gonum.
func SourceHash() string { return sourceHash() }

var sourceHash = sync.OnceValue(func() string {
	hash := hashSource(source)
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if module.Path == "gonum.org/v1/gonum" {
				hash += " " + module.Version
			}
		}
	}
	return hash
})

func hashSource(files fs.FS) string {
	h := sha256.New()
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains(notComputing, path):
			return fs.SkipDir
		case entry.IsDir() || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		text, err := fs.ReadFile(files, path)
		h.Write(fmt.Appendf(nil, "%s %d\n%s", path, len(text), text))
		return err
	})
	if err != nil {
		panic(err) // embedded files cannot fail to read
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}
