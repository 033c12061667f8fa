package experiment

import (
	"errors"
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

// DBNAbove is [Lab.DBN] for a first layer that is already trained, such as the last stage of [Lab.Partitioned].
// It trains the given layers on top of first, which it leaves as it is.
func (l *Lab) DBNAbove(first *rbm.RBM, set *dataset.Set, layers ...rbm.Config) (*dbn.DBN, error) {
	if first == nil || empty(set) {
		return nil, errors.New("there is no first layer or no data to build on: train one with Lab.RBM or Lab.Partitioned")
	}
	if set.X.Cols != first.W.Cols {
		return nil, fmt.Errorf("the examples have %d values, but the first layer takes %d: use the data it was trained on", set.X.Cols, first.W.Cols)
	}
	layers, err := dbn.WithDefaults(append([]rbm.Config{{Hidden: first.W.Rows}}, layers...))
	if err != nil {
		return nil, err
	}
	m := &dbn.DBN{Layers: []*rbm.RBM{first}}
	origin := store.NewOrigin(set, nil, first.Origin.Seed)
	for i := 1; i < len(layers); i++ {
		title := fmt.Sprintf("DBN layer %d, %d×%d", i+1, layers[i-1].Hidden, layers[i].Hidden)
		layer, err := cached(l, title, []any{m, origin.DataHash, layers[i]}, func(key store.Key) (*rbm.RBM, error) {
			return l.trainAbove(title, key, m, set, layers[i])
		})
		if err != nil {
			return nil, err
		}
		layer.Origin = origin
		layer.Origin.Settings = store.NewOrigin(set.Head(0), struct {
			First string
			Above []rbm.Config
		}{first.Origin.Settings, slices.Clone(layers[1 : i+1])}, 0).Settings
		m.Layers = append(m.Layers, layer)
	}
	return m, nil
}
