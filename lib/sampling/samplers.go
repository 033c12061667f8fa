package sampling

import (
	"cmp"
	"math"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/dbm"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

// Gibbs samples in the top RBM of a deep belief network: see [dbn.Chain].
// Model.Head(depth) samples lower down.
type Gibbs struct {
	Model *dbn.DBN
	Steps int // Gibbs steps between two frames; 0 means 1
}

// Start starts one chain at each row of x.
func (s Gibbs) Start(x *matrix.Matrix, seed uint64) (Chain, error) {
	return s.Model.Gibbs(x, s.Steps, seed)
}

// Joint is Gibbs sampling in all layers of a deep Boltzmann machine: see [dbm.Chain].
type Joint struct {
	Model *dbm.DBM
	Steps int // Gibbs steps between two frames; 0 means 1
}

// Start starts one chain at each row of x.
func (s Joint) Start(x *matrix.Matrix, seed uint64) (Chain, error) {
	return s.Model.Gibbs(x, s.Steps, seed)
}

// Jacobian samples from a contractive auto-encoder, with noise at its top layer:
// see [cae.Chain]. Model.Head(depth) samples lower down.
type Jacobian struct {
	Model *cae.CAE
	Noise float64 // 0 means the model's own, which was found on its training data
}

// Start starts one chain at each row of x.
func (s Jacobian) Start(x *matrix.Matrix, seed uint64) (Chain, error) {
	return s.Model.Walk(x, s.Noise, seed)
}

// Tempered is [Gibbs] with parallel tempering in the top RBM: see [dbn.DBN.Tempered].
// A frame costs Steps Gibbs steps for each β of the ladder.
type Tempered struct {
	Model  *dbn.DBN
	Ladder rbm.Ladder
	Steps  int // rounds of swaps and Gibbs steps between two frames; 0 means 1
}

// Start starts one chain at each row of x.
func (s Tempered) Start(x *matrix.Matrix, seed uint64) (Chain, error) {
	return s.Model.Tempered(x, s.Ladder, s.Steps, seed)
}

// Stacked samples the lowest RBM of a network by stacked tempering: see [dbn.DBN.Stacked].
type Stacked struct {
	Model *dbn.DBN
	Steps int // rounds of Gibbs steps and swaps between two frames; 0 means 1
}

// Start starts one chain at each row of x.
func (s Stacked) Start(x *matrix.Matrix, seed uint64) (Chain, error) {
	return s.Model.Stacked(x, s.Steps, seed)
}

// Work counts the multiply-adds that one frame of one chain takes, as a textbook would, with dense products. Speeds
// are compared by this count, since the time of a run depends on whatever else the machine was doing.
// It is NaN for a sampler of your own, unless that has a method Work() float64.
func Work(sampler Sampler) float64 {
	weights := func(m interface{ Stored() *store.Model }) (top, all float64) {
		for _, layer := range m.Stored().Layers {
			top = float64(len(layer.Weight.Data))
			all += top
		}
		return top, all
	}
	switch s := sampler.(type) {
	case interface{ Work() float64 }:
		return s.Work()
	case Model:
		return Work(s.Sampler())
	case Gibbs: // up and down in the top RBM, and then once down through the others
		top, all := weights(s.Model)
		return 2*top*float64(max(s.Steps, 1)) + all - top
	case Tempered:
		return Work(Gibbs{s.Model, max(s.Steps, 1) * cmp.Or(len(s.Ladder.Betas), 10)})
	case Stacked: // a Gibbs step in every RBM, and as much again for the swaps
		_, all := weights(s.Model)
		return 4 * all * float64(max(s.Steps, 1))
	case Joint:
		_, all := weights(s.Model)
		return 2 * all * float64(max(s.Steps, 1))
	case Jacobian: // the encoder, Jᵀ, J and the decoder
		_, all := weights(s.Model)
		return 4 * all
	}
	return math.NaN()
}
