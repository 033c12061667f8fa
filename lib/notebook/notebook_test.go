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
	"sync"
	"testing"
	"time"

	"github.com/boltzlab/boltzlab/lib/compare"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/internal/fingerprint"
	"github.com/boltzlab/boltzlab/lib/paper"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// A recorder is a screen that remembers.
type recorder struct {
	outputs, sketches []output
	mu                sync.Mutex
}

func (r *recorder) show(o output) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.outputs = append(r.outputs, o)
}

func (*recorder) status(string, float64)      {}
func (r *recorder) sketch(draw func() output) { r.sketches = append(r.sketches, draw()) }
func (r *recorder) settle(o output)           { r.show(o) }

func open(t *testing.T, preset Preset) (*Session, *recorder) {
	nb, r := New(preset), &recorder{}
	nb.screen = r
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
		"tables/table.csv": "a,preset\n1,paper\n", "tables/table.tex": "Preset: paper.",
	} {
		if got, err := os.ReadFile(filepath.Join(out, file)); err != nil || !strings.Contains(string(got), want) {
			t.Errorf("%s: got error %v, or no %q in it", file, err, want)
		}
	}
	quick, _ := open(t, Quick)
	if slices.Equal(quick.output("", line).png, nb.output("", line).png) || len(r.outputs) != 3 {
		t.Error("the picture does not depend on the preset")
	}
}

func TestRecordsAreKeptByPresetAndReplaced(t *testing.T) {
	folders(t)
	quick, r := open(t, Quick)
	quick.Record("extra/mine", 1, 0.5)
	quick.Record("extra/mine", 2, math.NaN())
	quick.Decide("p1/claim/background", paper.Trial{Test: paper.If(false).Because("%d <b>", 3)})
	full, _ := open(t, Paper)
	want := []paper.Record{
		{ID: "extra/mine", Preset: "quick", Measured: new(2.0), Code: fingerprint.Library.Whole()},
		{ID: "p1/claim/background", Preset: "quick", Verdict: compare.DoesNotHold, Evidence: "3 <b>", Code: fingerprint.Library.Whole()},
	}
	later, _ := open(t, Quick)
	if got := later.Records(); !reflect.DeepEqual(got, want) || len(full.Records()) != 0 {
		t.Errorf("got %v at quick and %v at paper", got, full.Records())
	}
	if got := r.outputs[0].markdown; !strings.Contains(got, "**does not hold**") || !strings.Contains(got, "3 &lt;b&gt;") {
		t.Errorf("the claim shows as %q", got)
	}
}

func TestALearningCurveIsSketchedAndThenKept(t *testing.T) {
	out := folders(t)
	set := &dataset.Set{X: figure.Grid([][]int{{0, 1}, {1, 0}})}
	for _, cached := range []bool{false, true} {
		nb, r := open(t, Quick)
		nb.With(experiment.Training{Valid: set}).RBM(set, rbm.Config{Hidden: 2, Epochs: 3})
		_, err := os.Stat(filepath.Join(out, "figures", "curve-rbm-2-2.pdf"))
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
	nb.Show("later", figure.Table{Header: []string{"a"}})
	path := filepath.Join(t.TempDir(), "sliders.png")
	if nb.Save(path, "sliders"); !slices.Equal(Must(os.ReadFile(path)), r.outputs[0].png) {
		t.Error("Save did not reach the sliders' picture")
	}
}

// cells end their process, so each runs in a copy of the test binary.
var cells = map[string]func(nb *Session){
	"Error: broken":                func(*Session) { Check(errors.New("broken")) },
	"index out of range":           func(nb *Session) { fmt.Println([]int{}[nb.Pick(1, 2)]) },
	`unknown preset "fast"`:        func(*Session) { New("fast") },
	"cannot show a string":         func(nb *Session) { nb.Show("words", "text") },
	`shown ["a"], so`:              func(nb *Session) { nb.Show("a", line); nb.Save("b.png", "b") },
	"a job broke":                  func(*Session) { Repeat("jobs", 2, func(uint64) int { panic("a job broke") }) },
	"add a Series":                 func(nb *Session) { nb.Show("empty", figure.Plot{}) },
	`no value "p1/table1/misspelt`: func(nb *Session) { nb.Record("p1/table1/misspelt", 1, 0) },
	"Interrupted.": func(nb *Session) {
		nb.Say("ready")
		<-nb.Context().Done()
		nb.Fails(nb.Context().Err())
	},
	"Run the cell again": func(nb *Session) { // a loop that never looks at the context
		nb.Say("ready")
		time.Sleep(time.Minute)
	},
}

func TestFailuresEndTheCellWithOneMessage(t *testing.T) {
	if cell, ok := cells[os.Getenv("TEST_CELL")]; ok {
		defer Recover()
		cell(New(Quick))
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
