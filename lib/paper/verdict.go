package paper

import (
	"fmt"
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/measure"
)

// A Verdict is what the numbers say about a claim.
type Verdict string

// The verdicts.
const (
	Holds        Verdict = "holds"
	DoesNotHold  Verdict = "does not hold"
	WithinNoise  Verdict = "within noise" // the interval lies on both sides
	Mixed        Verdict = "mixed"        // it holds in some cases, and not clearly in others
	Inconclusive Verdict = "inconclusive" // the test cannot decide: one seed, chains that are too short, or a control that passes
)

// A Difference is the mean of N paired differences, with its 95% t interval
// mean ± t·s/√N and the two-sided p-value of a mean of zero.
type Difference struct {
	Mean, Low, High, P float64
	N                  int
}

// Compare returns the difference a − b of measurements paired by fold or seed.
// With fewer than two pairs, or any that is not finite, the interval is the
// whole line. It panics if the lengths differ.
func Compare(a, b []float64) Difference {
	if len(a) != len(b) {
		panic(fmt.Sprintf("paper: cannot pair %d measurements with %d: give one of each for every fold or seed", len(a), len(b)))
	}
	if t, err := measure.PairedTTest(a, b); err == nil {
		return Difference{Mean: t.Mean, Low: t.Low, High: t.High, P: t.P, N: len(a)}
	}
	sum := 0.0
	for i := range a {
		sum += a[i] - b[i]
	}
	return Difference{Mean: sum / float64(len(a)), Low: math.Inf(-1), High: math.Inf(1), P: 1, N: len(a)}
}

// Judge judges the claim that paired differences are positive.
func Judge(differences []float64) Verdict {
	return Compare(differences, make([]float64, len(differences))).Above(0)
}

// Above judges the claim that the difference exceeds a bound. It holds if the
// whole interval does, and does not hold if none of the interval does. With no interval it is inconclusive.
func (d Difference) Above(bound float64) Verdict {
	switch {
	case d.Low > bound:
		return Holds
	case d.High < bound:
		return DoesNotHold
	case math.IsInf(d.High-d.Low, 1):
		return Inconclusive
	}
	return WithinNoise
}

// Within judges the claim that the difference is smaller than a margin either
// way. Failing to find a difference is not evidence that there is none, so
// "unchanged" holds only if the whole interval lies inside the margin.
func (d Difference) Within(margin float64) Verdict {
	negated := Difference{Low: -d.High, High: -d.Low}
	return All(d.Above(-margin), negated.Above(-margin))
}

// String gives the mean with its interval.
func (d Difference) String() string {
	if math.IsInf(d.High, 1) {
		return fmt.Sprintf("%+.3g (no interval, n = %d)", d.Mean, d.N)
	}
	// Enough decimals to show two digits of the interval's width.
	decimals := int(min(max(1-math.Floor(math.Log10(d.High-d.Low)), 0), 4))
	return fmt.Sprintf("%+.*f (95%% interval %+.*f to %+.*f, n = %d)", decimals, d.Mean, decimals, d.Low, decimals, d.High, d.N)
}

// All judges a claim that needs all its parts: one that fails refutes it, and
// one that is open leaves it open. So does having no parts.
func All(parts ...Verdict) Verdict {
	for _, worst := range []Verdict{DoesNotHold, Inconclusive, WithinNoise, Mixed, Holds} {
		if slices.Contains(parts, worst) {
			return worst
		}
	}
	return WithinNoise
}

// Overall sums up one claim in several cases, such as two kinds of model. Where it holds in some but not all,
// it is mixed. Where it holds in none, the verdict is that of [All].
func Overall(cases ...Verdict) Verdict {
	all := All(cases...)
	if all != Holds && (slices.Contains(cases, Holds) || slices.Contains(cases, Mixed)) {
		return Mixed
	}
	return all
}

// If judges a claim about something exact, where there is no noise.
func If(holds bool) Verdict {
	if holds {
		return Holds
	}
	return DoesNotHold
}
