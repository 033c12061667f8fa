package cae

import (
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/store"
)

const kind = "cae"

// mnistHashes are those of MNIST's first 50,000 training images, and of all 60,000.
var mnistHashes = []string{
	"c323bbe66689595489df08ed4bfdef7be25a29e0215fce7338c3f979902ac157",
	"257f039238a0be158bad088c051a53908383fd47df03a7b1c229bb7bc968f160",
}

// Stored returns the stack as a file holds it, sharing its memory.
func (m *CAE) Stored() *store.Model {
	s := &store.Model{Kind: kind, Origin: m.Origin}
	for _, l := range m.Layers {
		s.Layers = append(s.Layers, store.Layer{Weight: l.W, VisibleBias: l.B, HiddenBias: l.C, Curve: l.CrossEntropy, Noise: l.Noise})
	}
	if m.Depth() > 0 {
		s.Whitening = m.Layers[0].Whitening
	}
	return s
}

// FromStored is the reverse of Stored.
func FromStored(s *store.Model) (*CAE, error) {
	if s.Kind != kind {
		return nil, fmt.Errorf("it holds a model of kind %q, not a CAE: load it with the package of that name", s.Kind)
	}
	if s.Mean != nil {
		return nil, fmt.Errorf("it holds a CAE with a scaling of %d inputs, but a CAE takes pixels as they are: remove the scaling", len(s.Mean))
	}
	m := &CAE{Origin: s.Origin}
	for _, l := range s.Layers {
		m.Layers = append(m.Layers, &Layer{W: l.Weight, B: l.VisibleBias, C: l.HiddenBias, CrossEntropy: l.Curve, Noise: l.Noise})
	}
	// Files of versions 1 and 2 hold no noise. For a model of MNIST, the one that was chosen by hand still holds.
	for i, l := range m.Layers {
		if l.Noise == 0 && i < 2 && s.Whitening == nil && slices.Contains(mnistHashes, s.DataHash) {
			l.Noise = DefaultNoise(i + 1)
		}
	}
	if m.Depth() > 0 {
		m.Layers[0].Whitening = s.Whitening
	}
	return m, nil
}

// Save writes the stack to a safetensors file.
func (m *CAE) Save(path string) error { return store.SaveModel(path, m.Stored()) }

// Load reads a file that Save or `boltzlab train cae` wrote.
func Load(path string) (*CAE, error) { return store.LoadAs(path, FromStored) }
