package dbm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/memory"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// Config holds the settings of joint training. A field left at zero takes the default in brackets.
type Config struct {
	Hidden int     // units of the top layer [1000]
	Epochs int     // passes over the data [6]
	Batch  int     // examples in one update, and persistent chains [100]
	Rate   float64 // constant for half the run, then down to zero [0.02]
	Steps  int     // Gibbs steps in one update [5]
	Decay  float64 // λ in ΔW = α·(gradient − λ·W) [none]
	Seed   uint64
}

// WithDefaults returns the settings that training would use, or says which one is not valid.
func (c Config) WithDefaults() (Config, error) {
	c.Hidden, c.Epochs, c.Batch = cmp.Or(c.Hidden, 1000), cmp.Or(c.Epochs, 6), cmp.Or(c.Batch, 100)
	c.Rate, c.Steps = cmp.Or(c.Rate, 0.02), cmp.Or(c.Steps, 5)
	_, err := rbm.Config{Hidden: c.Hidden, Epochs: c.Epochs, Batch: c.Batch, Rate: c.Rate, Steps: c.Steps, Decay: c.Decay}.WithDefaults()
	return c, err
}

// Above returns a DBM that is the binary RBM first under a top layer with small random weights. It is nearly
// the same distribution, so joint training starts from a good model: from random weights it learns little.
func Above(first *rbm.RBM, hidden int, seed uint64) (*DBM, error) {
	if first.Units != rbm.Binary {
		return nil, errors.New("a DBM has binary units, and this RBM's are Gaussian: train it with binary ones")
	}
	if hidden < 1 {
		return nil, fmt.Errorf("the top layer has %d units: give it at least 1", hidden)
	}
	if err := (memory.Layer{Visible: first.W.Rows, Hidden: hidden}).Check(); err != nil {
		return nil, err
	}
	const spread, bias = 0.01, -2 // sparse top units make a Gibbs step cheap
	m := &DBM{
		W1: first.W.Clone(), W2: matrix.NewRandom(seed).Normal(hidden, first.W.Rows).Scaled(spread),
		B: slices.Clone(first.B), C2: matrix.Fill(1, hidden, bias).Data, Origin: first.Origin,
	}
	m.C1 = matrix.Row(first.C).Minus(matrix.Mul(matrix.Row(m.C2).Sigmoid(), m.W2)).Data // the top's mean input cancels
	return m, nil
}

// A trainer raises the mean-field bound, in all layers at once.
type trainer struct {
	*descent.Batches
	m      *DBM
	x      *matrix.Matrix
	cfg    Config
	chains *matrix.Matrix    // rows of [x h²]
	means  [3]*matrix.Matrix // of x, h¹ and h² on the data, one row each
}

// NewTrainer prepares to go on from start, which stays as it is, and which decides the sizes.
// Grey values in x are drawn as 0 or 1 anew in every batch.
func NewTrainer(start *DBM, x *matrix.Matrix, cfg Config) (descent.Trainer[*DBM], error) {
	cfg.Hidden = start.W2.Rows
	cfg, err := cfg.WithDefaults()
	if err != nil {
		return nil, err
	}
	if _, err := start.bottom().NewChain(x.Slice(0, min(x.Rows, 1)), 0); err != nil {
		return nil, err
	}
	if low, high := slices.Min(x.Data), slices.Max(x.Data); !(low >= 0 && high <= 1) {
		return nil, fmt.Errorf("the data runs from %g to %g, and binary units take values from 0 to 1: scale it", low, high)
	}
	cfg.Batch = min(cfg.Batch, x.Rows)
	if err := (memory.Layer{Visible: x.Cols + cfg.Hidden, Hidden: start.W1.Rows, Batch: 3 * cfg.Batch}).Check(); err != nil {
		return nil, err
	}
	t := &trainer{Batches: descent.NewBatches(x.Rows, cfg.Batch, cfg.Epochs, cfg.Seed), m: start.clone(), x: x, cfg: cfg}
	r := matrix.NewRandom(cfg.Seed, -1)
	x0 := r.Bernoulli(x.Take(t.Rows(0)))
	μ1, μ2 := start.Infer(x0)
	t.chains, t.means = matrix.Join(x0, r.Bernoulli(μ2)), [3]*matrix.Matrix{mean(x), mean(μ1), mean(μ2)}
	return t, nil
}

