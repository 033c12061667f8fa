package sampling

import (
	"cmp"
	"fmt"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/classify"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A Model is a CAE or a DBN, so that the two kinds can stand in one list. Set one of the two.
// It is a [Representation], and a [Sampler] of the model's usual chain.
type Model struct {
	CAE   *cae.CAE
	DBN   *dbn.DBN
	Noise float64 // of a CAE's chain; 0 means the model's own
}

type stack = interface {
	Representation
	classify.Stack
	Depth() int
}

// Stack returns the model itself.
func (m Model) Stack() stack { return lo.Ternary[stack](m.CAE != nil, m.CAE, m.DBN) }

// Depth is the number of layers.
func (m Model) Depth() int { return m.Stack().Depth() }

// Encode returns the top layer's code for each row of pixels.
func (m Model) Encode(x *matrix.Matrix) *matrix.Matrix { return m.Stack().Encode(x) }

// Decode returns the pixels for each row of codes.
func (m Model) Decode(h *matrix.Matrix) *matrix.Matrix { return m.Stack().Decode(h) }

// Start starts one chain at each row of x.
func (m Model) Start(x *matrix.Matrix, seed uint64) (Chain, error) { return m.Sampler().Start(x, seed) }

// Sampler returns the usual chain of the model: [Jacobian] for a CAE, and [Gibbs] for a DBN.
func (m Model) Sampler() Sampler {
	return lo.Ternary[Sampler](m.CAE != nil, Jacobian{m.CAE, m.Noise}, Gibbs{Model: m.DBN})
}

// Head returns the model's lowest layers.
func (m Model) Head(depth int) Model {
	if m.CAE != nil {
		return Model{CAE: m.CAE.Head(depth)}
	}
	return Model{DBN: m.DBN.Head(depth)}
}

// Layers returns the model at each depth, for a classifier that is to see them all.
func (m Model) Layers() []classify.Encoder {
	return lo.Times(m.Depth(), func(i int) classify.Encoder { return m.Head(i + 1).Stack() })
}

// Heated returns a chain that moves faster and strays further, for a heat above 1.
// A CAE's noise is multiplied by the heat. For a DBN, see [dbn.DBN.Heated].
func (m Model) Heated(heat float64, examples *matrix.Matrix) Sampler {
	switch {
	case !(heat > 0):
		panic(fmt.Sprintf("a chain's heat is %g: give a number above 0, such as 1 for the usual chain", heat))
	case heat == 1:
		return m
	case m.CAE != nil:
		return Jacobian{m.CAE, heat * cmp.Or(m.Noise, m.CAE.Noise())}
	}
	return Gibbs{Model: m.DBN.Heated(heat, examples)}
}

// Rewired returns a control: in every layer the weights are dealt out to other inputs. It has the model's sizes
// and the same numbers, and has learnt nothing.
func (m Model) Rewired(seed uint64) Model {
	stored := m.Stack().Stored()
	for i, layer := range stored.Layers {
		stored.Layers[i].Weight = layer.Weight.Columns(dataset.Permutation(layer.Weight.Cols, 10*seed+uint64(i)))
	}
	if m.CAE != nil {
		return Model{CAE: lo.Must(cae.FromStored(stored))}
	}
	return Model{DBN: lo.Must(dbn.FromStored(stored))}
}
