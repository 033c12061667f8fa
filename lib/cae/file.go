package cae

import (
	"fmt"

	"github.com/boltzlab/boltzlab/lib/store"
)

const kind = "cae"

// Origin says how a model was made.
type Origin = store.Origin

// Stored returns the stack as a file holds it, sharing its memory.
func (m *CAE) Stored() *store.Model {
	s := &store.Model{Kind: kind, Origin: m.Origin}
	for _, l := range m.Layers {
		s.Layers = append(s.Layers, store.Layer{Weight: l.W, VisibleBias: l.B, HiddenBias: l.C, Curve: l.CrossEntropy})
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
		m.Layers = append(m.Layers, &Layer{W: l.Weight, B: l.VisibleBias, C: l.HiddenBias, CrossEntropy: l.Curve})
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
