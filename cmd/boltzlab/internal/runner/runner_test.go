package runner

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const empty = `{"nbformat": 4, "cells": []}`

// folder makes a folder with the given files, all holding text.
func folder(t *testing.T, text string, names ...string) string {
	dir := t.TempDir()
	for _, name := range names {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func contents(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func TestSelect(t *testing.T) {
	dir := folder(t, empty, "00-start.ipynb", "course/01-one.ipynb", "course/10-ten.ipynb", "yours/ising.ipynb",
		"solutions/course/01-one.ipynb", "solutions/yours/ising.ipynb", "environment.yml")
	t.Chdir(folder(t, empty, "mine.ipynb", "Index.ipynb", "00-start.ipynb", "blank/notes.txt",
		"class/ada/4.ipynb", "class/bo/4.ipynb", "class/c.ipynb", "class/.ipynb_checkpoints/c.ipynb", "class/solutions/c.ipynb",
		"class/out/c.ipynb", "class/out/index.html", "class/out/results.csv"))
	for args, want := range map[string]string{
		"":                              "00-start course/01-one course/10-ten yours/ising",
		"0":                             "00-start",
		"1 01 one 01-one course/01-one": "course/01-one",
		"10 00":                         "course/10-ten 00-start",
		"ising course":                  "yours/ising course/01-one course/10-ten",
		"solutions":                     "solutions/course/01-one solutions/yours/ising",
		"1 solutions/1 solutions/yours": "course/01-one solutions/course/01-one solutions/yours/ising",
		"mine.ipynb class":              "mine ada/4 bo/4 c",
		"class/solutions":               "solutions/c",
		"Index.ipynb":                   "Index-notebook",
		"7":                             `error: no notebook "7": give a path, "solutions", or the shelf, the name or the number of one of 00-start, course/01-one`,
		"blank":                         "error: the folder blank holds no .ipynb file",
		"00-start.ipynb 0":              "error: " + filepath.Join(dir, "00-start.ipynb") + " would be written to the same file",
	} {
		notebooks, err := Select(dir, strings.Fields(args))
		var names []string
		for _, nb := range notebooks {
			names = append(names, nb.Name)
		}
		if message, fails := strings.CutPrefix(want, "error: "); fails {
			if err == nil || !strings.Contains(err.Error(), message) {
				t.Errorf("%q: got %v, want %s", args, err, want)
			}
		} else if got := strings.Join(names, " "); got != want {
			t.Errorf("%q: got %q (%v), want %q", args, got, err, want)
		}
	}
}

func TestCheckRefusesBeforeAnyWork(t *testing.T) {
	for _, c := range []struct{ text, out, want string }{
		{"<html>", "out", "not a Jupyter notebook"},
		{`{"nbformat": 3}`, "out", "format 4"},
		{`{"nbformat": 4, "metadata": {"kernelspec": {"language": "python"}}}`, "out", "is a python notebook"},
		{empty, ".", "would overwrite"},
		{empty, "a.ipynb/out", "cannot write to --out"},
	} {
		dir := folder(t, c.text, "a.ipynb")
		r := Runner{Out: filepath.Join(dir, c.out)}
		err := r.Check([]Notebook{{Path: filepath.Join(dir, "a.ipynb"), Name: "a"}})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestCheckNamesEveryFileThatIsNoNotebook(t *testing.T) {
	dir := folder(t, "%PDF", "a.ipynb", "b.ipynb")
	notebooks, _ := Select(dir, nil)
	if err := (&Runner{Out: t.TempDir()}).Check(notebooks); err == nil || strings.Count(err.Error(), "not a Jupyter notebook") != 2 {
		t.Errorf("got %v", err)
	}
}

// runMock runs dir's notebooks with a shell script in Python's place: $1 is the source and $2 the target.
func runMock(t *testing.T, dir, script string) (log string, err error) {
	var out strings.Builder
	r := Runner{Out: t.TempDir(), Preset: "paper", Jobs: 3, Save: true, Log: &out}
	r.Python = func(ctx context.Context, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, "sh", append([]string{"-c", script, "sh"}, args[2:]...)...)
		cmd.Env = cmd.Environ()
		return cmd
	}
	notebooks, err := Select(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	err = r.Run(t.Context(), notebooks)
	return out.String(), err
}

func TestFailureIsReportedAndNotSaved(t *testing.T) {
	dir := folder(t, empty, "1-bad.ipynb", "2-edited.ipynb", "3-good.ipynb")
	log, err := runMock(t, dir, `printf "$(basename "$2" .ipynb) at $BOLTZLAB_PRESET" >"$2"
		case $1 in *bad.ipynb) printf 'cell [2] failed'; exit 1 ;; *edited.ipynb) printf mine >"$1" ;; esac`)
	if err == nil || !strings.Contains(err.Error(), "2 of 3 notebooks failed") {
		t.Errorf("got %v", err)
	}
	if !strings.Contains(log, "cell [2] failed") || !strings.Contains(log, "changed while it ran") {
		t.Errorf("the log lacks a cause:\n%s", log)
	}
	for name, want := range map[string]string{"1-bad": empty, "2-edited": "mine", "3-good": "3-good at paper"} {
		if got := contents(filepath.Join(dir, name+extension)); got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

func TestIndex(t *testing.T) {
	const unrun = `{"nbformat": 4, "cells": [{"cell_type": "markdown", "source": ["# Is a <b> c?\n", "text"]},
		{"cell_type": "code", "source": "%%", "execution_count": null}]}`
	dir := folder(t, unrun, "a b.ipynb", "a b.html", "stray.ipynb", "solutions/a.ipynb", "solutions/a.html",
		"figures/f.pdf", "figures/f.png", "tables/t.csv", "tables/t.tex")
	if err := summarise(dir); err != nil {
		t.Fatal(err)
	}
	page := contents(filepath.Join(dir, "index.html"))
	for _, want := range []string{`"./a%20b.html">Is a &lt;b&gt; c?</a> <strong>(a cell failed`, `"./solutions/a.html"`,
		`<img src="./figures/f.png"`, `"./figures/f.pdf"`, `"./tables/t.tex"`, `"results.csv"`} {
		if !strings.Contains(page, want) {
			t.Errorf("the index lacks %s:\n%s", want, page)
		}
	}
	if strings.Contains(page, "stray") {
		t.Error("the index lists a notebook that has no page")
	}
}

func TestIndexEscapesNamesInLinks(t *testing.T) {
	dir := folder(t, empty, "week #2?.ipynb", "week #2?.html")
	if err := summarise(dir); err != nil || !strings.Contains(contents(filepath.Join(dir, "index.html")), `href="./week%20%232%3F.html"`) {
		t.Errorf("got %v and %s", err, contents(filepath.Join(dir, "index.html")))
	}
}
