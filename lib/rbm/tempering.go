package rbm

import (
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Tempering is a batch of chains in which replicas swap their states. The matrices that its methods
// return are its own, and hold until that method is called again.
type Tempering interface {
	Next() *matrix.Matrix // advances every chain, and returns the means of its visible units
	X() *matrix.Matrix    // the states of those units
	// SwapRates returns the share of the swaps between each replica and the next that were accepted, or NaN if none
	// was offered. One rate near 0 cuts the ladder in two: add replicas there.
	SwapRates() []float64
	// Arrivals counts how often, over all chains, a state has come from the far end to the model's own replica.
	Arrivals() int
}

type tempering struct {
	model gibbs.Model
	path  *gibbs.Path
	betas []float64
	rungs [][]int // rungs[c][k] is the row of the path that holds chain c's replica at betas[k]
	key   kernel.Key
	steps int

	tried, swapped []int  // for each pair of neighbours
	wasHottest     []bool // for each row, since it was last at β = 1
	arrivals       int

	uniform        []float32
	means, visible *matrix.Matrix
}

// NewTempering starts one chain at each row of start, with all its replicas at that row.
//
// This is parallel tempering (for RBMs, Desjardins and others 2010). Each chain has one
// replica at every β. Hot replicas cross between modes, and swaps carry what they find down to β = 1, where the
// samples are the model's own. Replicas at β and β′ in the states x and x′ swap with probability
//
//	min(1, p*β(x′)·p*β′(x) / (p*β(x)·p*β′(x′))).
//
// Even and odd pairs of neighbours take turns. A step costs one Gibbs step for every replica.
func (m *RBM) NewTempering(start *matrix.Matrix, ladder Ladder, seed uint64) (Tempering, error) {
	betas, err := m.checkLadder(ladder)
	if err != nil {
		return nil, err
	}
	if err := m.accept(start); err != nil {
		return nil, err
	}
	n, k := start.Rows, len(betas)
	if n*k > math.MaxInt32/4/(m.W.Rows+m.W.Cols) {
		return nil, fmt.Errorf("%d chains of %d replicas would take over 2 GB: use fewer of either", n, k)
	}
	t := &tempering{
		model: m.engine(), path: gibbs.NewPath(m.engine(), m.baseBiases(ladder.Data), n*k), betas: betas, key: kernel.Key(seed).At(temperDraws),
		rungs: slices.Collect(slices.Chunk(lo.Range(n*k), k)),
		tried: make([]int, k-1), swapped: make([]int, k-1), wasHottest: make([]bool, n*k),
		uniform: make([]float32, n*k), means: matrix.New(n, m.W.Cols), visible: matrix.New(n, m.W.Cols),
	}
	rows := make([]int, n*k)
	for r := range rows {
		rows[r], t.path.Beta[r] = r/k, betas[r%k]
	}
	t.path.Set(m.standardized(m.DrawGaps(start.Take(rows), seed)))
	return t, nil
}

// checkLadder returns a copy of the ladder's βs, or says what is wrong with it.
func (m *RBM) checkLadder(ladder Ladder) ([]float64, error) {
	if ladder.Data != nil {
		if err := m.accept(ladder.Data); err != nil {
			return nil, fmt.Errorf("the ladder's Data: %w", err)
		}
	}
	if len(ladder.Betas) == 0 {
		return EvenBetas(10, 0), nil
	}
	for k, beta := range ladder.Betas {
		if k == 0 && beta != 1 || k > 0 && !(beta >= 0 && beta < ladder.Betas[k-1]) {
			return nil, fmt.Errorf("the ladder's Betas[%d] is %g: start at 1 and fall, to no less than 0, as rbm.EvenBetas(10, 0) does", k, beta)
		}
	}
	return slices.Clone(ladder.Betas), nil
}

// Next offers swaps, makes one Gibbs step in every replica, and returns the mean of p(x | h) at β = 1.
func (t *tempering) Next() *matrix.Matrix {
	p, key := t.path, t.key.At(t.steps)
	p.Look()
	key.At(0).Uniform(t.uniform)
	for _, rungs := range t.rungs {
		t.swap(rungs)
	}
	t.steps++
	p.DrawHidden(key.At(1))
	p.VisibleMeans()
	means := t.coldest(t.means)
	p.DrawVisible(key.At(2))
	return means
}

// swap offers this step's swaps in one chain. Replicas trade their βs, which is cheaper than trading states.
func (t *tempering) swap(rungs []int) {
	p, last := t.path, len(rungs)-1
	for k := t.steps % 2; k < last; k += 2 {
		cold, hot := rungs[k], rungs[k+1]
		t.tried[k]++
		if float64(t.uniform[cold]) < math.Exp(p.LogRatio(cold, t.betas[k+1])+p.LogRatio(hot, t.betas[k])) {
			t.swapped[k]++
			rungs[k], rungs[k+1] = hot, cold
			p.Beta[hot], p.Beta[cold] = t.betas[k], t.betas[k+1]
		}
	}
	if t.wasHottest[rungs[0]] {
		t.wasHottest[rungs[0]] = false
		t.arrivals++
	}
	t.wasHottest[rungs[last]] = last > 0
}

// coldest copies the visible layer of each chain's replica at β = 1 to dst.
func (t *tempering) coldest(dst *matrix.Matrix) *matrix.Matrix {
	for c, rungs := range t.rungs {
		copy(dst.Row(c), t.path.X(rungs[0]))
	}
	return t.model.ToData(dst)
}

func (t *tempering) X() *matrix.Matrix { return t.coldest(t.visible) }

func (t *tempering) SwapRates() []float64 {
	rates := make([]float64, len(t.tried))
	for k, tried := range t.tried {
		rates[k] = float64(t.swapped[k]) / float64(tried)
	}
	return rates
}

func (t *tempering) Arrivals() int { return t.arrivals }
