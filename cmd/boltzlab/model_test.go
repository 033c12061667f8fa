package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/export"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// succeed runs command lines that must work, and returns what the last one printed.
func succeed(t *testing.T, lines ...string) (printed string) {
	t.Helper()
	for _, line := range lines {
		var status int
		if status, printed = launch(t, strings.Fields(line)...); status != 0 {
			t.Fatalf("%s: %s", line, printed)
		}
	}
	return printed
}

// readArray reads a .npy file with another library than the one that wrote it.
func readArray(t *testing.T, path string, shape ...int) (values []float32) {
	t.Helper()
	file := must(os.Open(path))
	defer file.Close()
	reader := must(npyio.NewReader(file))
	if err := reader.Read(&values); err != nil || !slices.Equal(reader.Header.Descr.Shape, shape) {
		t.Fatalf("%s has the shape %v, want %v (%v)", path, reader.Header.Descr.Shape, shape, err)
	}
	return values
}

func TestTransformWritesTheLibrarysFeaturesAndScores(t *testing.T) {
	x, _ := stackShell(t)
	succeed(t, "train dbn bars.npy --out d.safetensors --hidden 7,6 --epochs 2", "train cae bars.npy --out c.safetensors --hidden 5 --epochs 2")
	network, coder := must(dbn.Load("d.safetensors")), must(cae.Load("c.safetensors"))
	d, free := coder.Decode(coder.Encode(x)).Minus(x), matrix.New(40, 1)
	for i, f := range network.Layers[0].FreeEnergy(x) {
		free.Data[i] = float32(f)
	}
	for arguments, want := range map[string]*matrix.Matrix{
		"d.safetensors":           network.Encode(x),
		"d.safetensors --depth 1": network.Layers[0].Hidden(x),
		"c.safetensors":           coder.Encode(x),
		"d.safetensors --depth 1 --score free-energy": free,
		"c.safetensors --score reconstruction":        matrix.Column(d.Times(d).RowSums()).Scaled(100. / 12),
	} {
		succeed(t, "transform "+arguments+" --data bars.npy --out t.npy")
		shape := []int{40, want.Cols}
		if strings.Contains(arguments, "--score") {
			shape = shape[:1]
		}
		for i, got := range readArray(t, "t.npy", shape...) {
			if math.Abs(float64(got-want.Data[i])) > 1e-4 {
				t.Fatalf("%s: value %d is %g, want %g", arguments, i, got, want.Data[i])
			}
		}
	}
}

func TestSampleWritesStatesOfSeveralClampedChains(t *testing.T) {
	x, _ := stackShell(t)
	const sample = "sample m.safetensors --data bars.npy --out s.npy --count 50 --chains 3 --clamp 1-3,4 --clamp 12 "
	grey := func(v float32) bool { return v != 0 && v != 1 }
	for _, depth := range []string{"--depth 1", "--depth 2"} {
		said := succeed(t, "train dbn bars.npy --out m.safetensors --hidden 7,6 --epochs 2", sample+depth)
		if !strings.Contains(said, "means of each of 3 chains") || !slices.ContainsFunc(readArray(t, "s.npy", 150, 3, 4), grey) {
			t.Errorf("%s: it wrote no means, or said %q", depth, said)
		}
		said = succeed(t, sample+depth+" --states")
		frames := &matrix.Matrix{Rows: 150, Cols: 12, Data: readArray(t, "s.npy", 150, 3, 4)}
		if !strings.Contains(said, "states of") || slices.ContainsFunc(frames.Data, grey) {
			t.Errorf("%s: it wrote no states, or said %q", depth, said)
		}
		for c, start := range dataset.Permutation(40, 1)[:3] {
			for i, mean := range frames.Slice(50*c, 50*c+50).ColumnMeans() {
				if held := i < 4 || i == 11; held != (mean == x.At(start, i)) {
					t.Errorf("%s, chain %d: pixel %d has the mean %g, and started at %g", depth, c, i, mean, x.At(start, i))
				}
			}
		}
	}
}

