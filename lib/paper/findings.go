package paper

import (
	"fmt"
	"math"
	"strings"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/figure"
)

// beside returns the records that can be set beside a published number.
func beside(records []Record) []Record {
	return lo.Filter(records, func(r Record, _ int) bool {
		return r.Measured != nil && r.standing() == current && !math.IsNaN(Published(r.ID))
	})
}

// Findings says how many of the records agree with the published numbers, and which do not, in one paragraph for each kind
// of number. A record counts only if it was made with the paper's data and settings.
func Findings(records []Record) (paragraphs []string) {
	for _, alike := range lo.PartitionBy(beside(records), func(r Record) string { return find(r.ID).Kind }) {
		var others []string
		for _, r := range alike {
			if v := find(r.ID); math.Abs(*r.Measured-v.Published) > v.Tolerance+1e-9 {
				others = append(others, fmt.Sprintf("%s (%.2f against %g)", v.Text, *r.Measured, v.Published))
			}
		}
		v := find(alike[0].ID)
		text := fmt.Sprintf("%s: %d of %d agree with the published values, within the margin of %g.", v.Kind, len(alike)-len(others), len(alike), v.Tolerance)
		if len(others) > 0 {
			text += " Outside it: " + strings.Join(others, "; ") + "."
		}
		paragraphs = append(paragraphs, text)
	}
	return paragraphs
}

// Against plots the errors that [Findings] counts, and whose ids start with prefix, against the published ones.
// Each ending of an id, such as svm, is a series.
func Against(records []Record, prefix string, endings ...string) figure.Plot {
	plot, ends := figure.Lines("published error, %", "our error, %").LogX().LogY(), []float64{0.7, 10}
	for _, ending := range endings {
		points := figure.Series{Name: ending, Style: figure.Points}
		for _, r := range beside(records) {
			if strings.HasPrefix(r.ID, prefix) && strings.HasSuffix(r.ID, ending) {
				points.Add(Published(r.ID), *r.Measured)
			}
		}
		plot.Add(points)
	}
	plot.Add(figure.Series{Name: "as published", X: ends, Y: ends, Style: figure.Line, Dashed: true, Colour: figure.Grey})
	return plot
}
