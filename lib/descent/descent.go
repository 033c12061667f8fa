// Package descent holds what a learner that follows a gradient needs besides its gradient:
// the order of the batches, starting weights, and Adam.
//
// A type that embeds [*Batches] and [*Adam] has all the methods of a learner but Step.
package descent

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// ErrDiverged is in the error of any training whose parameters or loss have run away. Test for it with errors.Is.
var ErrDiverged = errors.New("training diverged")

// A Trainer is the library's form of a long computation, in steps that are short enough to stop after.
// Call Step(0) … Step(Steps()−1) and then Model, or let package experiment do so, with a progress bar and a cache.
type Trainer[M any] interface {
	Steps() int
	Step(t int) error
	// State returns the live memory which, with the number of the next step, decides all that follows.
	// Copying saved values into it resumes a run.
	State() [][]float32
	// Model returns a copy of the result as it now stands.
	Model() M
}

// Batches deals out a fresh shuffle of the rows in each epoch. The batch of
// a step depends only on the step's number, so a run can resume anywhere.
type Batches struct {
	rows, size, epochs int
	key                kernel.Key

	order    []int `cache:"-"`
	shuffled int   `cache:"-"` // the epoch that order belongs to
}

// NewBatches plans so many passes over the rows, size at a time. It panics unless all three are positive.
func NewBatches(rows, size, epochs int, seed uint64) *Batches {
	if min(rows, size, epochs) < 1 {
		panic(fmt.Sprintf("cannot deal %d rows in batches of %d for %d epochs: each must be at least 1", rows, size, epochs))
	}
	return &Batches{rows: rows, size: min(size, rows), epochs: epochs, key: kernel.Key(seed), order: make([]int, rows), shuffled: -1}
}

// perEpoch counts a short last batch too.
func (b *Batches) perEpoch() int { return (b.rows + b.size - 1) / b.size }

// Epochs is the number of passes over the rows.
func (b *Batches) Epochs() int { return b.epochs }

// Steps is the number of batches in the whole run.
func (b *Batches) Steps() int { return b.epochs * b.perEpoch() }

// Epoch returns the epoch, from 0, that step t falls in, and whether t is its last step.
func (b *Batches) Epoch(t int) (epoch int, last bool) {
	return t / b.perEpoch(), (t+1)%b.perEpoch() == 0
}

// Rows returns the rows of step t. The slice is valid until the next call.
func (b *Batches) Rows(t int) []int {
	if epoch, _ := b.Epoch(t); epoch != b.shuffled {
		b.key.At(epoch).Perm(b.order)
		b.shuffled = epoch
	}
	from := t % b.perEpoch() * b.size
	return b.order[from:min(from+b.size, b.rows)]
}

// Rate is a learning rate for step t: the peak for half the run, and then falling in a straight line towards zero.
func (b *Batches) Rate(peak float64, t int) float32 {
	return float32(peak * min(1, 2*(1-float64(t)/float64(b.Steps()))))
}

// EpochsFor returns the number of epochs in which so many rows, a batch at a time, give at least so many updates.
// What a model learns follows the updates, so a small data set needs more epochs.
func EpochsFor(updates, rows, batch int) int {
	perEpoch := max(1, (rows+batch-1)/batch)
	return (updates + perEpoch - 1) / perEpoch
}

// Glorot returns weights drawn uniformly from ±√(6/(rows+cols)), the start proposed by Glorot and Bengio (2010).
func Glorot(rows, cols int, seed uint64) *matrix.Matrix {
	w := matrix.New(rows, cols)
	kernel.Key(seed).Uniform(w.Data)
	limit := float32(math.Sqrt(6 / float64(rows+cols)))
	for i, u := range w.Data {
		w.Data[i] = (2*u - 1) * limit
	}
	return w
}

// Adam moves each parameter θ by the running mean m of its gradient over the root of the running mean v of
// its square (Kingma and Ba 2015, with their β₁ = 0.9, β₂ = 0.999 and ε = 10⁻⁸, and both means unbiased):
//
//	θ ← θ − rate · m/(√v + ε).
//
// So a step does not depend on the gradient's scale, and a sum over a batch serves as well as a mean.
type Adam struct{ parameters, m, v [][]float32 }

// NewAdam takes the slices that Descend will change in place.
func NewAdam(parameters ...[]float32) *Adam {
	a := &Adam{parameters: parameters}
	for _, p := range parameters {
		a.m, a.v = append(a.m, make([]float32, len(p))), append(a.v, make([]float32, len(p)))
	}
	return a
}

// Descend takes step t, counted from 0. The gradients come in the order of the parameters.
func (a *Adam) Descend(t int, rate float32, gradients ...[]float32) {
	if len(gradients) != len(a.parameters) {
		panic(fmt.Sprintf("%d gradients were given for %d parameters", len(gradients), len(a.parameters)))
	}
	for i, p := range a.parameters {
		kernel.Adam(p, gradients[i], a.m[i], a.v[i], rate, t)
	}
}

// State returns the parameters and both running means: what a checkpoint must keep.
func (a *Adam) State() [][]float32 { return slices.Concat(a.parameters, a.m, a.v) }
