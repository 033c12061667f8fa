package run

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// This file decides when training has stopped making progress.

func (t *training) bestEpoch() int { return 1 + slices.Index(t.Curve.Valid, slices.Min(t.Curve.Valid)) }

func (t *training) outOfPatience() bool {
	return t.Best != nil && t.Curve.Done-max(t.bestEpoch(), t.Plateau) >= t.Patience && !stillFalling(t.Curve.Valid, t.Patience)
}

// onPlateau reports whether the model still answers every example with nearly the same reconstruction.
// From small random weights that can last for many epochs, in which the loss moves by chance alone.
func (t *training) onPlateau() bool {
	const begun = 0.02 // of the examples' variance
	t.snapshot()
	model, ok := t.model().(interface {
		Encode(x *matrix.Matrix) *matrix.Matrix
		Decode(h *matrix.Matrix) *matrix.Matrix
	})
	spread := func(x *matrix.Matrix) float64 {
		d := x.Minus(matrix.Row(x.ColumnMeans()))
		return d.Times(d).Sum()
	}
	x := t.Valid.X.Evenly(500)
	return ok && spread(model.Decode(model.Encode(x))) < begun*spread(x)
}

// stillFalling reports whether a loss is falling beneath its jitter. A small data set has short epochs, which
// gain less than the noise of the updates, so one lucky epoch can stay the best for long. The trend shows it:
// the last quarter of the run lies below the quarter before, and the latest losses are within the jitter of the best.
func stillFalling(loss []float64, patience int) bool {
	n, quarter := len(loss), max(len(loss)/4, patience)
	if n < 2*quarter || quarter < 2 {
		return false
	}
	var bends []float64 // how far an epoch lies from the mean of its neighbours
	for i := n - quarter - 1; i < n-1; i++ {
		bends = append(bends, math.Abs(loss[i]-(loss[i-1]+loss[i+1])/2))
	}
	jitter := stat.Mean(bends, nil)
	return stat.Mean(loss[n-quarter:], nil) < stat.Mean(loss[n-2*quarter:n-quarter], nil) && slices.Min(loss[n-patience:]) < slices.Min(loss)+4*jitter
}