func TestTrainGoesOnFromAFileAndOffersPCD(t *testing.T) {
	x, _ := stackShell(t)
	succeed(t, "train rbm bars.npy --out a.safetensors --hidden 5 --epochs 2 --steps 3 --chains 4 --binarize 99",
		"train rbm bars.npy --from a.safetensors --out b.safetensors --epochs 3")
	a, b := must(rbm.Load("a.safetensors")), must(rbm.Load("b.safetensors"))
	if want := must(rbm.Train(x, rbm.Config{Hidden: 5, Epochs: 2, Steps: 3, Chains: 4, Seed: 1})); !reflect.DeepEqual(a.W, want.W) {
		t.Error("the flags for PCD gave another model than the library's settings")
	}
	trainer := must(rbm.NewLevelTrainer(a, x, rbm.Level{}, rbm.Config{Epochs: 3, Steps: 3, Chains: 4, Seed: 1}))
	for s := range trainer.Steps() {
		must(0, trainer.Step(s))
	}
	var settings struct{ From struct{ Settings rbm.Config } }
	_ = json.Unmarshal([]byte(b.Origin.Settings), &settings)
	if !reflect.DeepEqual(b.W, trainer.Model().W) || len(b.Curve) != 5 || b.Origin.Threshold != 99 || settings.From.Settings.Chains != 4 {
		t.Errorf("the model differs from the library's, or has %d epochs and %+v", len(b.Curve), b.Origin)
	}

	succeed(t, "train cae bars.npy --out c.safetensors --hidden 5,4 --epochs 2")
	for line, epochs := range map[string][]int{"dbn --from a.safetensors --hidden 5,3": {3, 1}, "cae --from c.safetensors": {3, 3}} {
		succeed(t, "train "+line+" bars.npy --out d.safetensors --epochs 1")
		if m := must(store.LoadModel("d.safetensors")); len(m.Layers) != 2 || len(m.Layers[0].Curve) != epochs[0] || len(m.Layers[1].Curve) != epochs[1] {
			t.Errorf("%s: got %+v", line, m.Layers)
		}
	}
}

func TestTrainStopsWhenTheValidationLossRises(t *testing.T) {
	x, _ := stackShell(t)
	// The surer the model is of bars, the worse it copies speckle.
	bars := &dataset.Set{X: x, Shape: dataset.Shape{Height: 3, Width: 4}}
	must(0, export.NPZ("turn.npz", dataset.Splits{Train: bars, Valid: bars.With(matrix.NewRandom(1).Bernoulli(matrix.Fill(40, 12, 0.3)))}))
	said := succeed(t, "train cae turn.npz --out m.safetensors --hidden 5 --epochs 500 --patience 3")
	kept, trained := len(must(cae.Load("m.safetensors")).Layers[0].CrossEntropy), strings.Count(said, ": validation loss")
	if trained < kept+3 || trained > 400 || !strings.Contains(said, fmt.Sprintf("kept epoch %d of %d", kept, trained)) {
		t.Errorf("the model has %d epochs:\n%s", kept, said)
	}
}

func TestOptionsThatCannotBeAppliedAreNamed(t *testing.T) {
	_, shell := stackShell(t)
	succeed(t, "train dbn bars.npy --out d.safetensors --hidden 7,6 --epochs 1", "train cae bars.npy --out c.safetensors --hidden 5 --epochs 1")
	const use, train = " --data bars.npy --out o.npy ", " bars.npy --out o.safetensors "
	for line, want := range map[string]string{
		"transform d.safetensors --out o.npy":                         "--data is missing",
		"transform d.safetensors" + use + "--out o.png":               "ends in .npy",
		"transform d.safetensors" + use + "--out bars.npy":            "which this command reads",
		"transform d.safetensors" + use + "--depth 3":                 "from 1 to 2",
		"transform d.safetensors" + use + "--score energy":            "free-energy or reconstruction",
		"transform d.safetensors" + use + "--score free-energy":       "add --depth 1",
		"transform c.safetensors" + use + "--score free-energy":       "only an RBM has a free energy",
		"sample c.safetensors" + use + "--states":                     "for an RBM or a DBN",
		"sample d.safetensors" + use + "--clamp 0-3":                  "from 1 to 12",
		"sample d.safetensors" + use + "--clamp 3-13":                 "from 1 to 12",
		"sample d.safetensors" + use + "--chains 0":                   "--chains is 0",
		"train rbm" + train + "--from d.safetensors":                  "`train dbn`",
		"train rbm" + train + "--steps 0":                             "--steps is 0",
		"train rbm" + train + "--patience 2":                          "--hold-out N",
		"train dbn" + train + "--from d.safetensors --hidden 8,6":     "ask for 8 hidden units",
		"train dbn" + train + "--from d.safetensors --units gaussian": "are binary",
		"train dbn" + train + "--from d.safetensors --partitioned":    "give one of them",
		"train dbn" + train + "--from absent.safetensors":             "--from: ",
		"train cae wide.npy --out o.safetensors --from c.safetensors": "trained on 3×4",
		"train cae bars.npy --out c.safetensors --from c.safetensors": "which this command reads",
	} {
		if code, stderr := shell(line); code == 0 || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d and %q, want %q", line, code, stderr, want)
		}
	}
}
