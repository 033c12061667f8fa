package paper

import (
	"fmt"
	"math"
	"strings"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/figure"
)

// Scorecard sets the records beside every figure, claim and value of both papers. A record that is
// out of date, or was not made at the paper's settings, says so in place of a verdict.
func Scorecard(records []Record) figure.Table {
	card, found := figure.Table{Title: "Scorecard", Header: []string{"Paper", "What", "Published", "Ours", "Verdict"}}, lo.KeyBy(records, func(r Record) string { return r.ID })
	card.Note = "± is a standard deviation over folds, seeds or chains. A dash marks a number that the paper lacks, or for which we have no source."
	for _, part := range [][3]string{{"p1", "1", "claimed"}, {"p2", "2", "claimed"}, {"extra", "beyond", "open"}} {
		row := func(item Item, published string, outcome func(Record) (ours, verdict string)) {
			r, measured := found[item.ID]
			ours, verdict := outcome(r)
			switch {
			case !strings.HasPrefix(item.ID, part[0]):
				return
			case !measured:
				ours, verdict = "–", lo.Ternary(strings.Contains(item.ID, "/tfd/"), "not tested: the data is not public", "not run yet")
			case r.standing() != current:
				verdict = r.standing()
			case r.Preset == "quick" && r.Verdict != "":
				verdict += ", at quick"
			}
			card.Add(part[1], item.Text, published, ours, verdict)
		}
		for _, f := range Figures() {
			row(f, "–", func(Record) (string, string) { return "–", "regenerated" })
		}
		for _, v := range Values() {
			row(Item{v.ID, v.Text}, v.format(v.Published, math.NaN()), v.outcome)
		}
		for _, c := range Claims() {
			row(c, part[2], claimOutcome)
		}
	}
	return card
}

func claimOutcome(r Record) (ours, verdict string) {
	ours, verdict = r.Evidence, string(r.Verdict)
	if r.Strict.Verdict != "" {
		ours += " Stricter: " + r.Strict.Evidence
		if r.Strict.Verdict != r.Verdict {
			verdict = fmt.Sprintf("as the paper tested it, %s; under our stricter test, %s", r.Verdict, r.Strict.Verdict)
		}
	}
	if r.Control.Verdict != "" {
		ours += fmt.Sprintf(" On its control: %s.", r.Control.Verdict)
	}
	if data := r.Settings["trained on"]; data != "" {
		ours += " Trained on " + data + "."
	}
	return ours, verdict
}

func (v Value) outcome(r Record) (ours, verdict string) {
	measured, spread := lo.FromPtrOr(r.Measured, math.NaN()), lo.FromPtrOr(r.Spread, math.NaN())
	return v.format(measured, spread), v.judge(measured, r.Margin)
}

// judge is agreement for a whole interval, and tells a fit from a prediction.
func (v Value) judge(measured, margin float64) string {
	if strings.HasPrefix(v.ID, "p2/table1/mnist/") && !v.HigherIsBetter {
		const testImages = 10000
		margin = math.Hypot(margin, 1.96*math.Sqrt(measured*(100-measured)/testImages))
	}
	verdict := v.agreement(measured)
	sure := v.agreement(measured-margin) == v.agreement(measured+margin)
	switch {
	case verdict == "reproduced" && v.Fitted:
		verdict = fmt.Sprintf("fitted within %g", v.Tolerance)
	case verdict == "reproduced" && strings.HasPrefix(v.ID, "p1/"):
		verdict = fmt.Sprintf("predicted within %g", v.Tolerance)
	case verdict == "reproduced" && v.Tolerance > 0:
		verdict = fmt.Sprintf("reproduced within %g", v.Tolerance)
	case v.Fitted:
		verdict = "not reproduced, even by a fit"
	case verdict == "better than published" && strings.HasPrefix(v.ID, "p1/"):
		verdict = "not reproduced: our error is lower" // the table is to be matched, not beaten
	}
	if !sure {
		verdict += " (within noise)"
	}
	return verdict
}

// format gives errors two decimals and log-likelihoods none, as the papers do.
func (v Value) format(mean, spread float64) string {
	decimals := lo.Ternary(strings.HasPrefix(v.ID, "p2/") && v.HigherIsBetter, 0, 2)
	return strings.NewReplacer(" ± NaN", "", "NaN", "–").Replace(fmt.Sprintf("%.*f ± %.*f", decimals, mean, decimals, spread))
}
