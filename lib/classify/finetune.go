package classify

import (
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/descent"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// MLPTrainer minimises an MLP's cross-entropy by back-propagation and Adam.
type MLPTrainer struct {
	examples
	cfg     MLPConfig
	net     *MLP
	layers  []layerWork
	batches *descent.Batches
	noise   kernel.Key
	loss    []float32 // one mean an epoch

	// The step and layer in hand, and their parallel parts bound once so
	// that a step allocates nothing.
	t, l                              int
	batch                             []int
	load, activate, backward, descend func(piece int)
}

// layerWork is what training needs for one layer. Each matrix has a row for
// every example of a batch.
type layerWork struct {
	w, b  *descent.Param
	gradW *matrix.Matrix
	in    *matrix.Matrix // the layer's input, after noise or dropout
	slope *matrix.Matrix // ∂in/∂a for the layer below, whose sigmoid's input is a
	out   *matrix.Matrix // on the way up W·in; on the way down the loss's gradient there
}

// NewMLPTrainer checks the data and settings and prepares the training. The
// hidden layers start as a copy of the stack's, or at random if start is nil.
func NewMLPTrainer(x *matrix.Matrix, labels []int, start Stack, cfg MLPConfig) (*MLPTrainer, error) {
	cfg, err := cfg.resolve()
	if err != nil {
		return nil, err
	}
	e, err := newExamples(x, labels)
	if err != nil {
		return nil, err
	}
	key := kernel.Key(cfg.Seed)
	net, err := newMLP(e, start, cfg.Hidden, key.At(0))
	if err != nil {
		return nil, err
	}
	tr := &MLPTrainer{
		examples: e, cfg: cfg, net: net, noise: key.At(1), loss: make([]float32, cfg.Epochs),
		batches: descent.NewBatches(len(e.rows), cfg.Batch, cfg.Epochs, key.At(2)),
	}
	for l, w := range net.W {
		n, param := tr.batches.Size(), descent.NewParam(w.Data)
		tr.layers = append(tr.layers, layerWork{
			w: param, b: descent.NewParam(net.B[l]), gradW: &matrix.Matrix{Rows: w.Rows, Cols: w.Cols, Data: param.Grad},
			in: matrix.New(n, w.Cols), slope: matrix.New(n, w.Cols), out: matrix.New(n, w.Rows),
		})
	}
	tr.load, tr.activate, tr.backward, tr.descend = tr.loadPiece, tr.activatePiece, tr.backwardPiece, tr.descendPiece
	return tr, nil
}

// Steps is the number of batches in the whole run.
func (tr *MLPTrainer) Steps() int { return tr.batches.Steps() }

// State returns the live slices that, with a step number, fix the rest of the run.
func (tr *MLPTrainer) State() [][]float32 {
	state := [][]float32{tr.loss}
	for _, l := range tr.layers {
		state = slices.Concat(state, l.w.State(), l.b.State())
	}
	return state
}

// MLP returns a copy of the network as trained so far.
func (tr *MLPTrainer) MLP() *MLP {
	m := &MLP{Mean: tr.net.Mean, Scale: tr.net.Scale, Loss: slices.Clone(tr.loss)}
	for l, w := range tr.net.W {
		m.W, m.B = append(m.W, w.Clone()), append(m.B, slices.Clone(tr.net.B[l]))
	}
	return m
}

// Step learns from batch t, counted from 0. The gradients are sums over the
// batch, not means: Adam's step does not depend on their scale.
func (tr *MLPTrainer) Step(t int) error {
	tr.t, tr.batch = t, tr.batches.Rows(t)
	n, top := len(tr.batch), len(tr.layers)-1

	kernel.Parallel(descent.Pieces, tr.load)
	for l, layer := range tr.layers {
		kernel.Gemm(descent.Band(layer.out, 0, n), 1, descent.Band(layer.in, 0, n), kernel.Of(*tr.net.W[l]).T(), 0)
		if tr.l = l; l < top {
			kernel.Parallel(descent.Pieces, tr.activate)
		}
	}
	loss := tr.compare()
	if err := descent.CheckLoss(loss, t, tr.cfg.Rate); err != nil {
		return fmt.Errorf("classify: %w", err)
	}
	tr.loss[tr.batches.Epoch(t)] += float32(loss / float64(len(tr.rows)))

	for tr.l = top; tr.l >= 0; tr.l-- {
		layer := &tr.layers[tr.l]
		delta := descent.Band(layer.out, 0, n)
		if tr.l > 0 {
			kernel.Gemm(descent.Band(tr.layers[tr.l-1].out, 0, n), 1, delta, kernel.Of(*tr.net.W[tr.l]), 0)
			kernel.Parallel(descent.Pieces, tr.backward)
		}
		kernel.Gemm(kernel.Of(*layer.gradW), 1, delta.T(), descent.Band(layer.in, 0, n), 0)
		kernel.ColumnSums(layer.b.Grad, delta)
		kernel.Parallel(descent.Pieces, tr.descend)
	}
	return nil
}

// loadPiece gathers its share of the batch and adds the noise.
func (tr *MLPTrainer) loadPiece(piece int) {
	for i, end := descent.Piece(piece, len(tr.batch)); i < end; i++ {
		in, x := tr.layers[0].in.Row(i), tr.x.Row(tr.rows[tr.batch[i]])
		if tr.cfg.InputNoise > 0 {
			tr.noise.At(tr.t).At(0).At(i).Normal(in)
			kernel.Axpby(in, 1, x, float32(tr.cfg.InputNoise))
		} else {
			copy(in, x)
		}
		tr.net.standardise(in)
	}
}

// activatePiece turns layer l's W·in into the next layer's input. The units
// that survive dropout are scaled up, so the finished network needs no correction.
func (tr *MLPTrainer) activatePiece(piece int) {
	layer, next := &tr.layers[tr.l], &tr.layers[tr.l+1]
	keep := float32(1 - tr.cfg.Dropout)
	for i, end := descent.Piece(piece, len(tr.batch)); i < end; i++ {
		h, in, slope := layer.out.Row(i), next.in.Row(i), next.slope.Row(i)
		kernel.Axpy(h, 1, layer.b.Value)
		kernel.Sigmoid(h)
		for j := range in {
			in[j] = keep
		}
		tr.noise.At(tr.t).At(tr.l+1).At(i).Bernoulli(slope, in)
		kernel.Scale(slope, 1/keep)
		copy(in, slope)
		kernel.Mul(in, h)
		kernel.SigmoidGrad(slope, h)
	}
}

// compare turns the top layer's scores into their gradient, probabilities
// less targets, and returns the batch's summed cross-entropy.
func (tr *MLPTrainer) compare() float64 {
	top := &tr.layers[len(tr.layers)-1]
	own, spread := float32(1-tr.cfg.Smoothing), float32(tr.cfg.Smoothing/float64(tr.classes))
	loss := 0.0
	for i, example := range tr.batch {
		scores, label := top.out.Row(i), tr.labels[tr.rows[example]]
		kernel.Axpy(scores, 1, top.b.Value)
		loss -= float64(own * scores[label])
		for _, s := range scores {
			loss -= float64(spread * s)
		}
		loss += softmax(scores)
		for class := range scores {
			scores[class] -= spread
		}
		scores[label] -= own
	}
	return loss
}

// backwardPiece carries the gradient at layer l's input through the sigmoid below.
func (tr *MLPTrainer) backwardPiece(piece int) {
	for i, end := descent.Piece(piece, len(tr.batch)); i < end; i++ {
		kernel.Mul(tr.layers[tr.l-1].out.Row(i), tr.layers[tr.l].slope.Row(i))
	}
}

// descendPiece updates its share of layer l.
func (tr *MLPTrainer) descendPiece(piece int) {
	layer, rate := &tr.layers[tr.l], tr.batches.Rate(tr.cfg.Rate, tr.t)
	from, to := descent.Piece(piece, layer.gradW.Rows)
	layer.w.Update(from*layer.gradW.Cols, to*layer.gradW.Cols, rate, tr.t)
	layer.b.Update(from, to, rate, tr.t)
}
