package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// DisentangleConfig holds the settings of [Disentangle]. A field left at zero takes the default in brackets.
type DisentangleConfig struct {
	Bins     int // equally filled ranges into which each unit's values are cut [10]
	Best     int // how many of a factor's most informative units speak for it [10]
	Shuffles int // shufflings of the factors, which show what chance gives [19]
	Seed     uint64
}

// Disentangling says how the units of a representation relate to some known factors.
type Disentangling struct {
	// Bits has a row for each unit and a column for each factor: their mutual information, less its mean
	// over the shufflings. It is 0 where some shuffling gave as much.
	Bits    *matrix.Matrix
	Factors []FactorScore
}

// A FactorScore says how well a representation singles out one factor.
// The last three scores are 0 for units that know nothing, and 1 at best.
type FactorScore struct {
	Entropy float64 // of the factor, in bits
	Best    []int   // the units with the most Bits about it, best first

	// Information is the mean Bits of the Best units, as a share of Entropy.
	// No unit can hold more than log₂ Bins bits.
	Information float64
	// Specialisation is how far the Best units keep to this factor. If it has the share s of their Bits
	// about all K factors, that is (s − 1/K)/(1 − 1/K): 0 for an equal share, and below 0 if even these
	// units tell more about the others. It is 0 if there is only one factor.
	Specialisation float64
	// Purity is how far a unit keeps to one level of the factor, such as one class, as a mean over all units
	// that vary. If one level has the share s of the examples in the unit's highest or lowest bin, and s₀
	// after shuffling, that is (s − s₀)/(1 − s₀).
	Purity float64
}

// Disentangle measures the mutual information
//
//	I(U; F) = Σ p(u, f) log₂ p(u, f)/(p(u)·p(f))
//
// between each column U of codes, cut into bins, and each factor F. factors[k][i] is the level, from 0, of
// factor k in row i. The bins depend only on the order of a unit's values, so layers on different scales compare.
//
// Counts from a finite sample show information where there is none, and more for a factor with more levels.
// Shuffling the factors measures that, and it is taken off. Factors that depend on each other lower Specialisation.
func Disentangle(ctx context.Context, codes *matrix.Matrix, factors [][]int, cfg DisentangleConfig) (*Disentangling, error) {
	cfg.Bins, cfg.Best, cfg.Shuffles = cmp.Or(cfg.Bins, 10), cmp.Or(cfg.Best, 10), cmp.Or(cfg.Shuffles, 19)
	if err := checkDisentangle(codes, factors, cfg); err != nil {
		return nil, err
	}
	versions := make([]shuffledFactor, len(factors))
	for k, factor := range factors {
		versions[k] = shuffleFactor(factor, cfg)
	}
	d := &Disentangling{Bits: matrix.New(codes.Cols, len(factors))}
	units, purity, varies := codes.Transpose(), matrix.New(codes.Cols, len(factors)), make([]bool, codes.Cols)
	kernel.Parallel(units.Rows, func(j int) {
		if ctx.Err() != nil {
			return
		}
		bins, count := cutEvenly(units.Row(j), cfg.Bins)
		varies[j] = count > 1
		for k := 0; k < len(factors) && varies[j]; k++ {
			d.Bits.Row(j)[k], purity.Row(j)[k] = versions[k].beyondChance(bins, count)
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for k := range factors {
		score := bestUnits(d.Bits, k, cfg.Best)
		score.Entropy = versions[k].entropy()
		score.Information /= score.Entropy
		score.Purity = meanWhere(purity, k, varies)
		d.Factors = append(d.Factors, score)
	}
	return d, nil
}

// bestUnits scores the n units that tell most about factor k. It leaves Information in bits.
func bestUnits(bits *matrix.Matrix, k, n int) FactorScore {
	order := make([]int, bits.Rows)
	for j := range order {
		order[j] = j
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(bits.At(b, k), bits.At(a, k)) })
	score := FactorScore{Best: slices.Clone(order[:min(n, len(order))])}
	means, all := bits.Take(score.Best).ColumnMeans(), 0.0
	for _, mean := range means {
		all += float64(mean)
	}
	score.Information = float64(means[k])
	if equal := 1 / float64(bits.Cols); all > 0 && equal < 1 {
		score.Specialisation = (score.Information/all - equal) / (1 - equal)
	}
	return score
}

// meanWhere returns the mean of column k over the chosen rows, or 0 if there are none.
func meanWhere(m *matrix.Matrix, k int, chosen []bool) float64 {
	var sum, n float64
	for j, ok := range chosen {
		if ok {
			sum, n = sum+float64(m.At(j, k)), n+1
		}
	}
	return sum / max(n, 1)
}

func checkDisentangle(codes *matrix.Matrix, factors [][]int, cfg DisentangleConfig) error {
	switch {
	case cfg.Bins < 2 || cfg.Bins > 256:
		return fmt.Errorf("cannot cut a unit into %d Bins: use 2 to 256, such as 10", cfg.Bins)
	case cfg.Best < 1 || cfg.Shuffles < 1 || cfg.Shuffles > 1000:
		return fmt.Errorf("cannot use %d Best units and %d Shuffles: use at least 1 of each, and at most 1,000 Shuffles", cfg.Best, cfg.Shuffles)
	case codes == nil || codes.Cols == 0 || codes.Rows < 2*cfg.Bins:
		return fmt.Errorf("there are too few codes for %d bins: give at least %d examples, and far more for a useful answer", cfg.Bins, 2*cfg.Bins)
	case len(factors) == 0:
		return errors.New("there are no factors: give at least one, such as the class labels")
	}
	if i := slices.IndexFunc(codes.Data, func(v float32) bool { return math.IsNaN(float64(v)) }); i >= 0 {
		return fmt.Errorf("unit %d is NaN for example %d: the model may have diverged", i%codes.Cols, i/codes.Cols)
	}
	for k, factor := range factors {
		switch {
		case len(factor) != codes.Rows:
			return fmt.Errorf("factor %d has %d values for %d examples: give one for each", k, len(factor), codes.Rows)
		case slices.Min(factor) < 0:
			return fmt.Errorf("factor %d has the level %d: leave out unlabelled examples, and count levels from 0", k, slices.Min(factor))
		case slices.Min(factor) == slices.Max(factor):
			return fmt.Errorf("factor %d is %d for every example, so nothing can tell about it: leave it out", k, factor[0])
		}
	}
	return nil
}
