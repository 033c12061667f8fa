package notebook

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/paper"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// A recorder is a screen that remembers.
type recorder struct {
	outputs, sketches []output
	statuses          []string
}

func (r *recorder) show(o output)                 { r.outputs = append(r.outputs, o) }
func (r *recorder) status(text string, _ float64) { r.statuses = append(r.statuses, text) }
func (r *recorder) sketch(draw func() output)     { r.sketches = append(r.sketches, draw()) }
func (r *recorder) settle(o output)               { r.show(o) }
func (*recorder) flush()                          {}

func open(t *testing.T, preset Preset) (*Notebook, *recorder) {
	nb, r := Open(preset), &recorder{}
	nb.screen, nb.bar.screen = r, r
	t.Cleanup(nb.Close)
	return nb, r
}

func folders(t *testing.T) (out string) {
	out = t.TempDir()
	t.Setenv("BOLTZLAB_CACHE", t.TempDir())
	t.Setenv("BOLTZLAB_OUT", out)
	return out
}

var line = figure.Plot{Series: []figure.Series{{Y: []float64{1, 2}}}}

func TestShowStampsAndExports(t *testing.T) {
	out := folders(t)
	nb, r := open(t, Paper)
	nb.Show("p1-figure1-mine", &line)
	nb.Show("table", figure.Table{Header: []string{"a"}, Rows: [][]string{{"1"}}})
	nb.Show("film", figure.Animation{Shape: dataset.Shape{Height: 2, Width: 1}, Chains: []figure.Strip{{X: figure.Grid([][]int{{0, 1}})}}})

	for file, want := range map[string]string{
		"figures/p1-figure1-mine.png": "PNG", "figures/p1-figure1-mine.pdf": "%PDF", "figures/film.gif": "GIF89a",
		"tables/table.csv": "a,preset\n1,paper\n", "tables/table.tex": "Preset: paper.", "records/p1-figure1.json": `"preset":"paper"`,
	} {
		if got, err := os.ReadFile(filepath.Join(out, file)); err != nil || !strings.Contains(string(got), want) {
			t.Errorf("%s: got error %v, or no %q in it", file, err, want)
		}
	}
	quick, _ := open(t, Quick)
	if slices.Equal(quick.picture("", line).png, r.outputs[0].png) {
		t.Error("the picture does not depend on the preset")
	}
}

func TestRecordsAreKeptByPresetAndReplaced(t *testing.T) {
	folders(t)
	quick, r := open(t, Quick)
	quick.Record("extra/mine", 1, 0.5)
	quick.Record("extra/mine", 2, math.NaN())
	quick.Claim("p1/claim/background", paper.DoesNotHold, "%d <b>", 3)
	full, _ := open(t, Paper)
	want := []paper.Record{
		{ID: "extra/mine", Preset: "quick", Measured: new(2.0), Made: maker()},
		{ID: "p1/claim/background", Preset: "quick", Verdict: paper.DoesNotHold, Evidence: "3 <b>", Made: maker()},
	}
	if got := quick.Records(); !reflect.DeepEqual(got, want) || len(full.Records()) != 0 {
		t.Errorf("got %v at quick and %v at paper", got, full.Records())
	}
	if got := r.outputs[0].markdown; !strings.Contains(got, "**does not hold**") || !strings.Contains(got, "3 &lt;b&gt;") {
		t.Errorf("the claim shows as %q", got)
	}
}

func TestAChangedCellLeavesTheLessonsRecordAlone(t *testing.T) {
	out := folders(t)
	nb, r := open(t, Paper)
	cells, err := os.ReadFile("../internal/lessons/cells.txt")
	lesson := paper.Record{ID: "p1/table1/rbm-1/original", Preset: "paper", Measured: new(1.5), Made: maker()}
	lesson.Made.Cell, lesson.Made.Lesson = string(cells[:32]), true
	if err = errors.Join(err, lesson.Save(nb.recordsDir())); err != nil {
		t.Fatal(err)
	}
	nb.Record(lesson.ID, 9, 0)
	exported, _ := paper.ReadRecords(filepath.Join(out, "records"))
	if !reflect.DeepEqual(nb.Records(), []paper.Record{lesson}) || exported[0].Standing() != paper.Changed || !strings.Contains(r.outputs[0].text, "keeps the lesson's") {
		t.Errorf("the scorecard has %+v, the export %+v, and the cell says %v", nb.Records(), exported, r.outputs)
	}
}

