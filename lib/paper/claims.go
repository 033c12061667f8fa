package paper

import (
	"fmt"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/compare"
)

// An Item is a claim, a figure or a table of one of the papers.
type Item struct{ ID, Text string }

// Claims returns what the two papers conclude from their experiments.
func Claims() []Item {
	return []Item{
		{"p1/claim/final-level-wins", "The last level beats the single RBM"},
		{"p1/claim/levels-win", "So does every earlier level but the first"},
		{"p1/claim/permutation-harms", "Permuting the pixels harms the partitioned RBM"},
		{"p1/claim/single-unaffected", "Permuting the pixels does not affect the single RBM"},
		{"p1/claim/correlation-range", "Little correlation is left at a distance of five pixels"},
		{"p1/claim/permuted-flat", "After a permutation, correlation does not depend on distance"},

		{"p2/claim/samples", "Deeper chains give more likely samples"},
		{"p2/claim/mixing", "Deeper chains visit more classes"},
		{"p2/claim/cae-mixes-faster", "The CAE mixes faster than the DBN"},
		{"p2/claim/midpoints", "Midpoints between neighbours are more likely at depth"},
		{"p2/claim/noise", "Noisy examples are more likely at depth"},
		{"p2/claim/deeper-classifies", "Deeper features classify better"},
		{"p2/claim/fine-tuning", "Fine-tuning beats the linear SVM"},
	}
}

// Text returns the sentence of one of the [Claims]. Any other claim is its own text.
func Text(claim string) string {
	return lo.FindOrElse(Claims(), Item{Text: claim}, func(c Item) bool { return c.ID == claim }).Text
}

// Above tests a claim once for each group of a column: the group's mean must surely lie above the margin.
// The records are the rows of a [Scorecard].
func Above(claim string, c compare.Column, margin float64) []Record {
	return tested(claim, c, fmt.Sprintf("over %g", margin), func(name string) Test { return c.Above(margin, name) })
}

// Within is [Above] for a mean that must surely lie within the margin of zero.
func Within(claim string, c compare.Column, margin float64) []Record {
	return tested(claim, c, fmt.Sprintf("within ±%g", margin), func(name string) Test { return c.Within(margin, name) })
}

func tested(claim string, c compare.Column, needed string, test func(name string) Test) []Record {
	return lo.Map(c.Names(), func(name string, _ int) Record {
		d := c.Interval(name)
		return Record{
			ID: claim, Measured: &d.Mean, Margin: d.High - d.Mean, Verdict: test(name).Verdict,
			Evidence: fmt.Sprintf("%s: %s must be %s", c.Name, name, needed),
		}
	})
}

// Figures returns every figure and table of both papers. A cell gives one its heading by starting a title with its ID.
func Figures() []Item {
	return []Item{
		{"p1-figure1", "Figure 1: the architecture of an RBM"},
		{"p1-figure2", "Figure 2: levels of partitioning"},
		{"p1-figure3", "Figure 3: disjoint and overlapping partitions"},
		{"p1-figure4", "Figure 4: images, original and permuted"},
		{"p1-figure5", "Figure 5: variogram and mean correlation"},
		{"p1-table1", "Table I: reconstruction errors"},
		{"p2-figure1", "Figure 1: sequences of samples"},
		{"p2-figure2", "Figure 2: interpolation"},
		{"p2-figure3", "Figure 3: the space round the data, and the classes visited"},
		{"p2-table1", "Table 1: test errors and log-likelihoods"},
		{"p2-faces-figure1", "Figure 1: sequences of samples"},
		{"p2-faces-figure2", "Figure 2: interpolation"},
		{"p2-faces-figure3", "Figure 3: the space round the data, and the classes visited"},
		{"p2-faces-table1", "Table 1: test errors and log-likelihoods"},
	}
}
