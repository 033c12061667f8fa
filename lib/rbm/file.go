package rbm

import (
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/store"
)

// Stored returns the model as a file holds it, sharing its memory.
func (m *RBM) Stored() *store.Model {
	s := &store.Model{Kind: "rbm", Mean: m.Mean, Scale: m.Scale, Whitening: m.Whitening, Units: m.Groups, Baseline: m.Baseline, Origin: m.Origin}
	s.Layers = []store.Layer{{Weight: m.W, VisibleBias: m.B, HiddenBias: m.C, Curve: m.Curve}}
	if m.Units == Gaussian && m.Mean == nil && m.Whitening == nil { // in a file, a scaling or a whitening is what marks Gaussian units
		s.Mean, s.Scale = make([]float32, len(m.B)), slices.Repeat([]float32{1}, len(m.B))
	}
	return s
}

// FromStored is the reverse of Stored.
func FromStored(s *store.Model) (*RBM, error) {
	if s.Kind != "rbm" || len(s.Layers) != 1 {
		return nil, fmt.Errorf("it holds a %s of %d layers, not an RBM: load it with the package of that name", s.Kind, len(s.Layers))
	}
	l := s.Layers[0]
	m := &RBM{W: l.Weight, B: l.VisibleBias, C: l.HiddenBias, Mean: s.Mean, Scale: s.Scale, Whitening: s.Whitening, Groups: s.Units, Baseline: s.Baseline, Curve: l.Curve, Origin: s.Origin}
	if s.Units != nil {
		m.Units = Mixed
	} else if s.Mean != nil || s.Whitening != nil {
		m.Units = Gaussian
	}
	return m, nil
}

// Save writes the model to a safetensors file.
func (m *RBM) Save(path string) error { return store.SaveModel(path, m.Stored()) }

// Load reads a file that Save or `boltzlab train rbm` wrote.
func Load(path string) (*RBM, error) { return store.LoadAs(path, FromStored) }
