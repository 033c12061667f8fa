package experiment

import (
	"errors"
	"fmt"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/memory"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// DBN trains a deep belief network as [dbn.Train] does. Layers are cached one by one, so a change
// to an upper layer's settings does not retrain those below it.
func (l *Lab) DBN(set *dataset.Set, layers ...rbm.Config) (*dbn.DBN, error) {
	if empty(set) {
		return nil, errors.New("there is no data to train the DBN on: this data set may lack the split that you asked for")
	}
	from, layers, err := startingDBN(l.training, set.X.Cols, layers)
	if err != nil {
		return nil, err
	}
	keep, sizes, work := l.training.Keep, []int{set.X.Cols}, make([]float64, len(layers))
	for i, cfg := range layers {
		if sizes = append(sizes, cfg.Hidden); i >= keep {
			work[i] = float64(sizes[i]*cfg.Hidden) * float64(cfg.Epochs) * float64(2+cfg.Steps)
			if err := (memory.Layer{Visible: sizes[i], Hidden: cfg.Hidden, Batch: max(min(cfg.Batch, set.Len()), cfg.Chains), Examples: set.Len()}).Check(); err != nil {
				return nil, fmt.Errorf("layer %d: %w", i+1, err) // before those below it are trained
			}
		}
	}
	whole := l.split("DBN "+dashed(sizes), work)
	defer whole.end()
	m, data, before := from.Head(keep), l.input(set.X), from.Stored().Origin
	for i := keep; i < len(layers); i++ {
		var start *rbm.RBM
		if i < from.Depth() {
			start = from.Layers[i]
		}
		cfg, level := layers[i], rbm.Level{}
		cfg.Seed = uint64(kernel.Key(cfg.Seed).Layer(i))
		if level, err = level.Resolve(set.Len(), sizes[i], cfg.Hidden); err != nil {
			return nil, err
		}
		// The first layer is an RBM like any other, and shares its place in the cache.
		title, settings := levelTitle(sizes[0], cfg.Hidden, level), describe(cfg, []rbm.Level{level})
		if i > 0 {
			title, settings = fmt.Sprintf("DBN %s, layer %d", dashed(sizes[:i+2]), i+1), struct{ Layers []rbm.Config }{layers[keep : i+1]}
			data.below = m.Head(i)
		}
		stage, err := whole.part(i).trainLevel(title, start, data, cfg, level)
		if err != nil {
			return nil, err
		}
		stage.Model.Origin = before.Then(set, settings, layers[keep].Seed)
		m.Layers = append(m.Layers, stage.Model)
		whole.advance(i, 1)
	}
	l.examine(whole.title, m, set)
	return m, nil
}

// startingDBN returns the network to go on from, which may have no layers, and checked settings for every
// layer of the result, the kept ones included.
func startingDBN(t *Training, visible int, layers []rbm.Config) (*dbn.DBN, []rbm.Config, error) {
	stored, err := t.stack("dbn", visible, len(layers))
	if err != nil {
		return nil, nil, err
	}
	from, err := dbn.FromStored(stored)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot go on from that model: %w", err)
	}
	layers = append(make([]rbm.Config, t.Keep), layers...)
	for i, layer := range from.Layers {
		if err := fitTo(layer, &layers[i]); err != nil {
			return nil, nil, fmt.Errorf("layer %d: %w", i+1, err)
		}
	}
	layers, err = dbn.WithDefaults(layers)
	return from, layers, err
}
