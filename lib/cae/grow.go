package cae

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
)

// Grow trains a stack greedily, one layer at a time. It returns a stack that keeps the lowest layers of m, and has
// one above them for each of the settings. train returns such a layer, trained on the codes that the stack below it
// gives to set. If m has a layer in that place, train gets it as start, to go on from.
func (m *CAE) Grow(set *dataset.Set, keep int, layers []Config, train func(below *CAE, start *Layer, cfg Config) (*Layer, error)) (*CAE, error) {
	layers, err := m.settingsAbove(keep, layers, set)
	if err != nil {
		return nil, err
	}
	grown := m.Head(keep)
	for i, cfg := range layers {
		depth := grown.Depth()
		cfg.Seed = uint64(kernel.Key(cfg.Seed).Layer(depth)) // layers that share a seed must not share their draws
		layer, err := train(&CAE{Layers: grown.Layers}, lo.NthOrEmpty(m.Layers, depth), cfg)
		if err != nil {
			return nil, fmt.Errorf("layer %d: %w", depth+1, err)
		}
		grown.Layers = append(grown.Layers, layer)
		grown.Origin = m.Origin.Then(set, map[string]any{"Keep": keep, "Layers": layers[:i+1]}, layers[0].Seed)
	}
	return grown, nil
}

// settingsAbove checks the settings of all the layers above the kept ones, before any is trained, and fills in their defaults.
func (m *CAE) settingsAbove(keep int, layers []Config, set *dataset.Set) (full []Config, err error) {
	if keep+len(layers) == 0 {
		return nil, errors.New("the CAE has no layers: give a cae.Config for each, or cae.PaperConfig(seed)")
	}
	inputs := set.X.Cols
	if keep > 0 {
		inputs = m.Layers[keep-1].W.Rows
	}
	for i, cfg := range layers {
		start := lo.NthOrEmpty(m.Layers, keep+i)
		if start != nil {
			cfg.Hidden = cmp.Or(cfg.Hidden, start.W.Rows)
		}
		switch cfg, err = cfg.WithDefaults(); {
		case err != nil:
		case start != nil && cfg.Hidden != start.W.Rows:
			err = fmt.Errorf("the settings ask for %d hidden units, but the model to go on from has %d: ask for those, or for none", cfg.Hidden, start.W.Rows)
		case keep+i > 0 && cfg.Whiten.Components > 0:
			err = errors.New("only the first layer can be whitened: leave Whiten out")
		default:
			err = cfg.fits(set.Len(), inputs)
		}
		if err != nil {
			return nil, fmt.Errorf("layer %d: %w", keep+i+1, err)
		}
		full, inputs = append(full, cfg), cfg.Hidden
	}
	return full, nil
}
