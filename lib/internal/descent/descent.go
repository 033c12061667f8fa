// Package descent holds what the learners that follow a gradient share: the
// order of the batches, the rate's schedule, the starting weights and Adam.
package descent

import (
	"fmt"
	"math"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Batches deals out a fresh shuffle of the rows in each epoch. The batch of
// a step depends only on the step's number, so a run can resume anywhere.
type Batches struct {
	size, epochs int
	key          kernel.Key
	order        []int
	shuffled     int // the epoch that order belongs to
}

// NewBatches plans epochs passes over rows rows, size at a time.
func NewBatches(rows, size, epochs int, key kernel.Key) *Batches {
	return &Batches{size: min(size, rows), epochs: epochs, key: key, order: make([]int, rows), shuffled: -1}
}

// Size is the number of rows in a full batch.
func (b *Batches) Size() int { return b.size }

// PerEpoch is the number of steps in an epoch, a short last batch included.
func (b *Batches) PerEpoch() int { return (len(b.order) + b.size - 1) / b.size }

// Steps is the number of steps in the whole run.
func (b *Batches) Steps() int { return b.epochs * b.PerEpoch() }

// Epoch is the epoch, from 0, that step t falls in.
func (b *Batches) Epoch(t int) int { return t / b.PerEpoch() }

// Rows returns the rows of step t. The slice is valid until the next call.
func (b *Batches) Rows(t int) []int {
	if epoch := b.Epoch(t); epoch != b.shuffled {
		b.key.At(epoch).Perm(b.order)
		b.shuffled = epoch
	}
	from := t % b.PerEpoch() * b.size
	return b.order[from:min(from+b.size, len(b.order))]
}

// Rate is the learning rate at step t: peak for half the run, and then
// falling in a straight line towards zero.
func (b *Batches) Rate(peak float64, t int) float32 {
	return float32(peak * min(1, 2*(1-float64(t)/float64(b.Steps()))))
}

// Param is a slice of parameters with its gradient and Adam's two moments.
type Param struct {
	Value, Grad []float32
	m, v        []float32
}

// NewParam wraps value, which Update changes in place.
func NewParam(value []float32) *Param {
	n := len(value)
	return &Param{Value: value, Grad: make([]float32, n), m: make([]float32, n), v: make([]float32, n)}
}

// Update takes Adam's step number t, counted from 0, on elements from to to.
func (p *Param) Update(from, to int, rate float32, t int) {
	kernel.Adam(p.Value[from:to], p.Grad[from:to], p.m[from:to], p.v[from:to], rate, t)
}

// State returns the live slices that a checkpoint must hold.
func (p *Param) State() [][]float32 { return [][]float32{p.Value, p.m, p.v} }

// Glorot returns weights drawn uniformly from ±√(6/(rows+cols)), the start
// proposed by Glorot and Bengio (2010).
func Glorot(rows, cols int, key kernel.Key) *matrix.Matrix {
	w := matrix.New(rows, cols)
	key.Uniform(w.Data)
	limit := float32(math.Sqrt(6 / float64(rows+cols)))
	for i, u := range w.Data {
		w.Data[i] = (2*u - 1) * limit
	}
	return w
}

// Band returns rows from to to of m as an operand of the kernels.
func Band(m *matrix.Matrix, from, to int) kernel.Mat {
	return kernel.Of(matrix.Matrix{Rows: to - from, Cols: m.Cols, Data: m.Data[from*m.Cols : to*m.Cols]})
}

// Pieces is the number of parts that elementwise work is cut into for
// kernel.Parallel. It is fixed so that results do not depend on the cores.
const Pieces = 8

// Piece returns the bounds of part i of the range 0 to n.
func Piece(i, n int) (from, to int) { return i * n / Pieces, (i + 1) * n / Pieces }

// CheckLoss reports a run whose loss is no longer a number.
func CheckLoss(loss float64, step int, rate float64) error {
	if math.IsNaN(loss) || math.IsInf(loss, 0) {
		return fmt.Errorf("training diverged at step %d (the loss is %v): lower Rate from %g", step, loss, rate)
	}
	return nil
}
