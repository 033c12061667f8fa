package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestTheListIsThatOfTheNotebooks(t *testing.T) {
	want, err := list("../../../../notebooks")
	if got, _ := os.ReadFile("../cells.txt"); err != nil || want == "" || string(got) != want {
		t.Errorf("cells.txt is out of date (%v): run go generate ./lib/internal/lessons", err)
	}
}

func TestEverySolutionCompiles(t *testing.T) {
	paths, _ := filepath.Glob("../../../../notebooks/solutions/*.ipynb")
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
