package paper

import (
	"fmt"
	"math"
	"strings"

	"github.com/boltzlab/boltzlab/lib/compare"
	"github.com/boltzlab/boltzlab/lib/figure"
)

// Findings sums the records up in ten sentences. Each verdict and number in them is read from a record.
func Findings(records []Record) []string {
	f := findings{}
	for _, r := range records {
		if r.standing() == current {
			f[r.ID] = r
		}
	}
	return []string{
		f.fill("The claim that a partitioned RBM rebuilds digits better than a single one at equal cost {}; the claim that shuffling the pixels harms it {}.",
			"p1/claim/final-level-wins", "p1/claim/permutation-harms"),
		fmt.Sprintf("Of paper 1's Table I we fit %s and predict %s, within 0.3 points.", f.count("p1/", "fitted", "original"), f.count("p1/", "predicted", "permuted")),
		f.fill("The claim that the better copier is also a better model by likelihood {}; the claim that more updates alone give over half of its gain {}.",
			"extra/claim/likelihood", "extra/claim/updates"),
		f.fill("The claim that persistent chains add little {}.", "p1/claim/pcd-adds-little"),
		f.fill("The claim that a deeper CAE mixes faster {}; for the DBN the claim {}.", "p2/claim/mixing/cae", "p2/claim/mixing/dbn"),
		f.fill("The claim that midpoints are more likely at depth {}; for noisy neighbours the claim {}.", "p2/claim/midpoints", "p2/claim/noise"),
		f.fill("The claim that depth disentangles {}; the claim that disentangling goes with mixing {}.", "p2/claim/disentangling", "p2/claim/disentangling-explains"),
		f.fill("The claim that deeper features classify better {}, and our fine-tuned CAE-2 gets {} in 100 test digits wrong.",
			"p2/claim/deeper-classifies", "p2/table1/mnist/cae-2/mlp"),
		f.fill("Beyond the papers, the claim that depth beats tempering {}; the claim that stacked tempering is ten times as fast as Gibbs sampling {}.",
			"extra/claim/depth-beats-tempering", "extra/claim/stacked"),
		f.fill("A well-trained RBM gives a test digit {} nats, and the claim that a second layer raises this {}.", "extra/likelihood/rbm", "extra/claim/second-layer"),
	}
}

type findings map[string]Record

// fill puts the number or the verdict of each id in place of a {}.
func (f findings) fill(sentence string, ids ...string) string {
	for _, id := range ids {
		r, text := f[id], "has no current result"
		switch {
		case r.Measured != nil:
			text = fmt.Sprintf("%.2f", *r.Measured)
		case !strings.Contains(id, "/claim/"):
			text = "[no current result]"
		case r.Strict.Verdict != "" && r.Strict.Verdict != r.Verdict:
			text = fmt.Sprintf("%s as the paper tested it but %s under our stricter test", predicate(r.Verdict), predicate(r.Strict.Verdict))
		case r.Verdict != "":
			text = predicate(r.Verdict)
		}
		sentence = strings.Replace(sentence, "{}", text, 1)
	}
	return sentence
}

func predicate(v compare.Verdict) string {
	switch v {
	case compare.Holds, compare.DoesNotHold:
		return string(v)
	case compare.Mixed:
		return "holds only in part"
	}
	return "is " + string(v)
}

// count says how many measured values whose ids start and end so have a verdict that starts with the word.
func (f findings) count(prefix, word, suffix string) string {
	met, all := 0, 0
	for _, v := range Values() {
		if r := f[v.ID]; r.Measured != nil && strings.HasPrefix(v.ID, prefix) && strings.HasSuffix(v.ID, suffix) {
			if all++; strings.HasPrefix(v.judge(*r.Measured, r.Margin), word) {
				met++
			}
		}
	}
	return fmt.Sprintf("%d of %d %s cells", met, all, suffix)
}

// Against plots the current errors whose ids start with prefix against the published ones.
// Each ending of an id, such as svm, is a series.
func Against(records []Record, prefix string, endings ...string) figure.Plot {
	plot := figure.Lines("published error, %", "our error, %").LogX().LogY()
	for _, ending := range endings {
		points := figure.Series{Name: ending, Style: figure.Points}
		for _, r := range records {
			if strings.HasPrefix(r.ID, prefix) && strings.HasSuffix(r.ID, ending) && r.Measured != nil && r.standing() == current && !math.IsNaN(Published(r.ID)) {
				points.Add(Published(r.ID), *r.Measured)
			}
		}
		plot.Add(points)
	}
	ends := []float64{0.7, 10}
	plot.Add(figure.Series{Name: "as published", X: ends, Y: ends, Style: figure.Line, Dashed: true, Colour: figure.Grey})
	return plot
}
