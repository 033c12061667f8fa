package cae

import (
	"fmt"
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/descent"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Trainer trains one layer with Adam. With h = f(x), r = g(h) and the
// sigmoid's slope s = h(1−h), an example's loss is
//
//	−Σᵢ [xᵢ log rᵢ + (1−xᵢ) log(1−rᵢ)] + λ Σⱼ sⱼ² ‖Wⱼ‖²
//
// where the second sum is ‖J‖², because row j of J is sⱼWⱼ.
type Trainer struct {
	cfg     Config
	data    *matrix.Matrix
	batches *descent.Batches
	weights *matrix.Matrix
	w, b, c *descent.Param

	crossEntropy, jacobian []float32 // one mean an epoch

	// Tied weights get a gradient from the encoder, δaᵀx, and one from the
	// decoder, hᵀδz, where δa and δz are the loss's gradients at the inputs
	// of the two sigmoids. Stacking the factors makes that a single product.
	hidden  *matrix.Matrix // h above δa
	visible *matrix.Matrix // δz above x
	gradW   *matrix.Matrix
	norms   []float32      // ‖Wⱼ‖²
	slopes  *matrix.Matrix // Σ sⱼ² over each piece of the batch
	losses  [descent.Pieces]float64

	// The step in hand, and its parallel parts bound once so that a step
	// allocates nothing.
	t                                       int
	rows                                    []int
	load, encode, decode, backward, descend func(piece int)
}

// NewTrainer checks the data and settings and prepares a layer's training.
func NewTrainer(x *matrix.Matrix, cfg Config) (*Trainer, error) {
	cfg, err := cfg.WithDefaults()
	if err != nil {
		return nil, err
	}
	if err := checkUnit(x); err != nil {
		return nil, err
	}
	key := kernel.Key(cfg.Seed)
	tr := &Trainer{
		cfg: cfg, data: x,
		batches:      descent.NewBatches(x.Rows, cfg.Batch, cfg.Epochs, key.At(0)),
		weights:      descent.Glorot(cfg.Hidden, x.Cols, key.At(1)),
		crossEntropy: make([]float32, cfg.Epochs), jacobian: make([]float32, cfg.Epochs),
		norms: make([]float32, cfg.Hidden), slopes: matrix.New(descent.Pieces, cfg.Hidden),
	}
	tr.w, tr.b, tr.c = descent.NewParam(tr.weights.Data), descent.NewParam(meanLogits(x)), descent.NewParam(make([]float32, cfg.Hidden))
	tr.gradW = &matrix.Matrix{Rows: cfg.Hidden, Cols: x.Cols, Data: tr.w.Grad}
	tr.hidden, tr.visible = matrix.New(2*tr.batches.Size(), cfg.Hidden), matrix.New(2*tr.batches.Size(), x.Cols)
	tr.load, tr.encode, tr.decode = tr.loadPiece, tr.encodePiece, tr.decodePiece
	tr.backward, tr.descend = tr.backwardPiece, tr.descendPiece
	return tr, nil
}

// meanLogits returns the visible biases that reconstruct the mean input.
func meanLogits(x *matrix.Matrix) []float32 {
	b := x.ColumnMeans()
	for i, mean := range b {
		p := min(max(float64(mean), 1e-3), 1-1e-3)
		b[i] = float32(math.Log(p / (1 - p)))
	}
	return b
}

// Steps is the number of batches in the whole run.
func (tr *Trainer) Steps() int { return tr.batches.Steps() }

// State returns the live slices that, with a step number, fix the rest of the run.
func (tr *Trainer) State() [][]float32 {
	return slices.Concat(tr.w.State(), tr.b.State(), tr.c.State(), [][]float32{tr.crossEntropy, tr.jacobian})
}

// Layer returns a copy of the layer as trained so far.
func (tr *Trainer) Layer() *Layer {
	return &Layer{
		W: tr.weights.Clone(), B: slices.Clone(tr.b.Value), C: slices.Clone(tr.c.Value),
		CrossEntropy: slices.Clone(tr.crossEntropy), Sensitivity: slices.Clone(tr.jacobian),
	}
}

// Step learns from batch t, counted from 0. The gradients are sums over the
// batch, not means: Adam's step does not depend on their scale.
func (tr *Trainer) Step(t int) error {
	tr.t, tr.rows = t, tr.batches.Rows(t)
	n, w := len(tr.rows), kernel.Of(*tr.weights)
	h, da := descent.Band(tr.hidden, 0, n), descent.Band(tr.hidden, n, 2*n)
	dz, x := descent.Band(tr.visible, 0, n), descent.Band(tr.visible, n, 2*n)

	kernel.Parallel(descent.Pieces, tr.load)
	kernel.Gemm(h, 1, x, w.T(), 0)
	kernel.Parallel(descent.Pieces, tr.encode)
	kernel.Gemm(dz, 1, h, w, 0)
	kernel.Parallel(descent.Pieces, tr.decode)
	kernel.Gemm(da, 1, dz, w.T(), 0)
	kernel.Parallel(descent.Pieces, tr.backward)
	if err := tr.record(); err != nil {
		return err
	}

	kernel.Gemm(kernel.Of(*tr.gradW), 1, descent.Band(tr.hidden, 0, 2*n).T(), descent.Band(tr.visible, 0, 2*n), 0)
	kernel.ColumnSums(tr.b.Grad, dz)
	kernel.ColumnSums(tr.c.Grad, da)
	kernel.Parallel(descent.Pieces, tr.descend)
	rate := tr.batches.Rate(tr.cfg.Rate, t)
	tr.b.Update(0, len(tr.b.Value), rate, t)
	tr.c.Update(0, len(tr.c.Value), rate, t)
	return nil
}

// loadPiece gathers its share of the batch and of the weights' norms.
func (tr *Trainer) loadPiece(piece int) {
	n := len(tr.rows)
	for i, end := descent.Piece(piece, n); i < end; i++ {
		copy(tr.visible.Row(n+i), tr.data.Row(tr.rows[i]))
	}
	for j, end := descent.Piece(piece, tr.cfg.Hidden); j < end; j++ {
		tr.norms[j] = kernel.Dot(tr.weights.Row(j), tr.weights.Row(j))
	}
}

// encodePiece turns W x into h.
func (tr *Trainer) encodePiece(piece int) {
	for i, end := descent.Piece(piece, len(tr.rows)); i < end; i++ {
		kernel.Axpy(tr.hidden.Row(i), 1, tr.c.Value)
		kernel.Sigmoid(tr.hidden.Row(i))
	}
}

// decodePiece turns Wᵀh into δz = r − x, and notes the cross-entropy.
func (tr *Trainer) decodePiece(piece int) {
	n, loss := len(tr.rows), 0.0
	for i, end := descent.Piece(piece, n); i < end; i++ {
		z, x := tr.visible.Row(i), tr.visible.Row(n+i)
		kernel.Axpy(z, 1, tr.b.Value)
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
	n, twoLambda := len(tr.rows), float32(2*tr.cfg.Contraction)
	slopes := tr.slopes.Row(piece)
	clear(slopes)
	for i, end := descent.Piece(piece, n); i < end; i++ {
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
	for piece := 1; piece < descent.Pieces; piece++ {
		crossEntropy += tr.losses[piece]
		kernel.Axpy(slopes, 1, tr.slopes.Row(piece))
	}
	jacobian := float64(kernel.Dot(slopes, tr.norms))
	if err := descent.CheckLoss(crossEntropy+jacobian, tr.t, tr.cfg.Rate); err != nil {
		return fmt.Errorf("cae: %w", err)
	}
	epoch, rows := tr.batches.Epoch(tr.t), float64(tr.data.Rows)
	tr.crossEntropy[epoch] += float32(crossEntropy / rows)
	tr.jacobian[epoch] += float32(jacobian / rows)
	return nil
}

// descendPiece adds the penalty's direct gradient, 2λ sⱼ² Wⱼ, to its share of
// the rows of W and updates them.
func (tr *Trainer) descendPiece(piece int) {
	from, to := descent.Piece(piece, tr.cfg.Hidden)
	for j := from; j < to; j++ {
		kernel.Axpy(tr.gradW.Row(j), float32(2*tr.cfg.Contraction)*tr.slopes.At(0, j), tr.weights.Row(j))
	}
	tr.w.Update(from*tr.data.Cols, to*tr.data.Cols, tr.batches.Rate(tr.cfg.Rate, tr.t), tr.t)
}
