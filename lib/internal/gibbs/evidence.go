package gibbs

import (
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/visible"
)

// Evidence is what the known values of one layer say about the binary layer h above it. With the input
// u = B + Wᵀ·h, the logarithm of their probability is a constant plus
//
//	Σᵢ weightᵢ·(valueᵢ·uᵢ − log(1 + exp uᵢ))   for binary units,
//	weight·(valueᵀ·u − log Σₖ exp uₖ)          for each softmax group, and
//	−½ Σᵢ weightᵢ·(valueᵢ − uᵢ)²               for Gaussian units.
//
// A unit whose value is not known has the weight 0, which sums it out. Among whitened units an unknown column is not
// one unit but a direction, and what value − u has along the free directions does not count.
type Evidence struct {
	W             *matrix.Matrix
	B             []float32
	Units         visible.Layer
	Value, Weight []float32

	free     [][]float32    // unit vectors at right angles to each other
	turn     *matrix.Matrix // if not nil, all of the above are along its rows: see [measurement]
	constant float64        // for a density on the scale of the data; not known if there is a turn
}

// Evidence returns that of an example with gaps, on the scale of the data.
func (m Model) Evidence(x []float32) Evidence {
	if m.DropsAxes() {
		return measure(m, matrix.Row(x).Known().Data).of(x)
	}
	z, reals := slices.Clone(x), m.Units.Real()
	var directions []int
	var constant float64
	for k, i := range reals {
		switch {
		case m.Whitening != nil && matrix.IsGap(x[i]):
			z[i], directions = m.Whitening.Mean[k], append(directions, k) // any value will do
		case !matrix.IsGap(x[i]):
			constant -= math.Log(2*math.Pi) / 2
		}
		if m.Whitening != nil {
			constant -= math.Log(float64(m.Whitening.Scale[k]))
		} else if m.Scale != nil && !matrix.IsGap(x[i]) {
			constant -= math.Log(float64(m.Scale[i]))
		}
	}
	e := NewEvidence(m.FromData(matrix.Row(z)).Data)
	e.W, e.B, e.Units, e.constant = m.W, m.B, m.Units, constant
	for _, k := range directions {
		direction := make([]float32, len(z))
		for axis, i := range reals {
			direction[i] = m.Whitening.Axes.At(axis, k) / m.Whitening.Scale[axis]
		}
		e.Release(direction)
	}
	return e
}

// NewEvidence returns the Value and the Weight for a state of the units, in which the unknown ones are gaps.
func NewEvidence(z []float32) Evidence {
	e := Evidence{Value: make([]float32, len(z)), Weight: make([]float32, len(z))}
	for i, v := range z {
		if !matrix.IsGap(v) {
			e.Value[i], e.Weight[i] = v, 1
		}
	}
	return e
}

// Release says that the Gaussian units may lie anywhere along a direction: the one in which a step of 1 in an
// unknown column moves them. It keeps the slice, made perpendicular to the earlier ones (Gram and Schmidt's method).
func (e *Evidence) Release(direction []float32) {
	for range 2 { // the second pass removes what rounding left of the first
		for _, q := range e.free {
			kernel.Axpy(direction, -kernel.Dot(direction, q), q)
		}
	}
	length := math.Sqrt(float64(kernel.Dot(direction, direction)))
	kernel.Scale(direction, float32(1/length))
	e.free, e.constant = append(e.free, direction), e.constant-math.Log(length)
}

// Hold turns the units' means given h, and a draw from them, into the same given the evidence too. mean may be nil.
func (e Evidence) Hold(mean, draw []float32) {
	if e.turn != nil {
		e.holdTurned(mean, draw)
		return
	}
	if mean != nil {
		e.Hold(nil, mean)
	}
	along := make([]float32, len(e.free))
	for k, q := range e.free {
		along[k] = kernel.Dot(q, draw) - kernel.Dot(q, e.Value)
	}
	for i, weight := range e.Weight {
		if weight != 0 {
			draw[i] = e.Value[i]
		}
	}
	for k, q := range e.free {
		kernel.Axpy(draw, along[k], q)
	}
}

// logP returns the logarithm of the evidence's probability, less the constant. It overwrites scratch.
func (e Evidence) logP(u, scratch []float32) (logP float32) {
	for _, g := range e.Units {
		u, s, value, weight := u[g.From:g.To], scratch[g.From:g.To], e.Value[g.From:g.To], e.Weight[g.From:g.To]
		switch g.Kind {
		case visible.Binary:
			kernel.Softplus(s, u)
			logP += kernel.Dot(u, value) - kernel.Dot(s, weight) // a free unit's Value is 0
		case visible.Softmax:
			top := largest(u)
			logP += kernel.Dot(u, value) - weight[0]*(top+float32(math.Log(float64(kernel.SumExp(u, 1, top)))))
		case visible.Gaussian:
			copy(s, u)
			kernel.Axpy(s, -1, value)
			kernel.Mul(s, s)
			logP -= kernel.Dot(s, weight) / 2
		}
	}
	for _, q := range e.free {
		along := kernel.Dot(q, u) - kernel.Dot(q, e.Value)
		logP += along * along / 2
	}
	return logP
}

// Sweep draws each unit of h in turn, given the others, the evidence from below, and its input from above.
// The units must be drawn one at a time, because they are rival explanations of the evidence and so depend on
// each other. uniform holds a random number for each.
func (e Evidence) Sweep(h, fromAbove, uniform []float32) {
	u, flipped, scratch := slices.Clone(e.B), make([]float32, len(e.B)), make([]float32, len(e.B))
	for j, on := range h {
		if on != 0 {
			kernel.Axpy(u, 1, e.W.Row(j))
		}
	}
	now := e.logP(u, scratch)
	for j := range h {
		change := 1 - 2*h[j]
		copy(flipped, u)
		kernel.Axpy(flipped, change, e.W.Row(j))
		next := e.logP(flipped, scratch)
		if gain := float64(next - now + change*fromAbove[j]); float64(uniform[j]) < 1/(1+math.Exp(-gain)) {
			h[j], now, u, flipped = 1-h[j], next, flipped, u
		}
	}
}
