package experiment

import (
	"errors"
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/memory"
)

// CAE trains a stack of contractive auto-encoders, lowest first, each on the codes of those below.
// Every layer is cached on its own, so a change to an upper layer does not retrain the lower ones.
// It then finds the noise of the chain at each depth, as [Lab.MatchNoise] does.
func (l *Lab) CAE(set *dataset.Set, layers ...cae.Config) (*cae.CAE, error) {
	if set == nil || set.X == nil {
		return nil, errors.New("there is no data to train the CAE on: this data set may lack the split that you asked for")
	}
	from, layers, err := startingCAE(l.training, set.X.Cols, layers)
	if err != nil {
		return nil, err
	}
	keep, sizes, work := l.training.Keep, []int{set.X.Cols}, make([]float64, len(layers))
	for i, cfg := range layers {
		if sizes = append(sizes, cfg.Hidden); i >= keep {
			work[i] = float64(sizes[i] * cfg.Hidden * cfg.Epochs)
			if err := (memory.Layer{Visible: sizes[i], Hidden: cfg.Hidden, Batch: min(cfg.Batch, set.Len()), Examples: set.Len()}).Check(); err != nil {
				return nil, fmt.Errorf("layer %d: %w", i+1, err) // before those below it are trained
			}
		}
	}
	whole := l.split("CAE "+dashed(sizes), work)
	defer whole.end()
	stack, data := from.Head(keep), l.input(set.X)
	for i := keep; i < len(layers); i++ {
		var start *cae.Layer
		if i < from.Depth() {
			start = from.Layers[i]
		}
		if i > 0 {
			data.below = &cae.CAE{Layers: stack.Layers}
		}
		cfg := layers[i]
		cfg.Seed = uint64(kernel.Key(cfg.Seed).Layer(i))
		layer, err := whole.part(i).trainCAELayer(fmt.Sprintf("CAE %s, layer %d", dashed(sizes[:i+2]), i+1), start, data, cfg)
		if err != nil {
			return nil, err
		}
		stack.Layers = append(stack.Layers, layer)
		stack.Origin = from.Origin.Then(set, struct{ Layers []cae.Config }{layers[keep : i+1]}, layers[keep].Seed)
		whole.advance(i, 1)
	}
	l.examine(whole.title, stack, set)
	return l.withNoises(stack, set)
}

// withNoises returns the stack with a noise for every depth that has none.
func (l *Lab) withNoises(stack *cae.CAE, set *dataset.Set) (_ *cae.CAE, err error) {
	stack = &cae.CAE{Layers: slices.Clone(stack.Layers), Origin: stack.Origin}
	for i, layer := range stack.Layers {
		if layer.Noise == 0 && set.Len() > 1 {
			stack.Layers[i] = new(*layer) // a kept layer belongs to the caller's model too
			if stack.Layers[i].Noise, err = l.MatchNoise(stack.Head(i+1), set); err != nil {
				return nil, err
			}
		}
	}
	return stack, nil
}

// startingCAE is startingDBN for auto-encoders.
func startingCAE(t *Training, visible int, layers []cae.Config) (*cae.CAE, []cae.Config, error) {
	stored, err := t.stack("cae", visible, len(layers))
	if err != nil {
		return nil, nil, err
	}
	from, ok := t.From.(*cae.CAE) // it has a curve that the stored form lacks
	if !ok {
		if from, err = cae.FromStored(stored); err != nil {
			return nil, nil, fmt.Errorf("cannot go on from that model: %w", err)
		}
	}
	if layers = append(make([]cae.Config, t.Keep), layers...); len(layers) == 0 {
		return nil, nil, errors.New("the CAE has no layers: give a cae.Config for each, or cae.PaperConfig(seed)")
	}
	for i := range layers {
		if i < from.Depth() {
			err = sameUnits(&layers[i].Hidden, from.Layers[i].W.Rows)
		}
		if i > 0 && layers[i].Whiten.Components > 0 {
			err = errors.New("only the first layer can be whitened: leave Whiten out")
		}
		if err == nil {
			layers[i], err = layers[i].WithDefaults()
		}
		if err != nil {
			return nil, nil, fmt.Errorf("layer %d: %w", i+1, err)
		}
	}
	return from, layers, nil
}

// trainCAELayer goes on from a layer, or for nil starts a new one.
func (l *Lab) trainCAELayer(title string, from *cae.Layer, data input, cfg cae.Config) (*cae.Layer, error) {
	start := func() (*cae.Trainer, error) {
		x, err := l.encode(data.below, data.x)
		switch {
		case err != nil:
			return nil, err
		case from == nil:
			return cae.NewTrainer(x, cfg)
		}
		return from.NewTrainer(x, cfg)
	}
	return fit(l.above(data.below), title, []any{from, data, cfg}, start, (*cae.Trainer).Layer)
}
