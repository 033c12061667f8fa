package experiment_test

import (
	"math"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/compare"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/sampling"
)

func TestMixGivesEachRepeatItsSeedAndTellsFrozenFromFree(t *testing.T) {
	lab, _ := chainLab(t.Context(), t)
	data := spots()
	data.Train = data.Test
	var samplers compare.Groups[sampling.Sampler]
	samplers.Repeat("free", 2, sampling.Independent{Images: data.Train.X})
	samplers.Repeat("frozen", 2, sampling.Frozen{Noise: 0.001})
	cfg := experiment.ChainConfig{Chains: 3, Steps: 100, Keep: 2, Seed: 10}
	cfg.Measures = map[string]func(*matrix.Matrix) float64{"frames": func(x *matrix.Matrix) float64 { return float64(x.Rows) }}
	runs := sure(lab.Mix(samplers, data, cfg))

	cfg.Seed = 12
	if alone := sure(lab.Chains(samplers.Get("free")[0], data, nil, cfg)); !slices.Equal(alone.Frames[0].Data, runs.Get("free")[1].Frames[0].Data) {
		t.Error("the second repeat is not the run with the seed 10 + 2")
	}
	if classes := runs.Classes(50); classes.Mean("free") < 2.99 || classes.Mean("frozen") > 1.01 || runs.Measure("frames").Mean("free") != 100 {
		t.Errorf("got %v and %v", classes, runs.Measure("frames"))
	}
	p, r := runs.Precision().Get("free")[0], runs.Recall().Get("free")[0]
	if f1 := runs.F1(); math.Abs(f1.Get("free")[0]-2/(1/p+1/r)) > 1e-9 || f1.Mean("free") < 80 || f1.Mean("frozen") > 20 {
		t.Errorf("precision %g and recall %g give %v", p, r, f1)
	}
}

var calls atomic.Int32

type summary struct{ Sum float64 }
type secretive struct{ Sum, hidden float64 }

func total(x *matrix.Matrix, scales ...float64) (summary, error) {
	calls.Add(1)
	return summary{x.Sum() * scales[0]}, lo.Ternary(scales[0] < 0, os.ErrInvalid, nil)
}

func partly(x float64) secretive { return secretive{x, x} }

func TestACachedFunctionIsComputedOnceForEachQuestion(t *testing.T) {
	lab, heard := attended(t, t.TempDir(), 0)
	for i, c := range []struct {
		version      string
		value, scale float64
		computed     bool
	}{
		{"1", 1, 2, true}, {"1", 1, 2, false}, {"1", 3, 2, true}, {"1", 1, 5, true}, {"2", 1, 2, true},
		{"1", 1, -1, true}, {"1", 1, -1, true}, // an error is not kept
		{"", 1, 2, true}, {"", 1, 2, true}, // nor is the result of code that cannot be seen
	} {
		before := calls.Load()
		got, err := experiment.Cached(lab, c.version, total)(matrix.Fill(2, 2, float32(c.value)), c.scale)
		if got.Sum != 4*c.value*c.scale || (err != nil) != (c.scale < 0) || (calls.Load() > before) != c.computed {
			t.Errorf("case %d: got %v and %v, after %d calls", i, got, err, calls.Load()-before)
		}
	}
	for i := range 2 {
		if got := experiment.Cached(lab, "1", partly)(3); got.hidden != 3 || experiment.Cached(lab, "1", func() int { return i })() != i {
			t.Errorf("the cache lost a field of %v, or a closure's variable", got)
		}
	}
	for _, want := range []string{"source is not in a cell", "would be lost", "closure"} {
		if !strings.Contains(heard.notices, want) {
			t.Errorf("no %q in %s", want, heard.notices)
		}
	}
}
