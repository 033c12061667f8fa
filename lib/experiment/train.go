package experiment

import (
	"errors"
	"fmt"

	"github.com/boltzlab/boltzlab/lib/progress"
)

// A Learner is work in short steps. Step t draws its random numbers from t, as with matrix.NewRandom(seed, t).
//
// To be watched (see [Training]) it also needs these methods:
//
//	Epochs() int                   // the steps divide evenly into so many epochs
//	Loss(set *dataset.Set) float64 // lower is better
type Learner interface {
	Steps() int
	Step(t int) error
	// State returns the learner's own memory: parameters, optimiser, chains.
	// With the number of the next step, it decides all that follows.
	State() [][]float32
}

// Train takes a learner through its steps, with a progress bar, and leaves it trained. If it is interrupted, the
// same call resumes from a checkpoint; once it has finished, the same call fills the learner's State from the cache.
// The curve is empty unless the Lab watches: see [Lab.With].
//
// "The same" means the same name, the same values in the learner's fields, and the same code. So keep the data and
// every setting in fields, and tag scratch space `cache:"-"`. In a notebook the code is read from the cell: an edit to
// anything that the learner calls trains it again. In a program, give the learner a method
//
//	Version() string
//
// and change its answer whenever you change the code. A learner that cannot be told from another in this way,
// such as one that reads a global variable, is trained at every call, with a notice that says why.
func (l *Lab) Train(name string, learner Learner) (progress.Curve, error) {
	if learner == nil {
		return progress.Curve{}, errors.New("there is no learner to train")
	}
	if l.training.From != nil || l.training.Keep != 0 {
		return progress.Curve{}, fmt.Errorf("%s: From is for RBM, Partitioned, DBN and CAE; give any other learner its starting weights itself", name)
	}
	if err := l.training.check(0); err != nil {
		return progress.Curve{}, fmt.Errorf("%s: %w", name, err)
	}
	return l.run.Train(l.training.watch(nil), name, learner)
}
