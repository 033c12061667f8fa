package experiment

import (
	"errors"
	"fmt"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

// Ladder adapts a ladder, from β = 1 down to hottest, to the top RBM of a network. It runs chains from examples of
// set for five ever longer rounds, and after each lets [rbm.Ladder.Respaced] choose the number and places of the rungs.
func (l *Lab) Ladder(model *dbn.DBN, set *dataset.Set, hottest float64) (rbm.Ladder, error) {
	const title, chains, rounds = "Adapting the ladder", 8, 5
	if model == nil || empty(set) {
		return rbm.Ladder{}, errors.New("a ladder needs a model, and examples to start its chains from")
	}
	if !(hottest >= 0 && hottest < 1) {
		return rbm.Ladder{}, fmt.Errorf("the hottest β is %g: use a number from 0 to below 1", hottest)
	}
	data := evenRows(set.X, 500)
	return cached(l, title, []any{model, data, hottest}, func(store.Key) (rbm.Ladder, error) {
		defer l.progress.Progress(title, rounds, rounds)
		ladder := rbm.Ladder{Betas: rbm.EvenBetas(2+int(20*(1-hottest)), hottest), Data: data}
		for round := range rounds {
			l.progress.Progress(title, round, rounds)
			chain, err := model.Tempered(evenRows(data, chains), ladder, 1, uint64(round))
			for step := 0; err == nil && step < 16<<round; step++ {
				chain.Next()
				err = l.stopped(title)
			}
			if err != nil {
				return rbm.Ladder{}, err
			}
			ladder = ladder.Respaced(chain.SwapRates())
		}
		return ladder, nil
	})
}

// Tower stacks RBMs on bottom for stacked tempering. Unlike the layers of a DBN, each learns the hidden states that
// the one below takes on its own, and not on data, since swaps are accepted as far as those two distributions agree.
// The states come from chains that start at the examples and run for so many Gibbs steps.
//
// A layer whose Hidden is 0 starts as the mirror image of the one below, which accepts every swap and mixes no
// faster. Its training, with weight decay, then trades the one for the other.
func (l *Lab) Tower(bottom *rbm.RBM, set *dataset.Set, steps int, layers ...rbm.Config) (*dbn.DBN, error) {
	if bottom == nil || empty(set) || steps < 1 {
		return nil, fmt.Errorf("a tower needs an RBM, examples, and 1 or more Gibbs steps (it got %d)", steps)
	}
	tower, states := dbn.New(bottom), set.X
	for i, cfg := range layers {
		var err error
		if states, err = l.dream(tower.Layers[i], states, steps, cfg.Seed); err != nil {
			return nil, err
		}
		var how Training
		if cfg.Hidden == 0 && tower.Layers[i].Units == rbm.Binary {
			how.From = tower.Unroll().Layers[i+1]
		}
		layer, err := l.With(how).RBM(&dataset.Set{X: states}, cfg)
		if err != nil {
			return nil, fmt.Errorf("layer %d: %w", i+2, err)
		}
		tower.Layers = append(tower.Layers, layer)
	}
	return tower, nil
}

// dream returns the hidden states of chains that have run for so many steps from the rows of start.
func (l *Lab) dream(model *rbm.RBM, start *matrix.Matrix, steps int, seed uint64) (*matrix.Matrix, error) {
	const title, block = "Sampling hidden states", 100
	return cached(l, title, []any{model, start, steps, seed}, func(store.Key) (*matrix.Matrix, error) {
		defer l.progress.Progress(title, start.Rows, start.Rows)
		states := matrix.New(start.Rows, model.W.Rows)
		for from := 0; from < start.Rows; from += block {
			l.progress.Progress(title, from, start.Rows)
			chain, err := model.NewChain(start.Slice(from, min(from+block, start.Rows)), seed<<32+uint64(from))
			for step := 0; err == nil && step < steps; step++ {
				chain.Next()
				err = l.stopped(title)
			}
			if err != nil {
				return nil, err
			}
			copy(states.Data[from*states.Cols:], chain.H().Data)
		}
		return states, nil
	})
}
