package rbm

import (
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/partition"
)

// greyData returns noisy copies of four patterns.
func greyData(rows, cols int) *matrix.Matrix {
	x := matrix.New(rows, cols)
	kernel.Key(7).Uniform(x.Data)
	for i := range x.Data {
		x.Data[i] = 0.1*x.Data[i] + 0.9*float32(i/cols>>(i%cols/2%2)&1)
	}
	return x
}

func binaryData(rows, cols int) *matrix.Matrix {
	x := greyData(rows, cols)
	kernel.Key(8).Bernoulli(x.Data, x.Data)
	return x
}

func finish(t *testing.T, trainer Trainer, from int) *RBM {
	t.Helper()
	for s := from; s < trainer.Steps(); s++ {
		if err := trainer.Step(s); err != nil {
			t.Fatal(err)
		}
	}
	return trainer.Model()
}

var everyOption = map[string]Config{
	"CD":       {},
	"PCD":      {Chains: 7, Steps: 2, Momentum: 0.5, Decay: 0.001, Schedule: Linear, MeanBias: true},
	"centred":  {Chains: 15, Centred: true, SampleInputs: true},
	"Gaussian": {Units: Gaussian, Momentum: 0.5, Rate: 0.01},
}

func TestTrainingLearnsThePatterns(t *testing.T) {
	x := greyData(400, 24)
	for name, cfg := range everyOption {
		cfg.Hidden, cfg.Epochs = 12, 40
		before := ok(ok(New(x, cfg)).ReconstructionError(x, 1))
		m := finish(t, ok(newTrainer(x, cfg)), 0)
		after := ok(m.ReconstructionError(x, 1))
		if after > before/3 || math.Abs(float64(m.Curve[39])-after) > 1.5 {
			t.Errorf("%s: the error went from %.1f to %.1f, and the curve ends at %.1f", name, before, after, m.Curve[39])
		}
	}
}

func TestThreadsAndResumingChangeNoBit(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	overlapping := ok(partition.Windows(140, 60, 40))
	for name, cfg := range everyOption {
		for _, level := range []Level{{}, {overlapping, 33}} {
			x := binaryData(47, 140)
			if name != "CD" {
				x = greyData(47, 140)
			}
			cfg.Hidden, cfg.Epochs = 290, 3
			start := ok(New(x, cfg))
			runtime.GOMAXPROCS(1)
			want := finish(t, ok(NewLevelTrainer(start, x, level, cfg)), 0)

			runtime.GOMAXPROCS(3)
			stopped, resumed := ok(NewLevelTrainer(start, x, level, cfg)), ok(NewLevelTrainer(start, x, level, cfg))
			stopped.(*trainer).engine.Length, resumed.(*trainer).engine.Length = 2, 2 // so that the stop falls inside an epoch
			for s := range 5 {
				if err := stopped.Step(s); err != nil {
					t.Fatal(err)
				}
			}
			for i, values := range resumed.State() {
				copy(values, stopped.State()[i])
			}
			if !reflect.DeepEqual(finish(t, resumed, 5), want) {
				t.Errorf("%s in %d blocks: the results differ", name, len(level.Partition.Blocks))
			}
		}
	}
}

func TestEveryRowIsUsedOncePerEpoch(t *testing.T) {
	const n = 23 // so the last batch has three rows
	x := matrix.New(n, n)
	for i := range n {
		x.Set(i, i, 1)
	}
	m := smallModel(1, n, 2, 0)
	m.B = slices.Repeat([]float32{-40}, n) // the model never lights a pixel, so b counts the data alone
	gains := map[float32]int{}
	for _, b := range finish(t, ok(NewLevelTrainer(m, x, Level{}, Config{Epochs: 1, Rate: 0.3})), 0).B {
		gains[float32(math.Round(100*float64(b+40)))]++
	}
	if !reflect.DeepEqual(gains, map[float32]int{3: 20, 10: 3}) {
		t.Errorf("the biases gained %v hundredths", gains)
	}
}

