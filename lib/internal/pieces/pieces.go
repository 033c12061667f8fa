// Package pieces holds what the engines that follow a gradient share: parameters whose
// update can be cut into pieces for several threads, and views for the kernels.
package pieces

import (
	"fmt"
	"math"

	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Param is a slice of parameters with its gradient and Adam's two moments.
type Param struct {
	Value, Grad []float32
	m, v        []float32
}

// NewParam wraps value, which Update changes in place.
func NewParam(value []float32) *Param {
	n := len(value)
	return &Param{Value: value, Grad: make([]float32, n), m: kernel.Zeros(n), v: kernel.Zeros(n)}
}

// Update takes Adam's step number t, counted from 0, on elements from to to.
func (p *Param) Update(from, to int, rate float32, t int) {
	kernel.Adam(p.Value[from:to], p.Grad[from:to], p.m[from:to], p.v[from:to], rate, t)
}

// Descend takes Adam's step for a piece of the rows of a matrix whose gradient is leftᵀ·right + shrink·diag(rows)·Value.
// It works a band at a time, and every band of a piece uses the first one's place in Grad, so the gradient
// never leaves the cache. rows may be nil.
func (p *Param) Descend(piece int, left, right kernel.Mat, shrink float32, rows []float32, rate float32, t int) {
	const bandRows = 66
	first, end := Of(piece, left.Cols)
	bands, n := (end-first+bandRows-1)/bandRows, right.Cols
	for band := range bands {
		from, to := first+band*(end-first)/bands, first+(band+1)*(end-first)/bands
		grad := kernel.Mat{Rows: to - from, Cols: n, Stride: n, Data: p.Grad[first*n:][:(to-from)*n]}
		kernel.RoundedGemm(grad, 1, left.Block(0, from, left.Rows, to-from).T(), right, 0)
		for j := from; j < to && rows != nil; j++ {
			kernel.Axpy(grad.Row(j-from), shrink*rows[j], p.Value[j*n:][:n])
		}
		kernel.Adam(p.Value[from*n:to*n], grad.Data, p.m[from*n:to*n], p.v[from*n:to*n], rate, t)
	}
}

// State returns the live slices that a checkpoint must hold.
func (p *Param) State() [][]float32 { return [][]float32{p.Value, p.m, p.v} }

// Band returns rows from to to of m as an operand of the kernels.
func Band(m *matrix.Matrix, from, to int) kernel.Mat {
	return kernel.Of(matrix.Matrix{Rows: to - from, Cols: m.Cols, Data: m.Data[from*m.Cols : to*m.Cols]})
}

// Count is the number of pieces that elementwise work is cut into for
// kernel.Parallel. It is fixed so that results do not depend on the cores.
const Count = 8

// Of returns the bounds of piece i of the range 0 to n.
func Of(i, n int) (from, to int) { return i * n / Count, (i + 1) * n / Count }

// CheckLoss reports a run whose loss is no longer a number.
func CheckLoss(loss float64, step int, rate float64) error {
	if math.IsNaN(loss) || math.IsInf(loss, 0) {
		return fmt.Errorf("%w at step %d (the loss is %v): lower Rate from %g", descent.ErrDiverged, step, loss, rate)
	}
	return nil
}

// A Curve holds one number an epoch. All of it is a learner's state, so that it outlasts an interrupt.
type Curve []float32

// NewCurve has room for so many epochs, and for a count of the finished ones.
func NewCurve(epochs int) Curve { return make(Curve, epochs+1) }

// Add adds to an epoch's number, and notes whether that was its last step.
func (c Curve) Add(epoch int, value float64, last bool) {
	if c[epoch] += float32(value); last {
		c[len(c)-1] = float32(epoch + 1)
	}
}

// Finished returns a copy of the numbers of the finished epochs.
func (c Curve) Finished() []float32 { return append([]float32(nil), c[:int(c[len(c)-1])]...) }

// Logits replaces each p with log(p/(1 − p)), kept finite: the biases of units that are on with those probabilities.
func Logits(means []float32) []float32 {
	for i, p := range means {
		p := min(max(float64(p), 0.001), 0.999)
		means[i] = float32(math.Log(p / (1 - p)))
	}
	return means
}
