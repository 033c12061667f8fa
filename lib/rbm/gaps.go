package rbm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/visible"
)

// Fill returns x with each gap replaced by its mean, given the known cells of its row. For a binary unit or a
// category that is a probability. If the gap is the row's class, this classifies it.
//
// Where a row's gaps are all two-level or categorical, and can be filled in at most 256 ways, the result is exact.
// Otherwise it is a mean over Gibbs chains. Their random numbers come from the row itself, so a row gets the same
// result in any file. The same goes for [RBM.Hidden] and [RBM.FreeEnergy].
func (m *RBM) Fill(x *matrix.Matrix) *matrix.Matrix {
	filled := x.Clone()
	m.eachWithGaps(x, func(r int, g gaps) { fillGaps(filled.Row(r), g.mean()) })
	return filled
}

// DrawGaps returns x with its gaps drawn at random, given the known cells of their row. It is x itself if that has none.
func (m *RBM) DrawGaps(x *matrix.Matrix, seed uint64) *matrix.Matrix {
	if !matrix.HasGap(x.Data) {
		return x
	}
	filled := x.Clone()
	m.eachWithGaps(x, func(r int, g gaps) { fillGaps(filled.Row(r), g.draw(kernel.Key(seed).At(gapDraws).At(r))) })
	return filled
}

func fillGaps(row, values []float32) {
	for i, v := range row {
		if matrix.IsGap(v) {
			row[i] = values[i]
		}
	}
}

// gaps is the distribution of one row's unknown cells, given its known ones.
type gaps interface {
	mean() []float32
	draw(key kernel.Key) []float32
	hidden() []float32
	freeEnergy() float64
}

// eachWithGaps calls use for each row of x that has a gap. The calls run side by side.
func (m *RBM) eachWithGaps(x *matrix.Matrix, use func(r int, g gaps)) {
	if !matrix.HasGap(x.Data) {
		return
	}
	mustHave(x, m.Inputs(), "visible")
	engines := kernel.NewStock[engines]()
	kernel.Parallel(x.Rows, func(r int) {
		row := x.Row(r)
		if !matrix.HasGap(row) {
			return
		}
		if all := m.completions(row); all != nil {
			use(r, newListed(m, all))
			return
		}
		e := engines.Get()
		defer engines.Put(e)
		use(r, sampled{m, row, e})
	})
}

// completions lists every way to fill the gaps of a row. It returns nil if there are too many.
func (m *RBM) completions(row []float32) *matrix.Matrix {
	const most = 256
	if m.Units == Gaussian {
		return nil
	}
	all := [][]float32{row}
	// branch gives each completion so far one copy for each of the given states of the units from i on.
	branch := func(i int, states [][]float32) {
		var longer [][]float32
		for _, partial := range all {
			for _, state := range states {
				longer = append(longer, slices.Replace(slices.Clone(partial), i, i+len(state), state...))
			}
		}
		all = longer
	}
	for _, g := range m.Layer() {
		for i := g.From; i < g.To; i++ {
			switch n := g.To - g.From; {
			case !matrix.IsGap(all[0][i]):
			case g.Kind == visible.Binary && 2*len(all) <= most:
				branch(i, [][]float32{{0}, {1}})
			case g.Kind == visible.Softmax && n*len(all) <= most:
				branch(g.From, oneHot(n))
			default:
				return nil
			}
		}
	}
	return matrix.FromRows(all)
}

// oneHot returns the states of a group of n softmax units.
func oneHot(n int) (states [][]float32) {
	for k := range n {
		states = append(states, make([]float32, n))
		states[k][k] = 1
	}
	return states
}

// listed holds every completion x of a row. Given the known cells, p(x) = exp(−F(x)) / Σ exp(−F), in which Z cancels.
type listed struct {
	model  *RBM
	x, p   *matrix.Matrix
	logSum float64
}

func newListed(m *RBM, x *matrix.Matrix) listed {
	logP := m.FreeEnergy(x)
	floats.Scale(-1, logP)
	l := listed{m, x, matrix.New(1, x.Rows), floats.LogSumExp(logP)}
	for k := range logP {
		l.p.Data[k] = float32(math.Exp(logP[k] - l.logSum))
	}
	return l
}

func (l listed) mean() []float32     { return matrix.Mul(l.p, l.x).Data }
func (l listed) hidden() []float32   { return matrix.Mul(l.p, l.model.Hidden(l.x)).Data }
func (l listed) freeEnergy() float64 { return -l.logSum }

func (l listed) draw(key kernel.Key) []float32 {
	return l.x.Row(visible.Choose(l.p.Data, matrix.NewRandom(uint64(key)).Uniform(1, 1).Data[0]))
}

// sampled runs Gibbs chains in which the known cells of a row are held.
type sampled struct {
	model   *RBM
	row     []float32
	engines *engines
}

// engines are kept from row to row, since packing the weights for one takes time.
type engines struct{ one, many *gibbs.Posterior }

// The steps that chains make before they count, and those that count.
const gapBurnIn, gapSteps = 60, 100

// start starts the chains whose results are averaged: fewer in a large model.
func (s sampled) start(burnIn int) *gibbs.Posterior {
	if s.engines.many == nil {
		s.engines.many = gibbs.NewPosterior(s.model.engine(), min(32, max(8, (1<<20)/len(s.model.W.Data))))
	}
	s.engines.many.Start(s.row, burnIn, gibbs.KeyOf(s.row))
	return s.engines.many
}

// average returns the mean row of what f gives, over the chains and their steps.
func (s sampled) average(f func(*gibbs.Posterior) *matrix.Matrix) *matrix.Matrix {
	chains := s.start(gapBurnIn)
	sum := f(chains).Clone()
	for range gapSteps - 1 {
		chains.Next()
		sum.Add(1, f(chains))
	}
	return matrix.Row(sum.ColumnMeans()).Scaled(1.0 / gapSteps)
}

func (s sampled) mean() []float32 {
	return s.model.engine().ToData(s.average(func(p *gibbs.Posterior) *matrix.Matrix { return p.Means })).Data
}

func (s sampled) hidden() []float32 {
	return s.average(func(p *gibbs.Posterior) *matrix.Matrix { return p.Input.Sigmoid() }).Data
}

func (s sampled) freeEnergy() float64 {
	return -s.start(gapBurnIn/3).LogMass(8) - s.model.logConstant()
}

func (s sampled) draw(key kernel.Key) []float32 {
	if s.engines.one == nil {
		s.engines.one = gibbs.NewPosterior(s.model.engine(), 1)
	}
	s.engines.one.Start(s.row, gapBurnIn+gapSteps, key)
	return s.model.engine().ToData(s.engines.one.X()).Data
}
