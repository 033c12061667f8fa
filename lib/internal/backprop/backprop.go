// Package backprop is the engine that trains multi-layer perceptrons, on all cores and, but for tangents, with no allocation.
// Package classify says what it computes, and tests it against finite differences.
package backprop

import (
	"fmt"
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/pieces"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A Problem is a network, which training changes in place, with its data and checked settings.
type Problem struct {
	W           []*matrix.Matrix
	B           [][]float32
	Mean, Scale []float32

	X        *matrix.Matrix
	Labels   []int
	Labelled []int // the rows of X that batches are dealt from

	Peak, Dropout, InputNoise, Smoothing float64
	Noise                                kernel.Key

	// With Tangents, each example has a twin, moved by the row that Tangents returns for it in step t and given
	// the same noise and dropout. The loss gains Penalty times the squared distance between their probabilities.
	Tangents func(x *matrix.Matrix, t int) *matrix.Matrix
	Penalty  float64
}

// Trainer minimises the cross-entropy by back-propagation and Adam.
type Trainer struct {
	Problem
	*descent.Batches
	Layers []Layer
	Loss   pieces.Curve
	kept   []float32 // the chance of surviving dropout, once for each unit of the widest layer
	gain   []float32 // 1/Scale

	// The step and layer in hand, and their parallel parts bound once so
	// that a step allocates nothing.
	t, l                              int
	batch                             []int
	moves                             *matrix.Matrix
	load, activate, backward, descend func(piece int)
}

// A Layer is what training needs for one layer. Each matrix has a row for
// every example of a batch, and then for every twin.
type Layer struct {
	W, B  *pieces.Param
	In    *matrix.Matrix // the layer's input, after noise or dropout
	slope *matrix.Matrix // ∂in/∂a for the layer below, whose sigmoid's input is a
	out   *matrix.Matrix // on the way up W·in; on the way down the loss's gradient there
}

// NewTrainer prepares the training.
func NewTrainer(p Problem, batches *descent.Batches) *Trainer {
	tr := &Trainer{Problem: p, Batches: batches, Loss: pieces.NewCurve(batches.Epochs())}
	for _, scale := range p.Scale {
		tr.gain = append(tr.gain, 1/scale)
	}
	for l, w := range p.W {
		tr.kept = slices.Repeat([]float32{float32(1 - p.Dropout)}, max(len(tr.kept), w.Cols))
		n, param := tr.withTwins(len(batches.Rows(0))), pieces.NewParam(w.Data)
		tr.Layers = append(tr.Layers, Layer{
			W: param, B: pieces.NewParam(p.B[l]),
			In: matrix.New(n, w.Cols), slope: matrix.New(n, w.Cols), out: matrix.New(n, w.Rows),
		})
	}
	tr.load, tr.activate, tr.backward, tr.descend = tr.loadPiece, tr.activatePiece, tr.backwardPiece, tr.descendPiece
	return tr
}

// State returns the live slices that, with a step number, fix the rest of the run.
func (tr *Trainer) State() [][]float32 {
	state := [][]float32{tr.Loss}
	for _, l := range tr.Layers {
		state = slices.Concat(state, l.W.State(), l.B.State())
	}
	return state
}

// Step learns from batch t, counted from 0. The gradients are sums over the
// batch, not means: Adam's step does not depend on their scale.
func (tr *Trainer) Step(t int) error {
	tr.t, tr.batch = t, tr.Rows(t)
	n, top := tr.withTwins(len(tr.batch)), len(tr.Layers)-1

	tr.drawMoves()
	kernel.Parallel(pieces.Count, tr.load)
	for l, layer := range tr.Layers {
		kernel.RoundedGemm(pieces.Band(layer.out, 0, n), 1, pieces.Band(layer.In, 0, n), kernel.Of(*tr.W[l]).T(), 0)
		if tr.l = l; l < top {
			kernel.Parallel(pieces.Count, tr.activate)
		}
	}
	loss := tr.compare()
	if tr.Tangents != nil {
		tr.compareTwins()
	}
	if err := pieces.CheckLoss(loss, t, tr.Peak); err != nil {
		return fmt.Errorf("classify: %w", err)
	}
	epoch, last := tr.Epoch(t)
	tr.Loss.Add(epoch, loss/float64(len(tr.Labelled)), last)

	for tr.l = top; tr.l >= 0; tr.l-- {
		layer := &tr.Layers[tr.l]
		delta := pieces.Band(layer.out, 0, n)
		if tr.l > 0 {
			kernel.RoundedGemm(pieces.Band(tr.Layers[tr.l-1].out, 0, n), 1, delta, kernel.Of(*tr.W[tr.l]), 0)
			kernel.Parallel(pieces.Count, tr.backward)
		}
		kernel.ColumnSums(layer.B.Grad, delta)
		kernel.Parallel(pieces.Count, tr.descend)
	}
	return nil
}

// loadPiece gathers its share of the batch and adds the noise.
func (tr *Trainer) loadPiece(piece int) {
	for row, end := pieces.Of(piece, tr.withTwins(len(tr.batch))); row < end; row++ {
		i := row % len(tr.batch)
		in, x := tr.Layers[0].In.Row(row), tr.X.Row(tr.Labelled[tr.batch[i]])
		if tr.InputNoise > 0 {
			tr.Noise.At(tr.t).At(0).At(i).Normal(in)
			kernel.Axpby(in, 1, x, float32(tr.InputNoise))
		} else {
			copy(in, x)
		}
		if row > i {
			kernel.Axpy(in, 1, tr.moves.Row(i))
		}
		if tr.Mean != nil {
			kernel.Axpy(in, -1, tr.Mean)
			kernel.Mul(in, tr.gain)
		}
	}
}

// activatePiece turns layer l's W·in into the next layer's input. The units
// that survive dropout are scaled up, so the finished network needs no correction.
func (tr *Trainer) activatePiece(piece int) {
	layer, next := &tr.Layers[tr.l], &tr.Layers[tr.l+1]
	keep := float32(1 - tr.Dropout)
	for i, end := pieces.Of(piece, tr.withTwins(len(tr.batch))); i < end; i++ {
		h, in, slope := layer.out.Row(i), next.In.Row(i), next.slope.Row(i)
		kernel.Axpy(h, 1, layer.B.Value)
		kernel.Sigmoid(h)
		if copy(slope, tr.kept); keep < 1 {
			tr.Noise.At(tr.t).At(tr.l+1).At(i%len(tr.batch)).Bernoulli(slope, slope)
			kernel.Scale(slope, 1/keep)
		}
		copy(in, slope)
		kernel.Mul(in, h)
		kernel.SigmoidGrad(slope, h)
	}
}

// compare turns the top layer's scores into their gradient, probabilities
// less targets, and returns the batch's summed cross-entropy.
func (tr *Trainer) compare() float64 {
	top := &tr.Layers[len(tr.Layers)-1]
	own, spread := float32(1-tr.Smoothing), float32(tr.Smoothing/float64(top.out.Cols))
	loss := 0.0
	for i, example := range tr.batch {
		scores, label := top.out.Row(i), tr.Labels[tr.Labelled[example]]
		kernel.Axpy(scores, 1, top.B.Value)
		loss -= float64(own * scores[label])
		for _, s := range scores {
			loss -= float64(spread * s)
		}
		loss += Softmax(scores)
		for class := range scores {
			scores[class] -= spread
		}
		scores[label] -= own
	}
	return loss
}

// backwardPiece carries the gradient at layer l's input through the sigmoid below.
func (tr *Trainer) backwardPiece(piece int) {
	for i, end := pieces.Of(piece, tr.withTwins(len(tr.batch))); i < end; i++ {
		kernel.Mul(tr.Layers[tr.l-1].out.Row(i), tr.Layers[tr.l].slope.Row(i))
	}
}

// descendPiece updates its share of layer l.
func (tr *Trainer) descendPiece(piece int) {
	layer, rate := &tr.Layers[tr.l], tr.Rate(tr.Peak, tr.t)
	n := tr.withTwins(len(tr.batch))
	layer.W.Descend(piece, pieces.Band(layer.out, 0, n), pieces.Band(layer.In, 0, n), 0, nil, rate, tr.t)
	from, to := pieces.Of(piece, layer.out.Cols)
	layer.B.Update(from, to, rate, tr.t)
}

// Softmax turns scores into probabilities and returns log Σ exp(score).
func Softmax(scores []float32) float64 {
	top, sum := slices.Max(scores), 0.0
	for i, s := range scores {
		e := math.Exp(float64(s - top))
		scores[i], sum = float32(e), sum+e
	}
	kernel.Scale(scores, float32(1/sum))
	return float64(top) + math.Log(sum)
}
