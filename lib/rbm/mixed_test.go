package rbm

import (
	"math"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/visible"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

var gap = matrix.Gap()

// categories has two binary units and then groups of softmax units of the given sizes.
func categories(sizes ...int) *RBM {
	layer := visible.Of(visible.Binary, 2)
	for _, n := range sizes {
		layer = layer.Append(visible.Softmax, n)
	}
	m := smallModel(1, layer.Len(), 4, 0.9)
	m.Units, m.Groups = Mixed, layer
	return m
}

// withReals has a category of three, and two correlated real columns.
func withReals() *RBM {
	m := smallModel(2, 5, 3, 0.9)
	m.Units, m.Groups = Mixed, visible.Of(visible.Softmax, 3).Append(visible.Gaussian, 2)
	m.Whitening = &whiten.Whitening{Mean: []float32{0.5, 0.3}, Axes: matrix.FromRows([][]float32{{0.6, 0.8}, {-0.8, 0.6}}), Scale: []float32{0.2, 0.05}}
	return m
}

// A census lists rows with their weights Σₕ exp(−E), straight from the energy. Real columns are listed on a fine grid.
type census struct {
	rows    [][]float32
	weights []float64
}

const gridStep = 0.02

// takeCensus lists every row that agrees with the known cells of the given one.
func takeCensus(m *RBM, known []float32) (c census) {
	c.rows = [][]float32{nil}
	cell := 1.0
	for _, g := range m.Groups {
		for i := g.From; i < g.To; {
			states := [][]float32{{0}, {1}}
			if g.Kind == visible.Softmax {
				states = oneHot(g.To - g.From)
			}
			switch {
			case !matrix.IsGap(known[i]):
				states = [][]float32{known[i : i+len(states[0])]}
			case g.Kind == visible.Gaussian:
				states, cell = nil, cell*gridStep
				for v := -1.5; v < 2.5; v += gridStep {
					states = append(states, []float32{float32(v)})
				}
			}
			var longer [][]float32
			for _, row := range c.rows {
				for _, state := range states {
					longer = append(longer, slices.Concat(row, state))
				}
			}
			c.rows, i = longer, i+len(states[0])
		}
	}
	for _, row := range c.rows {
		c.weights = append(c.weights, cell*weightOf(m, row))
	}
	return c
}

func weightOf(m *RBM, x []float32) float64 {
	z, reals := slices.Clone(x), m.Groups.Real()
	for k, i := range reals {
		z[i] = 0
		for l, j := range reals {
			z[i] += m.Whitening.Axes.At(k, l) * (x[j] - m.Whitening.Mean[l]) / m.Whitening.Scale[k]
		}
	}
	var own, sum float64
	for i, v := range z {
		if slices.Contains(reals, i) {
			own -= float64(v-m.B[i]) * float64(v-m.B[i]) / 2
		} else {
			own += float64(m.B[i] * v)
		}
	}
	for h := range 1 << m.W.Rows {
		exponent := own
		for j := range m.W.Rows {
			for i := 0; h>>j&1 == 1 && i < len(z); i++ {
				exponent += float64(m.W.At(j, i) * z[i])
			}
			exponent += float64(h>>j&1) * float64(m.C[j])
		}
		sum += math.Exp(exponent)
	}
	return sum
}

func (c census) mean(i int) float64 {
	values := make([]float64, len(c.rows))
	for r, row := range c.rows {
		values[r] = float64(row[i])
	}
	return stat.Mean(values, c.weights)
}

func unknown(n int) []float32 { return slices.Repeat([]float32{gap}, n) }

func repeated(row []float32, n int) *matrix.Matrix { return matrix.Row(row).Take(make([]int, n)) }

// samples returns states of a model, each from a chain of its own.
func samples(m *RBM, n int) *matrix.Matrix {
	return m.DrawGaps(repeated(unknown(m.Inputs()), n), 1)
}

func TestMixedUnitsHaveTheLikelihoodOfTheirEnergy(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long under the race detector")
	}
	for name, m := range map[string]*RBM{"categories": categories(3, 4), "with reals": withReals()} {
		all, x := takeCensus(m, unknown(m.Inputs())), samples(m, 200)
		logZ := math.Log(total(all.weights))
		within(t, name+": exact log Z", ok(m.ExactLogZ(t.Context())), logZ, 1e-3)
		for _, start := range []*matrix.Matrix{nil, x} {
			within(t, name+": annealed log Z", anneal(t, ok(m.NewAnnealer(x, start, AISConfig{Temperatures: 2000})), 0).Value, logZ, 0.05)
		}
		for r, logP := range ok(m.LogLikelihood(x, logZ)) {
			within(t, name+": log p", logP, math.Log(weightOf(m, x.Row(r)))-logZ, 1e-3)
		}
	}
}

