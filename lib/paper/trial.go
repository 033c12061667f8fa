package paper

import (
	"fmt"
	"slices"
	"strings"
)

// A Test is a verdict, with the evidence for it in a sentence or two of plain text.
type Test struct {
	Verdict  Verdict `json:"verdict"`
	Evidence string  `json:"evidence"`
}

// Because returns the verdict with its evidence, formatted as by fmt.Sprintf.
func (v Verdict) Because(evidence string, args ...any) Test {
	if len(args) > 0 {
		evidence = fmt.Sprintf(evidence, args...)
	}
	return Test{v, evidence}
}

// Positive tests the claim that the difference, which what describes, is above zero.
func (d Difference) Positive(what string) Test { return d.Above(0).Because("%s: %v.", what, d) }

// And returns the test that needs both t and the others, as [All] does.
func (t Test) And(others ...Test) Test { return combine(All, slices.Concat([]Test{t}, others)) }

// Across sums up the same test in several cases, as [Overall] does.
func Across(cases ...Test) Test { return combine(Overall, cases) }

func combine(judge func(...Verdict) Verdict, tests []Test) Test {
	verdicts, evidence := make([]Verdict, len(tests)), make([]string, len(tests))
	for i, t := range tests {
		verdicts[i], evidence[i] = t.Verdict, t.Evidence
	}
	return Test{judge(verdicts...), strings.Join(evidence, " ")}
}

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

// Record returns the trial as the scorecard keeps it.
func (t Trial) Record(id string) Record {
	strictest := &t.Test
	if t.Strict != (Test{}) {
		strictest = &t.Strict
	}
	if t.Control.Verdict == Holds && strictest.Verdict == Holds {
		*strictest = Inconclusive.Because("%s But the control passes the same test.", strictest.Evidence)
	}
	return Record{ID: id, Verdict: t.Test.Verdict, Evidence: t.Test.Evidence, Strict: t.Strict, Control: t.Control}
}