func TestALearningCurveIsSketchedAndThenKept(t *testing.T) {
	out := folders(t)
	set := &dataset.Set{X: figure.Grid([][]int{{0, 1}, {1, 0}})}
	for _, cached := range []bool{false, true} {
		nb, r := open(t, Quick)
		if _, err := nb.With(experiment.Training{Valid: set}).RBM(set, rbm.Config{Hidden: 2, Epochs: 3}); err != nil {
			t.Fatal(err)
		}
		_, err := os.Stat(filepath.Join(out, "figures", "curve-RBM-2-2.pdf"))
		if err != nil || len(r.outputs) == 0 || r.outputs[0].png == nil || (len(r.sketches) == 0) != cached {
			t.Errorf("cached %v: %d sketches, %d outputs, %v", cached, len(r.sketches), len(r.outputs), err)
		}
	}
}

func TestSayKeepsArgumentsAsText(t *testing.T) {
	got := markdownf("**%s** %q %.1f %v %s", []any{"a*b", "<i>", 0.25, errors.New("[x]"), Markdown("*em*")})
	if want := `**a\*b** "&lt;i&gt;" 0.2 &#91;x&#93; *em*`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSayStartsNoListOrRule(t *testing.T) {
	for text, want := range map[string]string{"1. first": `1\. first`, "---": `\---`, "- a": `\- a`, "-3.5 nats": "-3.5 nats", "1.5 s": "1.5 s"} {
		if alone, given := markdownf(text, nil), markdownf("%s", []any{text}); alone != want || given != want {
			t.Errorf("%q became %q and %q", text, alone, given)
		}
	}
}

func TestBarShowsTheOuterTaskWithTimeLeftAndVanishes(t *testing.T) {
	r := &recorder{}
	b, at := &bar{screen: r}, func(seconds float64) time.Time { return time.UnixMilli(int64(1000 * seconds)) }
	b.update("folds", 50, 100, at(0)) // resumed half way
	b.update("epoch", 1, 9, at(0.1))
	b.update("folds", 60, 100, at(10))
	b.update("epoch", 9, 9, at(10.1))
	b.update("folds", 100, 100, at(50))
	if want := []string{"folds: 60%, 40 s left (epoch: 11%)", ""}; !slices.Equal(r.statuses, want) || b.busy() {
		t.Errorf("got %q, want %q", r.statuses, want)
	}
}

func TestExploreShowsStillsWithoutABrowser(t *testing.T) {
	folders(t)
	nb, r := open(t, Quick)
	var drawn [][]float64
	nb.Explore("sliders", func(v []float64) figure.Figure {
		drawn = append(drawn, v)
		return line
	}, Slider{Values: []float64{1, 2}}, Slider{Values: []float64{3, 4, 5}, Start: 1})
	if want := [][]float64{{1, 4}, {2, 4}, {1, 3}, {1, 5}}; !reflect.DeepEqual(drawn, want) || len(r.outputs) != 1 {
		t.Errorf("drew %v in %d outputs, want %v in one", drawn, len(r.outputs), want)
	}
}

// cells end their process, so each runs in a copy of the test binary.
var cells = map[string]func(nb *Notebook){
	"Error: broken":                func(*Notebook) { Check(errors.New("broken")) },
	"index out of range":           func(nb *Notebook) { fmt.Println([]int{}[nb.Pick(1, 2)]) },
	`unknown preset "fast"`:        func(*Notebook) { Open("fast") },
	`"../up" cannot name a file`:   func(nb *Notebook) { nb.Show("../up", line) },
	"add a Series":                 func(nb *Notebook) { nb.Show("empty", figure.Plot{}) },
	`no value "p1/table1/misspelt`: func(nb *Notebook) { nb.Record("p1/table1/misspelt", 1, 0) },
	"Interrupted.": func(nb *Notebook) {
		nb.Say("ready")
		<-nb.Context().Done()
		nb.Fails(nb.Context().Err())
	},
	"Run the cell again": func(nb *Notebook) { // a loop that never looks at the context
		nb.Say("ready")
		time.Sleep(time.Minute)
	},
}

func TestFailuresEndTheCellWithOneMessage(t *testing.T) {
	if cell, ok := cells[os.Getenv("TEST_CELL")]; ok {
		nb := Open(Quick)
		defer nb.Close()
		cell(nb)
		return
	}
	folders(t)
	for want := range cells {
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		var stderr strings.Builder
		cmd.Env, cmd.Stderr = append(os.Environ(), "TEST_CELL="+want), &stderr
		stdout, err := cmd.StdoutPipe()
		if err = errors.Join(err, cmd.Start()); err != nil {
			t.Fatal(err)
		}
		if first, _ := bufio.NewReader(stdout).ReadString('\n'); first == "ready\n" {
			_ = cmd.Process.Signal(os.Interrupt)
		}
		_, _ = io.Copy(io.Discard, stdout)
		if err := cmd.Wait(); err == nil || !strings.Contains(stderr.String(), want) || strings.Contains(stderr.String(), "goroutine") {
			t.Errorf("got %v and %q, want a failure with %q and no stack trace", err, &stderr, want)
		}
	}
}
