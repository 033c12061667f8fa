package dbn

import (
	"fmt"

	"github.com/boltzlab/boltzlab/lib/internal/pieces"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/progress"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// Heated returns a network whose chain moves faster and strays further, for a heat above 1. Its top RBM keeps the
// share 1/heat of its energy, and takes the rest from independent units that are on as often as they are for the
// examples. Without those, a little heat blanks the pixels of a single layer. It panics if the top units are Gaussian.
func (m *DBN) Heated(heat float64, examples *matrix.Matrix) *DBN {
	below, top, β := m.Head(m.Depth()-1), *m.Layers[m.Depth()-1], float32(1/heat)
	if top.Units != rbm.Binary {
		panic("only an RBM with binary units can be heated, and this one's are Gaussian: put a second layer on it")
	}
	blend := func(bias []float32, states *matrix.Matrix) []float32 {
		return matrix.Row(bias).Scaled(β).Plus(matrix.Row(pieces.Logits(states.ColumnMeans())).Scaled(1 - β)).Data
	}
	v := below.Encode(examples)
	top.W, top.B, top.C = top.W.Scaled(β), blend(top.B, v), blend(top.C, top.Hidden(v))
	return New(append(below.Layers, &top)...)
}

// Tempered is [DBN.Gibbs] with parallel tempering in the top RBM. A step costs one Gibbs step for each replica;
// only the replica at β = 1 is sampled down. The ladder's Data are pixels at any depth.
func (m *DBN) Tempered(start *matrix.Matrix, ladder rbm.Ladder, steps int, seed uint64) (rbm.Tempering, error) {
	chain, err := m.Gibbs(start, steps, seed)
	if err != nil {
		return nil, err
	}
	if ladder.Data != nil {
		if err := m.checkStart(ladder.Data); err != nil {
			return nil, fmt.Errorf("the ladder's Data: %w", err)
		}
		ladder.Data = chain.below.Encode(ladder.Data)
	}
	top, err := m.Layers[m.Depth()-1].NewTempering(chain.below.Encode(start), ladder, seed)
	chain.top = top
	return temperedChain{top, chain}, err
}

type temperedChain struct {
	rbm.Tempering
	pixels *Chain
}

func (c temperedChain) Next() *matrix.Matrix { return c.pixels.Next() }
func (c temperedChain) X() *matrix.Matrix    { return c.pixels.X() }

// Ladder adapts a ladder for parallel tempering, from β = 1 down to hottest, to the top RBM. It runs chains from the
// examples for five ever longer rounds, and after each lets [rbm.Ladder.Respaced] choose the number and places of the rungs.
func (m *DBN) Ladder(examples *matrix.Matrix, hottest float64, tick progress.Tick) (rbm.Ladder, error) {
	const chains, rounds = 8, 5
	if !(hottest >= 0 && hottest < 1) {
		return rbm.Ladder{}, fmt.Errorf("the hottest β is %g: use a number from 0 to below 1", hottest)
	}
	ladder := rbm.Ladder{Betas: rbm.EvenBetas(2+int(20*(1-hottest)), hottest), Data: examples}
	for round := range rounds {
		chain, err := m.Tempered(examples.Evenly(chains), ladder, 1, uint64(round))
		for step := 0; err == nil && step < 16<<round; step++ {
			chain.Next()
			err = tick(round, rounds)
		}
		if err != nil {
			return rbm.Ladder{}, err
		}
		ladder = ladder.Respaced(chain.SwapRates())
	}
	return ladder, nil
}

// Tower stacks RBMs on bottom for stacked tempering. Unlike the layers of a DBN, each learns the hidden states that
// the one below takes on its own, and not on data, since swaps are accepted as far as those two distributions agree.
// The states come from chains that start at the examples and run for so many Gibbs steps.
//
// A layer whose Hidden is 0 starts as the mirror image of the one below, which accepts every swap and mixes no
// faster. Its training, with weight decay, then trades the one for the other.
// train returns an RBM of some states, going on from start unless that is nil.
func Tower(bottom *rbm.RBM, examples *matrix.Matrix, steps int, layers []rbm.Config, tick progress.Tick,
	train func(start *rbm.RBM, states *matrix.Matrix, cfg rbm.Config) (*rbm.RBM, error)) (tower *DBN, err error) {
	tower, states := New(bottom), examples
	for i, cfg := range layers {
		var start, layer *rbm.RBM
		if cfg.Hidden == 0 && tower.Layers[i].Units == rbm.Binary {
			start = upsideDown(tower.Layers[i])
		}
		if states, err = hiddenStates(tower.Layers[i], states, steps, cfg.Seed, tick); err == nil {
			layer, err = train(start, states, cfg)
		}
		if err != nil {
			return nil, fmt.Errorf("layer %d: %w", i+2, err)
		}
		tower.Layers = append(tower.Layers, layer)
	}
	return tower, nil
}

// hiddenStates returns those of chains that have run for so many steps from the rows of start.
func hiddenStates(m *rbm.RBM, start *matrix.Matrix, steps int, seed uint64, tick progress.Tick) (*matrix.Matrix, error) {
	const block = 100
	states := matrix.New(start.Rows, m.W.Rows)
	for from := 0; from < start.Rows; from += block {
		chain, err := m.NewChain(start.Slice(from, min(from+block, start.Rows)), seed<<32+uint64(from))
		for step := 0; err == nil && step < steps; step++ {
			chain.Next()
			err = tick(from, start.Rows)
		}
		if err != nil {
			return nil, err
		}
		copy(states.Data[from*states.Cols:], chain.H().Data)
	}
	return states, nil
}
