package spatial

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/samber/lo"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/progress"
)

// Ordering lines features up so that those that depend on each other are close.
// Cut it with partition.Along, for blocks of equal size, or partition.Balanced,
// for blocks of equal information. Either way all levels follow the one order.
type Ordering struct {
	Order []int
	// Information is, for each feature, the entropy in bits of a binary
	// variable with the same variance. For binary data that is its own entropy.
	Information []float64
}

// Learn holds three n×n matrices at once; at this size they take 1.3 GB.
const maxLearned = 8192

// Learn orders the features of a set by recursive spectral bisection of their
// correlations. It never looks at the set's shape, and needs no labels.
// The reporter may be nil.
func Learn(ctx context.Context, set *dataset.Set, reporter progress.Reporter) (Ordering, error) {
	if err := check(set); err != nil {
		return Ordering{}, err
	}
	n := set.X.Cols
	if n > maxLearned {
		return Ordering{}, fmt.Errorf("spatial: cannot learn an order for %d features; resize the data to %d or fewer", n, maxLearned)
	}
	c, err := newCovariance(ctx, set.X, lo.Range(n), n, reporter)
	if err != nil {
		return Ordering{}, err
	}
	o := Ordering{Order: lo.Range(n)}
	for _, sd := range c.sd {
		p := (1 - math.Sqrt(max(1-4*sd*sd, 0))) / 2 // solves p(1−p) = sd²
		o.Information = append(o.Information, stat.Entropy([]float64{p, 1 - p})/math.Ln2)
	}
	o.bisect(ctx, c.affinity(), 0, n)
	if err := ctx.Err(); err != nil {
		return Ordering{}, err
	}
	return o, nil
}

// affinity is the graph to cut: the edge between two features with correlation
// r weighs r⁴·sd(Xi)·sd(Xj). The high power keeps a few strong edges from being
// drowned by a great many faint ones, and the deviations keep features that
// hardly vary from steering the cut.
func (c *covariance) affinity() *mat.Dense {
	w := mat.NewDense(len(c.sd), len(c.sd), nil)
	for i, row := range c.rows {
		for j := i + 1; j < len(c.sd); j++ {
			if product := c.sd[i] * c.sd[j]; product > 0 {
				r := row[j-i] / product
				w.Set(i, j, r*r*r*r*product)
				w.Set(j, i, w.At(i, j))
			}
		}
	}
	return w
}

// bisect sorts Order[from:to] along its Fiedler vector, cuts it where half of
// its information lies on each side, and does the same to both parts.
func (o Ordering) bisect(ctx context.Context, w *mat.Dense, from, to int) {
	group := o.Order[from:to]
	if len(group) < 3 || ctx.Err() != nil {
		return
	}
	place := make([]float64, len(o.Order))
	for k, v := range fiedler(ctx, w, group) {
		place[group[k]] = v
	}
	slices.SortStableFunc(group, func(i, j int) int { return cmp.Compare(place[i], place[j]) })

	// An eigenvector's sign is arbitrary. Turn the group so that each half faces
	// the side it has more in common with: a block that straddles two groups is
	// then still of one piece.
	cut, before, after := o.middle(group), o.Order[:from], o.Order[to:]
	if link(w, group[:cut], before)+link(w, group[cut:], after) < link(w, group[:cut], after)+link(w, group[cut:], before) {
		slices.Reverse(group)
		cut = len(group) - cut
	}
	o.bisect(ctx, w, from, from+cut)
	o.bisect(ctx, w, from+cut, to)
}

// middle returns the cut that halves a group's information, leaving neither
// part empty.
func (o Ordering) middle(group []int) int {
	total := 0.0
	for _, i := range group {
		total += o.Information[i]
	}
	if total == 0 {
		return len(group) / 2
	}
	cut, sum := 1, o.Information[group[0]]
	for cut < len(group)-1 && sum+o.Information[group[cut]]/2 < total/2 {
		sum += o.Information[group[cut]]
		cut++
	}
	return cut
}

// link is the mean weight of the edges between two groups.
func link(w *mat.Dense, a, b []int) float64 {
	sum := 0.0
	for _, i := range a {
		for _, j := range b {
			sum += w.At(i, j)
		}
	}
	return sum / float64(max(len(a)*len(b), 1))
}

// fiedler gives each member of a group a place on a line, such that heavy edges
// are short. The places are the second eigenvector of D⁻¹W, where D holds W's
// row sums: the relaxed normalised cut of Shi and Malik (2000).
//
// One vector is all we need, so it is found by power iteration: move each
// member towards the weighted mean of the others, then remove the constant
// vector, which is the first eigenvector.
func fiedler(ctx context.Context, w *mat.Dense, group []int) []float64 {
	const maxSteps, tolerance = 500, 1e-5
	n := len(group)
	walk, degree, x := mat.NewDense(n, n, nil), make([]float64, n), make([]float64, n)
	rng := rand.New(rand.NewPCG(1, uint64(n)))
	for a, i := range group {
		row := walk.RawRowView(a)
		for b, j := range group {
			row[b] = w.At(i, j) + 1e-30 // keeps the graph in one piece
		}
		degree[a] = floats.Sum(row)
		floats.Scale(1/degree[a], row)
		x[a] = rng.NormFloat64()
	}
	next := make([]float64, n)
	for step := 0; step < maxSteps && ctx.Err() == nil; step++ {
		// Adding x shifts the eigenvalues above 0, so that a negative one cannot win.
		for a := range next {
			next[a] = x[a] + floats.Dot(walk.RawRowView(a), x)
		}
		floats.AddConst(-stat.Mean(next, degree), next)
		floats.Scale(1/floats.Norm(next, 2), next)
		x, next = next, x
		if floats.Distance(x, next, 2) < tolerance {
			break
		}
	}
	return x
}
