package boltzlab

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

type cell struct {
	declarations, statements string
}

func cellsOf(path string) (cells []cell, err error) {
	var notebook struct {
		Cells []struct {
			Type   string `json:"cell_type"`
			Source []string
		}
	}
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &notebook)
	}
	for _, c := range notebook.Cells {
		if c.Type == "code" {
			above, below, _ := strings.Cut("\n"+strings.Join(c.Source, ""), "\n%%\n")
			cells = append(cells, cell{above + "\n", below + "\n"})
		}
	}
	return cells, err
}

func TestEverySolutionCompiles(t *testing.T) {
	paths, _ := filepath.Glob("notebooks/solutions/*.ipynb")
	if len(paths) == 0 {
		t.Fatal("there are no solutions")
	}
	for _, path := range paths {
		cells, err := cellsOf(path)
		source, file := "package solution\n", filepath.Join(t.TempDir(), "cells.go")
		for _, c := range cells {
			source += c.declarations + "func _() {\n" + c.statements + "}\n"
		}
		if err == nil {
			err = os.WriteFile(file, []byte(source), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
		if said, err := exec.CommandContext(t.Context(), "go", "build", file).CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", filepath.Base(path), err, said)
		}
	}
}
