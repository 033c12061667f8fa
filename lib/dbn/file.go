package dbn

import (
	"fmt"

	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

// Stored returns the network as a file holds it, sharing its memory.
// The top layer's Origin stands for the whole stack.
func (m *DBN) Stored() *store.Model {
	s := &store.Model{Kind: "dbn"}
	for i, layer := range m.Layers {
		one := layer.Stored()
		s.Layers, s.Origin = append(s.Layers, one.Layers...), one.Origin
		if i == 0 {
			s.Mean, s.Scale, s.Whitening, s.Units, s.Baseline = one.Mean, one.Scale, one.Whitening, one.Units, one.Baseline
		}
	}
	return s
}

// FromStored is the reverse of Stored. It takes a single RBM as a network of depth 1.
func FromStored(s *store.Model) (*DBN, error) {
	if s.Kind != "dbn" && s.Kind != "rbm" {
		return nil, fmt.Errorf("it holds a model of kind %q, not a DBN or an RBM: load it with the package of that name", s.Kind)
	}
	m := &DBN{}
	for i := range s.Layers {
		one := &store.Model{Kind: "rbm", Layers: s.Layers[i : i+1], Origin: s.Origin}
		if i == 0 {
			one.Mean, one.Scale, one.Whitening, one.Units, one.Baseline = s.Mean, s.Scale, s.Whitening, s.Units, s.Baseline
		}
		layer, err := rbm.FromStored(one)
		if err != nil {
			return nil, err
		}
		m.Layers = append(m.Layers, layer)
	}
	return m, nil
}

// Save writes the network to a safetensors file.
func (m *DBN) Save(path string) error {
	if err := m.check(); err != nil {
		return err
	}
	return store.SaveModel(path, m.Stored())
}

// Load reads a file that Save, `boltzlab train dbn` or `boltzlab train rbm` wrote.
func Load(path string) (*DBN, error) { return store.LoadAs(path, FromStored) }
