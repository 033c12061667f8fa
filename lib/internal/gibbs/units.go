package gibbs

import (
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/visible"
)

// Units is the fast version of a [visible.Layer], and makes the same draws. One goroutine uses it at a time.
//
// A layer of binary units alone is finished inside the product with the weights: see [Units.Fused].
type Units struct {
	visible.Layer
	binary, gaussian bool // whether all the units are of that kind
	discrete         bool // whether none is Gaussian, so that a state can be kept as bits
	scratch          []float32
}

// NewUnits prepares a layer.
func NewUnits(l visible.Layer) *Units {
	return &Units{l, l.All(visible.Binary), l.All(visible.Gaussian), l.Real() == nil, make([]float32, l.Len())}
}

// Fused returns what a product with the weights can do on its way. For binary units that is the mean and the draw.
// Follow it with Finish.
func (u *Units) Fused(bias []float32, key kernel.Key) kernel.Unit {
	return kernel.Unit{Bias: bias, Sigmoid: u.binary, Draw: u.binary, Key: key}
}

// Finish does what Fused has left undone. It copies the means to keep, unless that is empty.
func (u *Units) Finish(x *kernel.Batch, keep kernel.Mat, key kernel.Key) {
	if !u.binary {
		u.Means(x)
	}
	if keep.Rows > 0 {
		kernel.Copy(keep, x.Mat)
	}
	if !u.binary {
		u.Draw(x, key)
	}
}

// Means replaces each row of inputs by the units' means.
func (u *Units) Means(x *kernel.Batch) {
	for r := 0; r < x.Rows && !u.gaussian; r++ {
		a := x.Row(r)
		if u.binary {
			kernel.Sigmoid(a)
			continue
		}
		e := u.exponentials(a)
		for _, g := range u.Layer {
			switch a, e := a[g.From:g.To], e[g.From:g.To]; g.Kind {
			case visible.Binary:
				for i, odds := range e {
					a[i] = odds / (1 + odds)
				}
			case visible.Softmax:
				share := 1 / sum(e)
				for k, v := range e {
					a[k] = v * share
				}
			}
		}
	}
}

// exponentials returns exp(a) for a whole row in one call. Each softmax group is first lowered by its largest input.
func (u *Units) exponentials(a []float32) []float32 {
	const far = 60 // further out, the products that follow would be subnormal numbers, which are slow
	e := u.scratch[:len(a)]
	for _, g := range u.Layer {
		var shift float32
		if g.Kind == visible.Softmax {
			shift = largest(a[g.From:g.To])
		}
		for i := g.From; i < g.To; i++ {
			if e[i] = a[i] - shift; e[i] < -far {
				e[i] = -far
			}
		}
	}
	kernel.Exp(e)
	return e
}

// Draw replaces each row of means by a state.
func (u *Units) Draw(x *kernel.Batch, key kernel.Key) {
	switch {
	case u.binary:
		x.Draw(key)
	case u.gaussian:
		for r := range x.Rows {
			key.At(r).Normal(u.scratch[:x.Cols])
			kernel.Axpy(x.Row(r), 1, u.scratch[:x.Cols])
		}
	default:
		u.scratch = slices.Grow(u.scratch[:0], x.Rows*x.Cols)[:x.Rows*x.Cols]
		key.Uniform(u.scratch)
		for r := range x.Rows {
			u.drawRow(x.Row(r), u.scratch[r*x.Cols:])
		}
		u.Settle(x)
	}
}

func (u *Units) drawRow(row, uniform []float32) {
	for _, g := range u.Layer {
		switch x, random := row[g.From:g.To], uniform[g.From:g.To]; g.Kind {
		case visible.Binary:
			for i, p := range x {
				x[i] = math.Float32frombits(math.Float32bits(random[i]-p) >> 31 * math.Float32bits(1)) // 1 if below p, with no branch
			}
		case visible.Softmax:
			on := visible.Choose(x, random[0])
			clear(x)
			x[on] = 1
		case visible.Gaussian:
			for i := range x {
				x[i] += kernel.Quantile(random[i])
			}
		}
	}
}

// Settle makes the states that stand in x as numbers its state for the next product, as bits if they can be.
func (u *Units) Settle(x *kernel.Batch) {
	if x.UseValues(); u.discrete {
		x.Draw(0) // to draw from zeros and ones is to copy them
	}
}

// LogSum is [visible.Layer.LogSum], and may overwrite a.
func (u *Units) LogSum(a []float32) (logSum float64) {
	var e []float32
	if !u.binary && !u.gaussian {
		e = u.exponentials(a)
	}
	for _, g := range u.Layer {
		switch a := a[g.From:g.To]; g.Kind {
		case visible.Binary:
			logSum += SumSoftplus(a)
		case visible.Softmax:
			logSum += float64(largest(a)) + math.Log(float64(sum(e[g.From:g.To])))
		case visible.Gaussian:
			for _, v := range a {
				logSum += float64(v) * float64(v) / 2
			}
		}
	}
	return logSum
}

func sum(values []float32) (total float32) {
	for _, v := range values {
		total += v
	}
	return total
}

// largest is slices.Max without its care for NaN, which is slow.
func largest(values []float32) float32 {
	top := values[0]
	for _, v := range values {
		if v > top {
			top = v
		}
	}
	return top
}
