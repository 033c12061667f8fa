package paper

import (
	"fmt"
	"math"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/figure"
)

// Scorecard is a table of the records that hold a verdict: see [Above] and [Trial].
func Scorecard(records []Record) figure.Table {
	card := figure.Table{Header: []string{"Claim", "What is measured, and what the claim needs", "Ours", "95% interval", "Verdict"}}
	card.Note = "A claim holds if all of the interval meets its need, does not hold if none of it does, and is otherwise within noise."
	last := ""
	for _, r := range lo.Filter(records, func(r Record, _ int) bool { return r.Verdict != "" }) {
		ours, interval, verdict := "–", "–", string(r.Verdict)
		if r.Measured != nil {
			d := Difference{Mean: *r.Measured, Low: *r.Measured - r.Margin, High: *r.Measured + r.Margin}
			if ours = fmt.Sprintf("%+.*f", d.Decimals(), d.Mean); !math.IsInf(r.Margin, 0) {
				interval = fmt.Sprintf("%+.*f to %+.*f", d.Decimals(), d.Low, d.Decimals(), d.High)
			}
		}
		if r.Strict.Verdict != "" {
			verdict += fmt.Sprintf("; by the stricter test, %s", r.Strict.Verdict)
		}
		if r.standing() == outOfDate {
			verdict = outOfDate
		}
		card.Add(lo.Ternary(r.ID == last, "", Text(r.ID)), r.Evidence, ours, interval, verdict)
		last = r.ID
	}
	return card
}
