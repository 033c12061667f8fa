package cd

import (
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	kinds "github.com/boltzlab/boltzlab/lib/visible"
)

// A block is a small RBM cut out of a model: some of its visible units, and a run of its hidden units.
// It holds its own copy of their parameters, in the kernels' layout. A whole RBM is one block.
type block struct {
	visible     []int // the model's visible units that it has
	run         bool  // whether those are neighbours, in order
	first, end  int   // its hidden units
	units       *gibbs.Units
	w           *kernel.Weights
	b, c        []float32
	mean, scale []float32

	data *matrix.Matrix
	bits *kernel.BitRows // its columns of the data, if that is binary

	covariance *covariance    // nil unless the scaling of real columns is learned
	gapChains  *matrix.Matrix // a row for each example; nil unless the data have gaps

	x0, h0 *kernel.Batch // the data, and the hidden units given the data
	x1, h1 *kernel.Batch // the same for the model's own samples
}

// cut copies block i of k out of m, to work on batches of so many rows of data.
func cut(m gibbs.Model, visible []int, i, k int, data *matrix.Matrix, bits *kernel.BitRows, rows int) *block {
	b := &block{visible: visible, first: i * m.W.Rows / k, end: (i + 1) * m.W.Rows / k, data: data}
	if b.units = gibbs.NewUnits(m.Units); len(visible) < m.W.Cols { // only a layer of one kind is cut up
		b.units = gibbs.NewUnits(kinds.Of(m.Units[0].Kind, len(visible)))
	}
	b.run = slices.IsSorted(visible) && visible[len(visible)-1]-visible[0] == len(visible)-1
	b.w = kernel.Pack(kernel.Of(*m.W.Slice(b.first, b.end).Columns(visible)).T())
	b.b, b.c = kernel.NewBias(b.own(m.B)), kernel.NewBias(m.C[b.first:b.end])
	if m.Mean != nil {
		b.mean, b.scale = b.own(m.Mean), b.own(m.Scale)
	}
	if bits != nil {
		b.bits = bits.Columns(visible)
	}
	b.x0, b.h0 = b.batches(rows)
	b.x1, b.h1 = b.batches(rows)
	return b
}

func (b *block) batches(rows int) (x, h *kernel.Batch) {
	return kernel.NewBatch(rows, len(b.b)), kernel.NewBatch(rows, len(b.c))
}

// own picks the block's entries from a vector over all visible units.
func (b *block) own(all []float32) []float32 {
	values := make([]float32, len(b.visible))
	for i, v := range b.visible {
		values[i] = all[v]
	}
	return values
}

// paste returns m with the blocks' parameters. A visible unit in several blocks gets the mean of their biases.
func paste(m gibbs.Model, blocks []*block) gibbs.Model {
	out := m
	out.W, out.B, out.C = m.W.Clone(), slices.Clone(m.B), slices.Clone(m.C)
	copies := make([]float32, len(m.B))
	for _, b := range blocks {
		w := matrix.New(len(b.c), len(b.b))
		b.w.UnpackT(kernel.Of(*w))
		for j := range w.Rows {
			row := out.W.Row(b.first + j)
			for i, weight := range w.Row(j) {
				row[b.visible[i]] = weight
			}
		}
		copy(out.C[b.first:], b.c)
		for i, v := range b.visible {
			out.B[v] = (copies[v]*out.B[v] + b.b[i]) / (copies[v] + 1)
			copies[v]++
		}
		if b.covariance != nil {
			out = b.covariance.paste(out)
		}
	}
	return out
}

// load puts the given rows of the data in x0.
func (b *block) load(rows []int, key kernel.Key) {
	if b.bits != nil {
		b.x0.Take(b.bits, rows)
		return
	}
	b.x0.Rows = len(rows)
	b.x0.UseValues()
	for r, from := range rows {
		example, x := b.data.Row(from), b.x0.Row(r)
		if b.run {
			copy(x, example[b.visible[0]:])
		} else {
			for i, v := range b.visible {
				x[i] = example[v]
			}
		}
		for i, mean := range b.mean {
			x[i] = (x[i] - mean) / b.scale[i]
		}
	}
	if b.covariance != nil {
		b.covariance.encode(b.x0, key.At(0))
	}
	if b.gapChains != nil {
		b.drawGaps(rows, key.At(1))
	}
}

// up computes p(h | x), and draws h from it.
func (b *block) up(h, x *kernel.Batch, key kernel.Key) {
	b.w.Forward(h, x, kernel.Unit{Bias: b.c, Sigmoid: true, Draw: true, Key: key})
}

// down draws x from p(x | h), if all its units are binary. Otherwise it leaves their input, for units.Finish.
func (b *block) down(x, h *kernel.Batch, key kernel.Key) {
	b.w.Backward(x, h, b.units.Fused(b.b, key))
}
