// Package contractive is the engine that trains and applies contractive auto-encoders, on all cores and with no
// allocation. The gradient itself is in lib/cae/gradient.go, and the engine is tested against that.
package contractive

import (
	"fmt"
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/pieces"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Trainer trains one layer with Adam.
type Trainer struct {
	*descent.Batches
	W, B, C                   *pieces.Param
	CrossEntropy, Sensitivity pieces.Curve

	data, weights *matrix.Matrix
	rate, lambda  float64
	linear        bool

	// Tied weights get a gradient from the encoder, δaᵀx, and one from the
	// decoder, hᵀδz, where δa and δz are the loss's gradients at the inputs
	// of the two sigmoids. Stacking the factors makes that a single product.
	hidden  *matrix.Matrix // h above δa
	visible *matrix.Matrix // δz above x
	norms   []float32      // ‖Wⱼ‖²
	slopes  *matrix.Matrix // Σ sⱼ² over each piece of the batch
	losses  [pieces.Count]float64

	// The step in hand, and its parallel parts bound once so that a step
	// allocates nothing.
	t                                       int
	rows                                    []int
	load, encode, decode, backward, descend func(piece int)
}

// NewTrainer prepares to change w, b and c in place. A linear decoder has no sigmoid, and a squared error.
func NewTrainer(w *matrix.Matrix, b, c []float32, x *matrix.Matrix, linear bool, batches *descent.Batches, rate, lambda float64) *Trainer {
	size := len(batches.Rows(0))
	tr := &Trainer{
		Batches: batches, W: pieces.NewParam(w.Data), B: pieces.NewParam(b), C: pieces.NewParam(c),
		CrossEntropy: pieces.NewCurve(batches.Epochs()), Sensitivity: pieces.NewCurve(batches.Epochs()),
		data: x, weights: w, rate: rate, lambda: lambda, linear: linear,
		hidden: matrix.New(2*size, w.Rows), visible: matrix.New(2*size, w.Cols),
		norms: make([]float32, w.Rows), slopes: matrix.New(pieces.Count, w.Rows),
	}
	tr.load, tr.encode, tr.decode = tr.loadPiece, tr.encodePiece, tr.decodePiece
	tr.backward, tr.descend = tr.backwardPiece, tr.descendPiece
	return tr
}

// State returns the live slices that, with a step number, fix the rest of the run.
func (tr *Trainer) State() [][]float32 {
	return slices.Concat(tr.W.State(), tr.B.State(), tr.C.State(), [][]float32{tr.CrossEntropy, tr.Sensitivity})
}

// Step learns from batch t, counted from 0. The gradients are sums over the
// batch, not means: Adam's step does not depend on their scale.
func (tr *Trainer) Step(t int) error {
	tr.t, tr.rows = t, tr.Rows(t)
	n, w := len(tr.rows), kernel.Of(*tr.weights)
	h, da := pieces.Band(tr.hidden, 0, n), pieces.Band(tr.hidden, n, 2*n)
	dz, x := pieces.Band(tr.visible, 0, n), pieces.Band(tr.visible, n, 2*n)

	kernel.Parallel(pieces.Count, tr.load)
	kernel.RoundedGemm(h, 1, x, w.T(), 0)
	kernel.Parallel(pieces.Count, tr.encode)
	kernel.RoundedGemm(dz, 1, h, w, 0)
	kernel.Parallel(pieces.Count, tr.decode)
	kernel.RoundedGemm(da, 1, dz, w.T(), 0)
	kernel.Parallel(pieces.Count, tr.backward)
	if err := tr.record(); err != nil {
		return err
	}

	kernel.ColumnSums(tr.B.Grad, dz)
	kernel.ColumnSums(tr.C.Grad, da)
	kernel.Parallel(pieces.Count, tr.descend)
	rate := tr.Rate(tr.rate, t)
	tr.B.Update(0, len(tr.B.Value), rate, t)
	tr.C.Update(0, len(tr.C.Value), rate, t)
	return nil
}

// loadPiece gathers its share of the batch and of the weights' norms.
func (tr *Trainer) loadPiece(piece int) {
	n := len(tr.rows)
	for i, end := pieces.Of(piece, n); i < end; i++ {
		copy(tr.visible.Row(n+i), tr.data.Row(tr.rows[i]))
	}
	for j, end := pieces.Of(piece, tr.weights.Rows); j < end; j++ {
		tr.norms[j] = kernel.Dot(tr.weights.Row(j), tr.weights.Row(j))
	}
}

// encodePiece turns W x into h.
func (tr *Trainer) encodePiece(piece int) {
	for i, end := pieces.Of(piece, len(tr.rows)); i < end; i++ {
		kernel.Axpy(tr.hidden.Row(i), 1, tr.C.Value)
		kernel.Sigmoid(tr.hidden.Row(i))
	}
}

// decodePiece turns Wᵀh into δz = r − x, and notes the cross-entropy.
func (tr *Trainer) decodePiece(piece int) {
	n, loss := len(tr.rows), 0.0
	for i, end := pieces.Of(piece, n); i < end; i++ {
		z, x := tr.visible.Row(i), tr.visible.Row(n+i)
		kernel.Axpy(z, 1, tr.B.Value)
		if tr.linear {
			kernel.Axpy(z, -1, x)
			loss += float64(kernel.Dot(z, z)) / 2
			continue
		}
		loss -= float64(kernel.Dot(x, z)) // the cross-entropy is log(1 + eᶻ) − x z
		loss += sigmoidWithSoftplus(z)
		kernel.Axpy(z, -1, x)
	}
	tr.losses[piece] = loss
}

// sigmoidWithSoftplus turns z into σ(z) and returns Σ log(1 + eᶻ). Each term
// is max(z, 0) − log max(σ, 1−σ). The second maximum is at least ½, so a long
// run of them can be multiplied safely and share one logarithm.
func sigmoidWithSoftplus(z []float32) float64 {
	sum := 0.0
	for run := range slices.Chunk(z, 1000) {
		for _, v := range run {
			sum += (float64(v) + math.Abs(float64(v))) / 2
		}
		kernel.Sigmoid(run)
		product := 1.0
		for _, r := range run {
			product *= 0.5 + math.Abs(float64(r)-0.5)
		}
		sum -= math.Log(product)
	}
	return sum
}

// backwardPiece turns W δz into δaⱼ = sⱼ (W δz)ⱼ + 2λ sⱼ² (1 − 2hⱼ) ‖Wⱼ‖².
func (tr *Trainer) backwardPiece(piece int) {
	n, twoLambda := len(tr.rows), float32(2*tr.lambda)
	slopes := tr.slopes.Row(piece)
	clear(slopes)
	for i, end := pieces.Of(piece, n); i < end; i++ {
		da, norms := tr.hidden.Row(n + i)[:len(slopes)], tr.norms[:len(slopes)]
		for j, h := range tr.hidden.Row(i)[:len(slopes)] {
			s := h * (1 - h)
			da[j] = s * (da[j] + twoLambda*s*(1-2*h)*norms[j])
			slopes[j] += s * s
		}
	}
}

// record gathers the pieces' sums into the first and adds the batch to the curve.
func (tr *Trainer) record() error {
	crossEntropy, slopes := tr.losses[0], tr.slopes.Row(0)
	for piece := 1; piece < pieces.Count; piece++ {
		crossEntropy += tr.losses[piece]
		kernel.Axpy(slopes, 1, tr.slopes.Row(piece))
	}
	jacobian := float64(kernel.Dot(slopes, tr.norms))
	if err := pieces.CheckLoss(crossEntropy+jacobian, tr.t, tr.rate); err != nil {
		return fmt.Errorf("cae: %w", err)
	}
	epoch, last := tr.Epoch(tr.t)
	tr.CrossEntropy.Add(epoch, crossEntropy/float64(tr.data.Rows), last)
	tr.Sensitivity.Add(epoch, jacobian/float64(tr.data.Rows), last)
	return nil
}

// descendPiece updates its share of the rows of W, whose gradient has the penalty's direct term, 2λ sⱼ² Wⱼ, as well.
func (tr *Trainer) descendPiece(piece int) {
	n := 2 * len(tr.rows)
	tr.W.Descend(piece, pieces.Band(tr.hidden, 0, n), pieces.Band(tr.visible, 0, n), float32(2*tr.lambda), tr.slopes.Row(0), tr.Rate(tr.rate, tr.t), tr.t)
}