// Step makes update s. As in an RBM, the gradient is a mean over the data minus the same mean over the model.
func (t *trainer) Step(s int) error {
	m, r := t.m, matrix.NewRandom(t.cfg.Seed, s)

	// The data's side is no longer exact, so mean field stands in for it.
	x0 := r.Bernoulli(t.x.Take(t.Rows(s)))
	μ1, μ2 := m.infer(x0, 2)

	// The model's side comes from persistent chains.
	folded := m.Folded()
	chain, err := folded.NewChain(t.chains, uint64(kernel.Key(t.cfg.Seed).At(s)))
	if err != nil {
		return err
	}
	for range t.cfg.Steps {
		chain.Next()
	}
	copy(t.chains.Data, chain.X().Data)
	x1, h2 := m.unfold(t.chains)

	t.ascend([3]*matrix.Matrix{x0, μ1, μ2}, [3]*matrix.Matrix{x1, folded.Hidden(t.chains), h2}, t.Rate(t.cfg.Rate, s))
	if largest := math.Max(float64(kernel.MaxAbs(m.W1.Data)), float64(kernel.MaxAbs(m.W2.Data))); !(largest <= 100) {
		return fmt.Errorf("%w at step %d: a weight reached %.3g; lower Rate from %g", descent.ErrDiverged, s, largest, t.cfg.Rate)
	}
	return nil
}

// ascend follows the centred gradient (Montavon and Müller 2012), given each layer's units under the data and
// under the model. A weight learns from the units' departures from their means, and the biases make up for it.
func (t *trainer) ascend(data, model [3]*matrix.Matrix, α float32) {
	const slide = 0.01
	biases := [3]*matrix.Matrix{matrix.Row(t.m.B), matrix.Row(t.m.C1), matrix.Row(t.m.C2)}
	for l, centre := range t.means {
		biases[l].Add(α, mean(data[l]).Minus(mean(model[l])))
		centre.Add(slide, mean(data[l]).Minus(centre))
		data[l], model[l] = data[l].Minus(centre), model[l].Minus(centre)
	}
	for l, w := range []*matrix.Matrix{t.m.W1, t.m.W2} {
		Δ := w.Scaled(-α * float32(t.cfg.Decay))
		Δ.AddOuter(+α/float32(data[l].Rows), data[l+1], data[l])
		Δ.AddOuter(-α/float32(model[l].Rows), model[l+1], model[l])
		w.Add(1, Δ)
		biases[l].Add(-1, matrix.Mul(t.means[l+1], Δ))
		biases[l+1].Add(-1, matrix.MulT(t.means[l], Δ))
	}
}

func mean(x *matrix.Matrix) *matrix.Matrix { return matrix.Row(x.ColumnMeans()) }

func (t *trainer) State() [][]float32 {
	m := t.m
	return [][]float32{m.W1.Data, m.W2.Data, m.B, m.C1, m.C2, t.chains.Data, t.means[0].Data, t.means[1].Data, t.means[2].Data}
}

// Loss returns 100 × the mean squared error of the reconstructions of set.
func (t *trainer) Loss(set *dataset.Set) float64 {
	d := t.m.reconstruct(set.X).Minus(set.X)
	return 100 * d.Times(d).Sum() / float64(len(d.Data))
}

// Model returns a copy of the model as it now stands.
func (t *trainer) Model() *DBM {
	m := t.m.clone()
	m.Origin = m.Origin.Then(&dataset.Set{X: t.x}, t.cfg, t.cfg.Seed)
	return m
}

func (m *DBM) clone() *DBM {
	return &DBM{m.W1.Clone(), m.W2.Clone(), slices.Clone(m.B), slices.Clone(m.C1), slices.Clone(m.C2), m.Origin}
}