func TestChainsOfMixedUnitsFollowTheCensus(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long under the race detector")
	}
	for _, c := range []struct {
		m     *RBM
		known []float32
	}{
		{categories(3, 4), unknown(9)}, {categories(3, 4), []float32{1, gap, 0, 0, 1, gap, gap, gap, gap}},
		{withReals(), unknown(5)}, {withReals(), []float32{gap, gap, gap, 0.7, gap}}, {withReals(), []float32{0, 1, 0, gap, gap}},
	} {
		want, known := takeCensus(c.m, c.known), matrix.Row(c.known).Known()
		chain := ok(c.m.NewChain(repeated(want.rows[0], 20_000), 1))
		if known.Sum() > 0 {
			chain.Clamp(known)
		}
		for range 60 {
			chain.Next()
		}
		for i, got := range chain.X().ColumnMeans() {
			within(t, "the mean of a unit", got, want.mean(i), 0.015) // over 4 standard errors
		}
		ok(0, c.m.acceptStates(chain.X()))
	}
}

func TestGapsAreSummedOut(t *testing.T) {
	for name, c := range map[string]struct {
		m         *RBM
		row       []float32
		tolerance float64
	}{
		"listed":           {categories(3, 4), []float32{1, gap, 0, 0, 1, gap, gap, gap, gap}, 1e-4},
		"too many to list": {categories(3, 5, 5, 6), slices.Concat([]float32{gap, 0, 1, 0, 0}, unknown(16)), 0.04},
		"the class":        {withReals(), []float32{gap, gap, gap, 0.7, 0.4}, 1e-4},
		"a number":         {withReals(), []float32{0, 1, 0, gap, 0.4}, 0.04},
		"both":             {withReals(), []float32{gap, gap, gap, 0.7, gap}, 0.04},
	} {
		want, x := takeCensus(c.m, c.row), matrix.Row(c.row)
		within(t, name+": free energy", c.m.FreeEnergy(x)[0], -math.Log(total(want.weights)), 3*c.tolerance)
		filled, drawn := c.m.Fill(x), c.m.DrawGaps(repeated(c.row, 4000), 1).ColumnMeans()
		for i := range c.row {
			within(t, name+": fill", filled.Data[i], want.mean(i), c.tolerance)
			within(t, name+": the mean of draws", drawn[i], want.mean(i), 0.035)
		}
		hidden := c.m.Hidden(matrix.FromRows(want.rows))
		for j, got := range c.m.Hidden(x).Data {
			within(t, name+": hidden", got, census{slices.Collect(slices.Chunk(hidden.Data, hidden.Cols)), want.weights}.mean(j), c.tolerance)
		}
		if among := c.m.Fill(matrix.Stack(matrix.Row(unknown(x.Cols)), x)); !slices.Equal(among.Row(1), filled.Data) {
			t.Errorf("%s: the row is filled as %v alone, and as %v after another", name, filled.Data, among.Row(1))
		}
	}
}

func TestTheEngineIsContrastForCategoriesToo(t *testing.T) {
	truth := categories(3, 4, 70, 21, 40)
	x := samples(truth, 23)
	for _, cfg := range []Config{{}, {Chains: 7, Steps: 2}} {
		cfg.Hidden, cfg.Epochs = 140, 2
		cfg = ok(cfg.WithDefaults())
		trainer, readable := oneBatchAStep(ok(NewMixed(x, truth.Groups, cfg)), x, cfg), ok(NewMixed(x, truth.Groups, cfg))
		var chains *matrix.Matrix
		if cfg.Chains > 0 {
			chains = matrix.New(cfg.Chains, cfg.Hidden)
		}
		for update := range trainer.Steps() {
			rows, key := trainer.engine.Batch(update, 0)
			readable.Contrast(x.Take(rows), chains, cfg.Steps, float32(cfg.Rate), matrix.NewRandom(uint64(key)))
		}
		want := parameters(readable)
		for i, got := range parameters(finish(t, trainer, 0)) {
			within(t, "parameter", *got, float64(*want[i]), 5e-6)
		}
	}
}

