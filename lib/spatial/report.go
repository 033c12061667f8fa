package spatial

import (
	"fmt"
	"math"
	"strings"

	"github.com/boltzlab/boltzlab/lib/dataset"
)

// Report describes the spatial structure of a data set.
type Report struct {
	Curve      Curve   // over all directions; entry d is distance d
	Directions []Curve // horizontal, vertical and both diagonals; none for a 1-D signal
	Permuted   []Curve // Curve again, for each random layout of the same features

	// Range is the distance at which correlation dies out: the first at which
	// Curve.Correlation has reached the band of the random layouts.
	Range int
	// Score says how much more a feature depends on its neighbours than on any
	// other feature:
	//
	//	Score = (near − all) / (1 − all)
	//
	// Here near is the mean of |corr(Xi, Xj)| over the pairs at distance 1, and
	// all is that mean over all pairs. Each pair weighs sd(Xi)·sd(Xj), so
	// features that hardly vary hardly count. A random layout scores about 0;
	// neighbours that copy each other score 1.
	Score float64
	// Chance is the highest Score of the random layouts.
	Chance  float64
	Verdict string

	Shape    dataset.Shape
	Examples int
	Constant int  // features that never vary
	Sampled  bool // whether Config.MaxPairs cut the pairs down to a sample
}

// The verdicts. A Score that is no higher than Chance is a poorMatch whatever
// its size. The bounds are conventions, not laws.
const (
	goodMatch = "good match"     // Score ≥ 0.3
	weakMatch = "weak match"     // Score ≥ 0.05
	poorMatch = "poor match"     // Score < 0.05
	NoLayout  = "does not apply" // a table: its columns have no distances
)

func score(bins []sums) float64 {
	var absCov, sdProduct float64
	for _, s := range bins[1:] {
		absCov += s.absCov
		sdProduct += s.sdProduct
	}
	near, all := bins[1].absCov/bins[1].sdProduct, absCov/sdProduct
	// With no neighbours that vary, or all features copies of one, no pair is special.
	if math.IsNaN(near) || all > 1-1e-4 {
		return 0
	}
	return (near - all) / (1 - all)
}

func (r *Report) judge() string {
	switch {
	case r.Score <= r.Chance || r.Score < 0.05:
		return poorMatch
	case r.Score < 0.3:
		return weakMatch
	}
	return goodMatch
}

// Band returns the lowest and the highest values of the permuted curves at each
// distance: where the curves of data with no spatial structure would lie.
func (r *Report) Band() (low, high Curve) {
	return r.envelope("lowest permuted", math.Min), r.envelope("highest permuted", math.Max)
}

func (r *Report) envelope(name string, pick func(a, b float64) float64) Curve {
	over := func(column func(Curve) []float64) []float64 {
		edge := make([]float64, len(r.Curve.Distance))
		for d := range edge {
			edge[d] = math.NaN()
			for _, c := range r.Permuted {
				if v := column(c)[d]; math.IsNaN(edge[d]) {
					edge[d] = v
				} else if !math.IsNaN(v) {
					edge[d] = pick(edge[d], v)
				}
			}
		}
		return edge
	}
	return Curve{
		Name: name, Distance: r.Curve.Distance, Pairs: r.Curve.Pairs,
		Variogram:        over(func(c Curve) []float64 { return c.Variogram }),
		Correlation:      over(func(c Curve) []float64 { return c.Correlation }),
		CorrelationAsOne: over(func(c Curve) []float64 { return c.CorrelationAsOne }),
	}
}

// fadeOut follows the correlation for as long as it stays on one side of the band.
func (r *Report) fadeOut() int {
	low, high := r.Band()
	corr := r.Curve.Correlation
	above, below := 1, 1
	for above < len(corr) && corr[above] > high.Correlation[above] {
		above++
	}
	for below < len(corr) && corr[below] < low.Correlation[below] {
		below++
	}
	return max(above, below)
}

// String gives the verdict and its grounds in plain words, a sentence a line.
func (r *Report) String() string {
	if r.Verdict == NoLayout {
		return "The question does not apply: this is a table with no layout, so no column is nearer to one than to another.\n" +
			"If each row is an image or a signal, give its shape. If not, spatial.Learn can still group the columns by their correlations."
	}
	advice := map[string]string{
		goodMatch: "neighbours depend on each other far more than other features do, so partitions that follow the layout keep what matters",
		weakMatch: "neighbours depend on each other somewhat more than other features do, so expect little more from partitions that follow the layout than from random ones",
		poorMatch: "neighbours depend on each other little or no more than other features do, so partitions that follow the layout are about as good as random ones",
	}
	lines := []string{
		fmt.Sprintf("A %s for partitioning: %s.", r.Verdict, advice[r.Verdict]),
		fmt.Sprintf("The locality score is %.3f, where 1 is the most; the best of %d random layouts scores %.3f.", r.Score, len(r.Permuted), r.Chance),
	}
	if r.Verdict != poorMatch && r.Range > 1 {
		lines = append(lines, fmt.Sprintf("Neighbours have a mean correlation of %.2f, which dies out at a distance of %d.", r.Curve.Correlation[1], r.Range))
	}
	if r.Constant > 0 {
		lines = append(lines, fmt.Sprintf("Features that never vary have no correlation and were left out: %d of %d.", r.Constant, r.Shape.Height*r.Shape.Width))
	}
	if r.Sampled {
		lines = append(lines, "The data has too many pairs to visit them all, so these figures come from a random sample of pairs.")
	}
	if r.Examples < 30 {
		lines = append(lines, fmt.Sprintf("With only %d examples the correlations are rough.", r.Examples))
	}
	return strings.Join(lines, "\n")
}
