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
	dir := folder(t, empty, "00-start.ipynb", "01-one.ipynb", "10a-a.ipynb", "10b-b.ipynb", "playground.ipynb",
		"solutions/01-one.ipynb", "solutions/10a-a.ipynb", "environment.yml")
	t.Chdir(folder(t, empty, "mine.ipynb", "Index.ipynb", "class/01-one.ipynb", "class/b.ipynb", "blank/notes.txt"))
	for args, want := range map[string]string{
		"":                     "00-start 01-one 10a-a 10b-b playground",
		"0":                    "00-start",
		"1 01 one 01-one":      "01-one",
		"10 00":                "10a-a 10b-b 00-start",
		"10b playground":       "10b-b playground",
		"solutions":            "solutions/01-one solutions/10a-a",
		"1 solutions/1":        "01-one solutions/01-one",
		"mine.ipynb class":     "mine 01-one b",
		"Index.ipynb":          "Index-notebook",
		"7":                    `error: no notebook "7": give a path, "solutions", or the number of one of 00-start, 01-one`,
		"blank":                "error: the folder blank holds no .ipynb file",
		"class/01-one.ipynb 1": "error: " + filepath.Join(dir, "01-one.ipynb") + " would be written to the same file",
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
	log, err := runMock(t, dir, `printf "$BOLTZLAB_NOTEBOOK at $BOLTZLAB_PRESET" >"$2"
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

func TestScorecardRunsLast(t *testing.T) {
	dir := folder(t, empty, "1-scorecard.ipynb", "2-b.ipynb", "3-c.ipynb")
	if _, err := runMock(t, dir, `seen=$(echo *.ipynb); sleep 0.1; printf "$seen" >"$2"`); err != nil {
		t.Fatal(err)
	}
	if got := contents(filepath.Join(dir, "1-scorecard.ipynb")); got != "2-b.ipynb 3-c.ipynb" {
		t.Errorf("the scorecard saw %q", got)
	}
}

func TestIndex(t *testing.T) {
	const unrun = `{"nbformat": 4, "cells": [{"cell_type": "markdown", "source": ["# Is a <b> c?\n", "text"]},
		{"cell_type": "code", "source": "%%", "execution_count": null}]}`
	dir := folder(t, unrun, "a b.ipynb", "a b.html", "stray.ipynb", "solutions/a.ipynb", "solutions/a.html",
		"figures/f.pdf", "figures/f.png", "tables/t.csv", "tables/t.tex")
	if err := Summarise(dir); err != nil {
		t.Fatal(err)
	}
	page := contents(filepath.Join(dir, "index.html"))
	for _, want := range []string{`"./a%20b.html">Is a &lt;b&gt; c?</a> <strong>(stopped early)`, `"./solutions/a.html"`,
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
	if err := writeIndex(dir); err != nil || !strings.Contains(contents(filepath.Join(dir, "index.html")), `href="./week%20%232%3F.html"`) {
		t.Errorf("got %v and %s", err, contents(filepath.Join(dir, "index.html")))
	}
}