func TestALevelChangesItsBlocksAndNothingElse(t *testing.T) {
	x := binaryData(20, 30)
	for seed := range 25 {
		k := 1 + seed%9
		p := ok(partition.Random(30, k, uint64(seed)))
		start := smallModel(uint64(seed), 30, 11, 0.1)
		m := finish(t, ok(NewLevelTrainer(start, x, Level{Partition: p}, Config{Epochs: 1, Decay: 0.1})), 0)
		for b, block := range p.Blocks {
			for j := b * 11 / k; j < (b+1)*11/k; j++ {
				for i := range 30 {
					if changed := m.W.At(j, i) != start.W.At(j, i); changed != slices.Contains(block, i) {
						t.Fatalf("%d blocks: weight (%d, %d) changed: %v", k, j, i, changed)
					}
				}
			}
		}
	}
}

func TestBlockErrorIgnoresWeightsBetweenBlocks(t *testing.T) {
	x, p := binaryData(5000, 8), ok(partition.Runs(8, 2))
	m := smallModel(9, 8, 6, 2)
	got := ok(m.BlockError(x, p, 1))
	for k := range m.W.Data {
		if k/8/3 != k%8/4 {
			m.W.Data[k] = 0
		}
	}
	within(t, "error", got, ok(m.ReconstructionError(x, 2)), 1)
}

func TestDefaultLevelsCostAsMuchAsThePapers(t *testing.T) {
	for _, size := range [][3]int{{60000, 784, 500}, {900, 2304, 512}, {6000, 13, 40}, {600, 1, 1}} {
		cfg := ok(Config{Hidden: size[2]}.WithDefaults())
		cost := 0.0
		for _, level := range ok(Levels(size[0], size[1], size[2])) {
			cost += ok(level.Resolve(size[0], size[1], size[2])).Operations(cfg)
		}
		within(t, "share of one RBM's cost", cost/ok(Level{}.Resolve(size[0], size[1], size[2])).Operations(cfg), 55310.0/60000, 0.003)
	}
}

func TestAStepAllocatesNothing(t *testing.T) {
	for name, cfg := range everyOption {
		cfg.Hidden, cfg.Epochs = 140, 10
		trainer, s := ok(newTrainer(greyData(25, 70), cfg)), 0
		if n := testing.AllocsPerRun(5, func() { _ = trainer.Step(s); s++ }); n > 0 {
			t.Errorf("%s: %g allocations a step", name, n)
		}
	}
}

func TestErrorsNameTheValueAndARemedy(t *testing.T) {
	x := binaryData(200, 24)
	bytes, endless := x.Clone(), x.Clone()
	bytes.Set(3, 5, 255)
	endless.Set(1, 2, float32(math.Inf(1)))
	for _, c := range []struct {
		x     *matrix.Matrix
		cfg   Config
		level Level
		want  string
	}{
		{x, Config{Hidden: -3}, Level{}, "Hidden is -3: use 1"},
		{x, Config{Rate: math.NaN()}, Level{}, "Rate is NaN: use a positive"},
		{x, Config{Momentum: 1}, Level{}, "Momentum is 1: use"},
		{bytes, Config{}, Level{}, "example 3 has the value 255 at position 5: binary units take values from 0 to 1; divide"},
		{endless, Config{Units: Gaussian}, Level{}, "+Inf at position 2: remove"},
		{matrix.New(0, 4), Config{}, Level{}, "empty"},
		{x, Config{}, Level{Samples: 201}, "201 samples, but the data has 200"},
		{x, Config{Hidden: 3}, Level{Partition: ok(partition.Runs(24, 4))}, "4 blocks, but there are only 3 hidden"},
		{x, Config{Rate: 500}, Level{}, "at Rate 500; try Rate 0.06"},
		{x, Config{Units: Gaussian, Rate: 0.5}, Level{}, "diverged"},
	} {
		var trainer Trainer
		m, err := New(c.x, c.cfg)
		if err == nil {
			trainer, err = NewLevelTrainer(m, c.x, c.level, c.cfg)
		}
		for s := 0; err == nil && s < trainer.Steps(); s++ {
			err = trainer.Step(s)
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
