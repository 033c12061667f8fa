package sampling

import (
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// Tempered is [Gibbs] with parallel tempering in the top RBM: see [dbn.TemperedChain].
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

// Stacked samples the lowest RBM of a network by stacked tempering: see [dbn.StackedChain].
type Stacked struct {
	Model *dbn.DBN
	Steps int // rounds of Gibbs steps and swaps between two frames; 0 means 1
}

// Start starts one chain at each row of x.
func (s Stacked) Start(x *matrix.Matrix, seed uint64) (Chain, error) {
	return s.Model.Stacked(x, s.Steps, seed)
}
