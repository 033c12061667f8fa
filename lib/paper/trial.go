package paper

import (
	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/compare"
)

// A Test is a verdict with its evidence.
type Test = compare.Test

// A Difference is the result of [Compare].
type Difference = compare.Difference

// Inconclusive is the verdict where a test cannot decide.
const Inconclusive = compare.Inconclusive

// Compare is [compare.Paired].
func Compare(a, b []float64) Difference { return compare.Paired(a, b) }

// Across is [compare.Across].
func Across(cases ...Test) Test { return compare.Across(cases...) }

// If judges a claim about something exact, where there is no noise.
func If(holds bool) compare.Verdict { return lo.Ternary(holds, compare.Holds, compare.DoesNotHold) }

// A Trial is all that a claim is put through.
type Trial struct {
	// Test follows the paper. For a question that the papers left open, it is our own.
	Test Test
	// Strict, if there is one, closes a way in which Test could hold for the wrong reason.
	Strict Test
	// Control is the stricter of the two, run where the claim is known to be false. A test that holds
	// there too shows nothing, and its verdict becomes [Inconclusive].
	Control Test
}

// Record returns the trial as a row of a [Scorecard].
func (t Trial) Record(id string) Record {
	strictest := &t.Test
	if t.Strict.Verdict != "" {
		strictest = &t.Strict
	}
	if t.Control.Verdict == compare.Holds && strictest.Verdict == compare.Holds {
		strictest.Verdict, strictest.Evidence = Inconclusive, strictest.Evidence+" But the control passes the same test."
	}
	return Record{ID: id, Settings: t.Test.About, Verdict: t.Test.Verdict, Evidence: t.Test.Evidence, Strict: t.Strict, Control: t.Control}
}
