package cd

import (
	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/visible"
)

// Error returns 100 × the mean squared difference between x and its reconstruction by each block.
func Error(m gibbs.Model, x *matrix.Matrix, blocks [][]int, key kernel.Key) float64 {
	const batch = 100
	m, x, lost := project(m, x)
	rows, tallies, bits := make([]int, x.Rows), make([]tally, len(blocks)), asBits(m, x)
	for i := range rows {
		rows[i] = i
	}
	kernel.Parallel(len(blocks), func(i int) {
		tallies[i] = cut(m, blocks[i], i, len(blocks), x, bits, batch).reconstruct(rows, batch, key.At(i))
	})
	return lost.percent(tallies)
}

// project returns the model and the values as the blocks see them. For a whitened model those are its principal components.
func project(m gibbs.Model, x *matrix.Matrix) (gibbs.Model, *matrix.Matrix, remainder) {
	if m.Whitening == nil {
		return m, x, remainder{kept: 1}
	}
	components, some := m.Whitening.Project(x), x.Slice(0, min(x.Rows, 2000))
	d := m.Whitening.Decode(m.Whitening.Encode(some)).Minus(some)
	m.Mean, m.Scale = make([]float32, m.W.Cols), m.Whitening.Scale
	return m, components, remainder{float64(components.Cols) / float64(x.Cols), d.Times(d).Sum() / float64(len(d.Data))}
}

// A remainder turns an error on the components into one on the pixels.
type remainder struct {
	kept float64 // components for each pixel
	lost float64 // the mean square of what lies off the axes
}

// A tally is a sum of squared differences, and their number.
type tally struct{ sum, count float64 }

func (r remainder) percent(tallies []tally) float64 {
	var all tally
	for _, t := range tallies {
		all.sum, all.count = all.sum+t.sum, all.count+t.count
	}
	return 100*all.sum/all.count*r.kept + 100*r.lost
}

func (b *block) reconstruct(rows []int, batch int, key kernel.Key) tally {
	t := tally{count: float64(len(rows) * len(b.b))}
	for from := 0; from < len(rows); from += batch {
		b.load(rows[from:min(from+batch, len(rows))], key.At(from).At(2))
		b.up(b.h0, b.x0, key.At(from).At(0))
		b.down(b.x1, b.h0, key.At(from).At(1))
		if !b.units.All(visible.Gaussian) {
			b.units.Finish(b.x1, kernel.Mat{}, key.At(from).At(1))
		}
		if b.bits != nil {
			t.sum += float64(b.x0.Differences(b.x1))
			continue
		}
		b.x0.State(b.x0.Mat)
		b.x1.State(b.x1.Mat)
		for r := range b.x1.Rows {
			d := b.x1.Row(r)
			kernel.Axpy(d, -1, b.x0.Row(r))
			if b.scale != nil {
				kernel.Mul(d, b.scale)
			}
			t.sum += float64(kernel.Dot(d, d))
		}
	}
	return t
}
