package experiment

import (
	"errors"
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/store"
)

// CAE trains a stack of contractive auto-encoders, lowest first, each on the codes of those below.
// Every layer is cached on its own, so a change to an upper layer does not retrain the lower ones.
func (l *Lab) CAE(set *dataset.Set, layers ...cae.Config) (*cae.CAE, error) {
	if set == nil || set.X == nil {
		return nil, errors.New("there is no data to train the CAE on: this data set may lack the split that you asked for")
	}
	if len(layers) == 0 {
		return nil, errors.New("the CAE has no layers: give a cae.Config for each, or cae.PaperConfig(seed)")
	}
	layers = slices.Clone(layers)
	sizes, work := []int{set.X.Cols}, make([]float64, len(layers))
	for i := range layers {
		var err error
		if layers[i], err = layers[i].WithDefaults(); err != nil {
			return nil, fmt.Errorf("layer %d: %w", i+1, err)
		}
		sizes = append(sizes, layers[i].Hidden)
		work[i] = float64(sizes[i] * sizes[i+1] * layers[i].Epochs)
	}
	stack := &cae.CAE{Origin: store.NewOrigin(set, struct{ Layers []cae.Config }{layers}, layers[0].Seed)}
	whole := l.split("CAE "+dashed(sizes), work)
	defer whole.end()
	for i, cfg := range layers {
		lab, title := whole.part(i), fmt.Sprintf("CAE %s, layer %d", dashed(sizes[:i+2]), i+1)
		layer, err := cached(lab, title, []any{stack.Origin.DataHash, layers[:i+1]}, func(key store.Key) (*cae.Layer, error) {
			input := set.X
			if i > 0 {
				input = stack.Encode(input)
			}
			trainer, err := cae.NewTrainer(input, cfg)
			if err != nil {
				return nil, err
			}
			err = lab.train(title, key, trainer)
			return trainer.Layer(), err
		})
		if err != nil {
			return nil, err
		}
		stack.Layers = append(stack.Layers, layer)
		whole.advance(i, 1)
	}
	return stack, nil
}

// dashed writes layer sizes as 784-1000-1000.
func dashed(sizes []int) string {
	text := fmt.Sprint(sizes[0])
	for _, size := range sizes[1:] {
		text += fmt.Sprint("-", size)
	}
	return text
}