// withGaps hides about three cells in ten, with a category's units together.
func withGaps(x *matrix.Matrix, layer visible.Layer) *matrix.Matrix {
	u, holed := matrix.NewRandom(5).Uniform(x.Rows, x.Cols), x.Clone()
	for r := range x.Rows {
		for _, g := range layer {
			for i := g.From; i < g.To; i++ {
				if g.Kind == visible.Softmax && u.At(r, g.From) < 0.3 || g.Kind != visible.Softmax && u.At(r, i) < 0.3 {
					holed.Set(r, i, gap)
				}
			}
		}
	}
	return holed
}

func tableSettings(epochs int) Config {
	cfg := TableConfig(1)
	cfg.Hidden, cfg.Epochs, cfg.Rate = 8, epochs, 0.2
	return cfg
}

// withModes doubles the weights, and sets the biases so that each hidden unit is on about half the time.
func withModes(m *RBM) *RBM {
	m.W = m.W.Scaled(2)
	m.B = matrix.Row(m.W.ColumnSums()).Scaled(-0.5).Data
	means := m.Layer().Means(matrix.New(1, m.W.Cols))
	m.C = matrix.MulT(means, m.W).Scaled(-1).Data
	return m
}

func TestTrainingWithGapsFindsTheTrueModel(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long under the race detector")
	}
	for name, truth := range map[string]*RBM{"categories": categories(3, 4), "with reals": withReals()} {
		truth = withModes(truth)
		all := samples(truth, 8000)
		x, test := withGaps(all.Slice(0, 4000), truth.Groups), all.Slice(4000, 8000)
		score := func(m *RBM) float64 { return stat.Mean(ok(m.LogLikelihood(test, ok(m.ExactLogZ(t.Context())))), nil) }
		cfg := tableSettings(100)
		m := finish(t, ok(NewLevelTrainer(ok(NewMixed(x, truth.Groups, cfg)), x, Level{}, cfg)), 0)
		if room := score(truth) - score(m.Plain()); room < 0.1 || score(truth)-score(m) > room/5 {
			t.Errorf("%s: %.3f nats, where the baseline has %.3f and the truth %.3f", name, score(m), score(m.Plain()), score(truth))
		}
	}
}

func TestATablesModelResumesAndIsSavedToTheBit(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	layer, cfg := withReals().Groups, tableSettings(4)
	x := withGaps(samples(withReals(), 250), layer)
	begin := func() Trainer { return ok(NewLevelTrainer(ok(NewMixed(x, layer, cfg)), x, Level{}, cfg)) }
	first, second := begin(), begin()
	ok(0, first.Step(0))
	for i, state := range first.State() {
		copy(second.State()[i], state)
	}
	want := finish(t, first, 1)
	runtime.GOMAXPROCS(1)
	path := filepath.Join(t.TempDir(), "m.safetensors")
	ok(0, finish(t, second, 1).Save(path))
	if got := ok(Load(path)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// At the optimum of the likelihood with weight decay, the biases give the model the means of the data.
func TestDecayLeavesTheMeansOfACentredModelRight(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long under the race detector")
	}
	truth := smallModel(3, 10, 3, 1.5)
	x, cfg := samples(truth, 2000), tableSettings(150)
	cfg.Hidden, cfg.Decay, cfg.Units = 60, 0.03, Binary
	m := ok(Train(x, cfg))
	all := census{rows: slices.Collect(slices.Chunk(everyState(10).Data, 10))}
	for _, f := range m.FreeEnergy(everyState(10)) {
		all.weights = append(all.weights, math.Exp(-f))
	}
	for i, mean := range x.ColumnMeans() {
		within(t, "the mean of a unit", mean, all.mean(i), 0.01)
	}
}
