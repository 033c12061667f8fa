package notebook

import (
	"cmp"
	"math"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/compare"
	"github.com/boltzlab/boltzlab/lib/paper"
)

// rowIDs has the rows that the papers' ids name otherwise.
var rowIDs = map[string]string{"pixels": "raw", "single": "single-60000", "single, 50% of the data": "single-30000"}

// Publish records each group's mean as [Notebook.Record] does, and returns a column of the published values.
// In id, %s stands for the group's name, in lower case and with hyphens: CAE-1 becomes cae-1.
// Of a paper's ids it records those that exist, so a row of controls may stay in the column.
func (s *Session) Publish(id string, c compare.Column) compare.Column {
	published := compare.Column{Name: Pick(s.preset, "published, at full size", "published")}
	for _, group := range c.Groups {
		id := strings.ReplaceAll(id, "%s", cmp.Or(rowIDs[group.Name], slug(group.Name)))
		mean, spread := stat.MeanStdDev(group.Repeats, nil)
		if unknownValue(id) || math.IsNaN(mean) {
			continue
		}
		r := numberRecord(id, mean, spread)
		if d := paper.Compare(group.Repeats, make([]float64, len(group.Repeats))); d.N > 1 {
			r.Margin = d.High - d.Mean
		}
		s.save(r)
		published.Add(group.Name, paper.Published(id))
	}
	return published
}
