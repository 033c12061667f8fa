package compare

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/boltzlab/boltzlab/lib/store"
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

// Paired returns the difference a − b of measurements paired by fold or seed, by Student's t-test. With fewer than two
// pairs, or any that is not finite, the interval is the whole line. It panics if the lengths differ.
//
// Folds of a cross-validation share training data, so on folds the interval is somewhat too narrow.
func Paired(a, b []float64) Difference {
	if len(a) != len(b) {
		panic(fmt.Sprintf("cannot pair %d measurements with %d: give one of each for every fold or seed", len(a), len(b)))
	}
	return meanOf(floats.SubTo(make([]float64, len(a)), a, b))
}

func meanOf(differences []float64) Difference {
	mean, sd := stat.MeanStdDev(differences, nil)
	d := Difference{Mean: mean, Low: math.Inf(-1), High: math.Inf(1), P: 1, N: len(differences)}
	if d.N < 2 || math.IsNaN(sd) {
		return d
	}
	stdErr, student := stat.StdErr(sd, float64(d.N)), distuv.StudentsT{Sigma: 1, Nu: float64(d.N - 1)}
	margin := student.Quantile(0.975) * stdErr
	if d.Low, d.High = mean-margin, mean+margin; mean != 0 {
		d.P = 2 * student.Survival(math.Abs(mean/stdErr))
	}
	return d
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

// within judges the claim that the difference is smaller than a margin either
// way. Failing to find a difference is not evidence that there is none, so
// "unchanged" holds only if the whole interval lies inside the margin.
func (d Difference) within(margin float64) Verdict {
	negated := Difference{Low: -d.High, High: -d.Low}
	return allOf(d.Above(-margin), negated.Above(-margin))
}

// String gives the mean with its interval.
func (d Difference) String() string {
	if math.IsInf(d.High, 1) {
		return fmt.Sprintf("%+.3g (no interval, n = %d)", d.Mean, d.N)
	}
	decimals := d.Decimals()
	return fmt.Sprintf("%+.*f (95%% interval %+.*f to %+.*f, n = %d)", decimals, d.Mean, decimals, d.Low, decimals, d.High, d.N)
}

// allOf judges a claim that needs all its parts: one that fails refutes it, and
// one that is open leaves it open. So does having no parts.
func allOf(parts ...Verdict) Verdict {
	for _, worst := range []Verdict{DoesNotHold, Inconclusive, WithinNoise, Mixed, Holds} {
		if slices.Contains(parts, worst) {
			return worst
		}
	}
	return WithinNoise
}

// A Test is a verdict, with the evidence for it in a sentence or two of plain text.
type Test struct {
	Verdict  Verdict     `json:"verdict"`
	Evidence string      `json:"evidence"`
	About    store.About `json:"-"` // the settings that the compared groups share
}

// Because returns the verdict with its evidence, formatted as by fmt.Sprintf.
func (v Verdict) Because(evidence string, args ...any) Test {
	if len(args) > 0 {
		evidence = fmt.Sprintf(evidence, args...)
	}
	return Test{Verdict: v, Evidence: evidence}
}

// Positive tests the claim that the difference, which what describes, is above zero.
func (d Difference) Positive(what string) Test { return d.Above(0).Because("%s: %v.", what, d) }

// And returns the test that needs both t and the others. One that fails refutes it, and one that is open leaves it open.
func (t Test) And(others ...Test) Test {
	for _, other := range others {
		t = Test{allOf(t.Verdict, other.Verdict), t.Evidence + " " + other.Evidence, other.About.And(t.About)}
	}
	return t
}

// Across sums up one claim in several cases, such as two kinds of model. Where it holds in some but not all, it is mixed.
func Across(cases ...Test) Test {
	if len(cases) == 0 {
		return Inconclusive.Because("There is nothing to test.")
	}
	all := cases[0].And(cases[1:]...)
	if all.Verdict != Holds && slices.ContainsFunc(cases, func(t Test) bool { return t.Verdict == Holds || t.Verdict == Mixed }) {
		all.Verdict = Mixed
	}
	return all
}
