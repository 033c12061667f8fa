package experiment

import (
	"errors"
	"fmt"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

// DBN trains a deep belief network greedily, lowest layer first: each RBM learns from the
// hidden probabilities of the one below. Layers are cached one by one, so a change to an
// upper layer's settings does not retrain those below it.
func (l *Lab) DBN(set *dataset.Set, layers ...rbm.Config) (*dbn.DBN, error) {
	if empty(set) {
		return nil, errors.New("there is no data to train the DBN on: this data set may lack the split that you asked for")
	}
	layers, err := dbn.WithDefaults(layers)
	if err != nil {
		return nil, err
	}
	sizes, work := []int{set.X.Cols}, make([]float64, len(layers))
	for i, cfg := range layers {
		sizes = append(sizes, cfg.Hidden)
		work[i] = float64(sizes[i]*cfg.Hidden) * float64(cfg.Epochs) * float64(2+cfg.Steps)
	}
	whole := l.split("DBN "+dashed(sizes), work)
	defer whole.end()
	first, err := whole.part(0).RBM(set, layers[0])
	if err != nil {
		return nil, err
	}
	m := &dbn.DBN{Layers: []*rbm.RBM{first}}
	for i := 1; i < len(layers); i++ {
		whole.advance(i-1, 1)
		lab, title := whole.part(i), fmt.Sprintf("DBN %s, layer %d", dashed(sizes[:i+2]), i+1)
		// The layers below stand for the data too: their Origin holds its hash.
		layer, err := cached(lab, title, []any{m, layers[i]}, func(key store.Key) (*rbm.RBM, error) {
			return lab.trainAbove(title, key, m, set, layers[i])
		})
		if err != nil {
			return nil, err
		}
		layer.Origin = first.Origin
		layer.Origin.Settings = store.NewOrigin(set.Head(0), struct{ Layers []rbm.Config }{layers[:i+1]}, 0).Settings
		m.Layers = append(m.Layers, layer)
	}
	return m, nil
}

func (l *Lab) trainAbove(title string, key store.Key, below *dbn.DBN, set *dataset.Set, cfg rbm.Config) (*rbm.RBM, error) {
	codes, err := l.encode(below, set.X)
	if err != nil {
		return nil, err
	}
	cfg.Seed = uint64(kernel.Key(cfg.Seed).At(below.Depth())) // layers that share a seed must not share their draws
	trainer, err := rbm.NewTrainer(codes, cfg)
	if err != nil {
		return nil, err
	}
	if err := l.train(title, key, trainer); err != nil {
		return nil, err
	}
	return trainer.Model(), nil
}
