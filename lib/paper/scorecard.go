package paper

import (
	"fmt"
	"math"
	"strings"

	"github.com/boltzlab/boltzlab/lib/figure"
)

// notebookFiles maps the number of a notebook to its file.
var notebookFiles = map[string]string{
	"01": "01-rbm-by-hand.ipynb", "02": "02-partitioned-rbms.ipynb", "03": "03-spatial-statistics.ipynb",
	"05": "05-mixing.ipynb", "06": "06-unfolding.ipynb", "07": "07-classification.ipynb", "08": "08-faces.ipynb",
	"09": "09-your-data.ipynb", "10a": "10a-partitions.ipynb", "10b": "10b-disentangling.ipynb", "10c": "10c-tempering-and-partitions.ipynb",
	"13": "13-likelihood.ipynb",
}

// Scorecard sets the records beside every figure, claim and value of both
// papers. A row without a record says which notebook to run, and one whose record
// is not [Current] gives its [Standing] in place of a verdict.
func Scorecard(records []Record) figure.Table {
	card := scorecard{found: map[string]Record{}, Table: figure.Table{
		Title:  "Scorecard",
		Header: []string{"Paper", "What", "Published", "Ours", "Verdict", "Notebook"},
		Note:   "± is a standard deviation over folds, seeds or chains. A dash marks a number that the paper lacks, or for which we have no source.",
		Links:  notebookFiles,
	}}
	for _, r := range records {
		card.found[r.ID] = r
	}
	for _, part := range [][2]string{{"p1", "1"}, {"p2", "2"}, {"extra", "beyond"}} {
		card.prefix, card.paper = part[0], part[1]
		for _, f := range Figures() {
			card.row(f.ID, f.Text, "–", f.Notebook, func(Record) (string, string) { return "–", "regenerated" })
		}
		for _, v := range Values() {
			card.row(v.ID, v.Text, v.format(v.Published, math.NaN()), v.Notebook, v.outcome)
		}
		for _, c := range Claims() {
			published := "claimed"
			if card.prefix == "extra" {
				published = "open"
			}
			card.row(c.ID, c.Text, published, c.Notebook, claimOutcome)
		}
	}
	return card.Table
}

type scorecard struct {
	figure.Table
	found         map[string]Record
	prefix, paper string // of the part being filled
}

func (s *scorecard) row(id, text, published, notebook string, outcome func(Record) (ours, verdict string)) {
	if !strings.HasPrefix(id, s.prefix) {
		return
	}
	ours, verdict := "–", "missing: run notebook "+notebook
	if r, ok := s.found[id]; ok {
		ours, verdict = outcome(r)
		switch standing := r.Standing(); {
		case standing == OutOfDate:
			verdict = fmt.Sprintf("%s: run notebook %s", standing, notebook)
		case standing != Current:
			verdict = string(standing)
		case r.Preset == "quick" && r.Verdict != "":
			verdict += ", at quick"
		}
	} else if notebook == "" {
		verdict, notebook = "not tested: the data is not public", "–"
	}
	s.Add(s.paper, text, published, ours, verdict, notebook)
}

func claimOutcome(r Record) (ours, verdict string) {
	ours, verdict = r.Evidence, string(r.Verdict)
	if r.Strict != (Test{}) {
		ours += " Stricter: " + r.Strict.Evidence
		if r.Strict.Verdict != r.Verdict {
			verdict = fmt.Sprintf("as the paper tested it, %s; under our stricter test, %s", r.Verdict, r.Strict.Verdict)
		}
	}
	if r.Control != (Test{}) {
		ours += fmt.Sprintf(" On its control: %s.", r.Control.Verdict)
	}
	return ours, verdict
}

func (v Value) outcome(r Record) (ours, verdict string) {
	measured, spread := math.NaN(), math.NaN()
	if r.Measured != nil {
		measured = *r.Measured
	}
	if r.Spread != nil {
		spread = *r.Spread
	}
	return v.format(measured, spread), v.judge(measured, r.Margin)
}

// judge is Agreement for a whole interval, and tells a fit from a prediction.
func (v Value) judge(measured, margin float64) string {
	if strings.HasPrefix(v.ID, "p2/table1/mnist/") && !v.HigherIsBetter {
		const testImages = 10000
		margin = math.Hypot(margin, 1.96*math.Sqrt(measured*(100-measured)/testImages))
	}
	verdict := v.Agreement(measured)
	sure := v.Agreement(measured-margin) == v.Agreement(measured+margin)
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
	if strings.HasPrefix(v.ID, "p2/") && v.HigherIsBetter {
		return figure.PlusMinus(mean, spread, 0)
	}
	return figure.PlusMinus(mean, spread, 2)
}
