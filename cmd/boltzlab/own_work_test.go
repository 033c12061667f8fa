package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A stack of layers that each average neighbouring pixels, a measure of it, and a measure of its chains.
const ownWork = `import (
	"github.com/boltzlab/boltzlab/lib/compare"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/notebook"
	"github.com/boltzlab/boltzlab/lib/paper"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"gonum.org/v1/plot/plotter"
)

var nb = notebook.New(notebook.Quick)

type blur struct{ layers int }

func (b blur) Depth() int                             { return b.layers }
func (b blur) Head(depth int) blur                    { return blur{depth} }
func (b blur) Decode(h *matrix.Matrix) *matrix.Matrix { return h }
func (b blur) Encode(x *matrix.Matrix) *matrix.Matrix {
	for range b.layers {
		x = x.Plus(x.Columns([]int{1, 2, 3, 4, 5, 6, 7, 0})).Scaled(0.5)
	}
	return x
}
func (b blur) Start(x *matrix.Matrix, seed uint64) (sampling.Chain, error) {
	fmt.Println("computing", "chains")
	r := matrix.NewRandom(seed)
	return sampling.ChainFunc(func() *matrix.Matrix { return b.Encode(r.Uniform(x.Rows, x.Cols)) }), nil
}

func smoothness(r sampling.Representation, seed uint64) float64 {
	fmt.Println("computing", "smoothness")
	return -measure.Variance(r.Encode(matrix.NewRandom(seed).Uniform(500, 8)))
}

func length(frames *matrix.Matrix) float64 { return float64(frames.Rows) }

func study() {
	models := compare.Depths("blur", blur{2}, blur{2}, blur{2})
	smooth := compare.Numbers("smoothness", notebook.Map(compare.Spaces(models), notebook.Cached(smoothness)))
	nb.Decide("Each layer of mine smooths", paper.Trial{Test: smooth.Deeper("pixels")})

	cfg := experiment.ChainConfig{Steps: 300, Keep: 1, SkipParzen: true, Measures: map[string]func(*matrix.Matrix) float64{"length": length}}
	runs := nb.Mix(compare.Samplers(models), dataset.Splits{Train: &dataset.Set{X: matrix.States(8)}}, cfg)
	nb.Say("The measure saw %v frames, at the depths %v.", runs.Measure("length").Mean("blur-2"), runs.Variance().Line("").X)

	plot := notebook.Must(smooth.ByDepth("pixels").Gonum())
	plot.X.Label.Text = "layers, " + "tweaked"
	plot.Add(plotter.NewFunction(func(float64) float64 { return -0.03 }))
	nb.Show("By depth", plot)
	nb.Styled(figure.Look{Width: 250, FontSize: 8, NoCaption: true}).Save(os.Getenv("BOLTZLAB_OUT")+"/mine.svg", "By depth")
}`

func TestAUsersModelMeasureAndClaimGoThroughACachedComparisonByDepth(t *testing.T) {
	needKernel(t)
	t.Setenv("BOLTZLAB_CACHE", t.TempDir())
	out, source := t.TempDir(), filepath.Join(t.TempDir(), "mine.ipynb")
	writeNotebook(t, source, ownWork, "%%\nstudy()", "%%\nstudy()")
	succeed(t, "run --out "+out+" "+source)
	page := string(must(os.ReadFile(filepath.Join(out, "mine.html"))))
	for text, want := range map[string]int{
		"computing smoothness": 3 * 3, "computing chains": 2 * 3, // by the first cell alone
		"smooths:</em> <strong>holds": 2, "saw 300 frames, at the depths [1 2]": 2, "not cached": 0,
	} {
		if got := strings.Count(page, text); got != want {
			t.Errorf("%q appears %d times, want %d", text, got, want)
		}
	}
	if svg := string(must(os.ReadFile(filepath.Join(out, "mine.svg")))); !strings.Contains(svg, "layers, tweaked") || !strings.Contains(svg, `width="250pt"`) || strings.Contains(svg, "Preset") {
		t.Errorf("the saved figure lacks the tweak, or has another width or a caption: %.300s", svg)
	}
}

func TestAPanicNamesTheCellsLineInOneMessage(t *testing.T) {
	needKernel(t)
	t.Setenv("BOLTZLAB_CACHE", t.TempDir())
	const setUp = "import \"github.com/boltzlab/boltzlab/lib/notebook\"\nvar nb = notebook.New(notebook.Quick)"
	for _, cell := range []string{
		"%%\nx := []int{1}\nx[nb.Pick(5, 6)] = 2",
		"%%\nnotebook.Repeat(\"job\", 2, func(seed uint64) int {\n\treturn []int{}[nb.Pick(5, 6)]\n})",
	} {
		source := filepath.Join(t.TempDir(), "mine.ipynb")
		writeNotebook(t, source, setUp, cell)
		_, said := launch(t, "run", "--out", t.TempDir(), source)
		if !strings.Contains(said, "index out of range [5]") || !strings.Contains(said, "Cell [2] Line 3") || !strings.Contains(said, "[nb.Pick(5, 6)]") || strings.Contains(said, "goroutine") {
			t.Errorf("got\n%s", said)
		}
	}
	source := filepath.Join(t.TempDir(), "mine.ipynb")
	writeNotebook(t, source, setUp, "%%\n\nnb.Say(misspelt)")
	if _, said := launch(t, "run", "--out", t.TempDir(), source); !strings.Contains(said, "./main.go:") || !strings.Contains(said, "undefined: misspelt") {
		t.Errorf("GoNB cannot place this compiler's error in its cell:\n%s", said)
	}
}
