package lib

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// The table of packages in the manual is the rule.
func TestNoPackageImportsFromARowAboveItsOwn(t *testing.T) {
	manual, err := os.ReadFile("../docs/library.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(manual), "| Package | Its job |")
	table, _, _ = strings.Cut(table, "\n\n")
	rows := map[string]int{}
	for row, line := range strings.Split(table, "\n") {
		names, _, _ := strings.Cut(line, " | ")
		for _, name := range regexp.MustCompile(`[a-z/]+`).FindAllString(names, -1) {
			rows[name] = row
		}
	}
	err = fs.WalkDir(Source, ".", func(name string, _ fs.DirEntry, err error) error {
		from := path.Dir(name)
		if err != nil || from == "." || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		if rows[from] == 0 {
			t.Errorf("the manual's table lacks %s", from)
		}
		for _, spec := range file.Imports {
			_, to, ours := strings.Cut(strings.Trim(spec.Path.Value, `"`), "boltzlab/lib/")
			if ours && rows[to] < rows[from] {
				t.Errorf("%s imports %s", name, to)
			}
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}
