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
}

// Scorecard sets the records beside every figure, claim and value of both
// papers. A row without a record says which notebook to run.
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
			card.row(c.ID, c.Text, published, c.Notebook, func(r Record) (string, string) { return r.Evidence, string(r.Verdict) })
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
	} else if notebook == "" {
		verdict, notebook = "not tested: the data is not public", "–"
	}
	s.Add(s.paper, text, published, ours, verdict, notebook)
}

func (v Value) outcome(r Record) (ours, verdict string) {
	measured, spread := math.NaN(), math.NaN()
	if r.Measured != nil {
		measured = *r.Measured
	}
	if r.Spread != nil {
		spread = *r.Spread
	}
	if verdict = v.Agreement(measured); verdict == "reproduced" && v.Tolerance > 0 {
		verdict = fmt.Sprintf("reproduced within %g", v.Tolerance)
	}
	return v.format(measured, spread), verdict
}

// format gives errors two decimals and log-likelihoods none, as the papers do.
func (v Value) format(mean, spread float64) string {
	if v.HigherIsBetter {
		return figure.PlusMinus(mean, spread, 0)
	}
	return figure.PlusMinus(mean, spread, 2)
}
